"""GBLUP with covariates, gaps and a relationship matrix."""

import numpy as np
import pandas as pd
import pytest
from site_trial import BY_SITE, PARTS, SITE, STUDY, X, both_routes, run
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from support import DATA, ROOT, checks_of, wheat

import repcv_lite as rcv


@pytest.mark.slow
@both_routes
def test_the_mice_match_rrblup_with_sex_as_a_fixed_effect(shortcut):
    markers = pd.read_csv(ROOT / "book/data/mice_markers.csv.gz", index_col="mouse")
    mice = pd.read_csv(ROOT / "book/data/mice_pheno.csv.gz", index_col="mouse")
    parts = rcv.Partitions.from_table(pd.read_csv(DATA / "mice_folds_2x5.csv", index_col=0))
    reference = pd.read_csv(DATA / "mice_weight_rrblup.csv.gz")
    # With so few fits of so many rows, it takes more repeats for the shortcut to be chosen.
    parts = rcv.Partitions.from_table(pd.concat([parts.table] * (5 if shortcut else 1), axis=1))
    data = pd.concat([markers, mice.sex], axis=1)
    result = run(rcv.GBLUP(fixed=["sex"]), data, mice.weight, parts, shortcut=shortcut)
    assert result.procedure.n_exact == (50 if shortcut else 0)

    expected = reference.pivot(index="mouse", columns="rep", values="pred").loc[mice.index]
    assert np.abs(result.predictions.to_numpy()[:, :2] - expected.to_numpy()).max() < 1e-4
    penalties = reference.groupby(["rep", "fold"])["lambda"].first()
    assert np.allclose(result.chosen.alpha[:10], penalties, rtol=1e-3)
    assert np.allclose(result.estimates[:2], [0.748192, 0.747087], atol=2e-6)
    within = result.rescore("r", within=mice.sex)
    assert np.allclose(within.estimates[:2], [0.306225, 0.285397], atol=2e-6)
    assert "baseline explains most of r" in checks_of(result.checks())
    assert within.baseline.name == "chance"


def test_gblup_finds_its_optimum_beside_a_column_on_a_huge_scale():
    markers, y = wheat()
    noise, parts = np.random.default_rng(0).normal(size=599), rcv.partition(599, n_repeats=1)
    small, large = (run(rcv.GBLUP(), markers.assign(a=noise * sd), y, parts) for sd in (1e2, 1e8))
    assert large.estimates[1] > 0.45
    assert np.allclose(small.predictions, large.predictions, atol=0.05)
    assert "'a' varies far more" in large.checks().findings[0].cause


@both_routes
@pytest.mark.filterwarnings("ignore:Skipping features")
def test_gaps_are_filled_from_the_training_set(shortcut):
    gaps = X.mask(np.random.default_rng(0).random(X.shape) < 0.1).assign(never=np.nan)
    ours = run(rcv.GBLUP(), gaps, shortcut=shortcut)
    imputed = run(make_pipeline(SimpleImputer(), rcv.GBLUP()), gaps)
    assert ours.procedure.n_exact == 10 * shortcut
    assert np.allclose(ours.predictions, imputed.predictions)
    pd.testing.assert_frame_equal(ours.chosen, imputed.chosen)


@both_routes
def test_a_relationship_matrix_gives_what_its_markers_give(shortcut):
    kernel = run(rcv.GBLUP(kernel="precomputed"), X @ X.T / 50, STUDY.y, shortcut=shortcut)
    markers = run(rcv.GBLUP(), y=STUDY.y, shortcut=False)
    assert kernel.procedure.n_exact == 10 * shortcut
    assert np.allclose(kernel.predictions, markers.predictions, atol=1e-5)
    assert np.allclose(kernel.chosen.heritability, markers.chosen.heritability, atol=1e-5)
    assert np.allclose(50 * kernel.chosen.alpha, markers.chosen.alpha, rtol=1e-4)


@both_routes
def test_every_way_to_give_a_factor_agrees(shortcut):
    expected = run(rcv.GBLUP("site"), X.assign(site=SITE), shortcut=False).predictions
    dummies = pd.get_dummies(SITE)
    for fixed, data in [
        (["site", "again"], X.assign(site=SITE.astype("category"), again=SITE.str.upper())),
        (list(dummies), X.join(dummies)),
        ([0, -1], np.column_stack([dummies.north, X, dummies.east])),
        ([150], X.assign(site=SITE).to_numpy()),
    ]:
        result = run(rcv.GBLUP(fixed), data, shortcut=shortcut)
        assert np.allclose(result.predictions, expected, atol=1e-5)


KERNEL, IDS = STUDY.X @ STUDY.X.T, [f"line{i}" for i in range(120)]


@pytest.mark.parametrize(
    "model, data, parts, message",
    [
        (rcv.GBLUP(["site"]), X.assign(site=SITE), BY_SITE, "fold 1: No training row has site ="),
        (rcv.GBLUP(["a"]), X.assign(a=(SITE == "east") * 1.0), BY_SITE, "cannot tell"),
        (rcv.GBLUP(["a"]), X.assign(a=SITE.mask(X.index == 7)), PARTS, "'a' is missing.*: 7"),
        (rcv.GBLUP(["sex"]), X, PARTS, "'sex', which is not a column"),
        (rcv.GBLUP(["id"]), X.assign(id=X.index.astype(str)), PARTS, "column of ids"),
        (rcv.GBLUP(), X.assign(site=SITE), PARTS, "text in 'site'.*fixed="),
        (rcv.GBLUP(np.arange(120) % 2), X, PARTS, "each once"),
        (rcv.GBLUP(), pd.DataFrame(KERNEL, IDS, IDS)[::-1], rcv.partition(120), "relationship"),
        (rcv.GBLUP(), KERNEL, PARTS, "relationship matrix.*precomputed"),
        (make_pipeline(SimpleImputer(), rcv.GBLUP()), KERNEL, PARTS, "precomputed"),
        (rcv.GBLUP(kernel="precomputed"), np.tril(KERNEL), PARTS, "both of its triangles"),
        (rcv.GBLUP(kernel="precomputed"), X, PARTS, "n × n"),
        (rcv.GBLUP([0], kernel="precomputed"), KERNEL, PARTS, "cholesky"),
        (rcv.GBLUP(kernel="rbf"), KERNEL, PARTS, "None or 'precomputed'"),
    ],
)
def test_what_gblup_cannot_do_is_refused_before_any_fit(model, data, parts, message):
    with pytest.raises(ValueError, match=message) as caught:
        run(model, data, parts=parts)
    assert not hasattr(caught.value, "partial")


def test_the_cholesky_factor_of_a_labelled_kernel_serves_as_markers():
    kernel = pd.DataFrame(KERNEL + 1e-6 * np.eye(120), IDS, IDS)
    factor, parts = pd.DataFrame(np.linalg.cholesky(kernel), IDS, IDS), rcv.partition(120)
    result = run(rcv.GBLUP(["site"]), factor.assign(site=SITE.to_numpy()), parts=parts)
    expected = run(rcv.GBLUP(["site"]), X.assign(site=SITE), parts=parts)
    assert np.allclose(result.predictions, expected.predictions, atol=1e-4)
