import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import repcv_lite as rcv


def unrelated(**options):
    return rcv.simulate_study(4000, n_markers=20, n_families=4000, **options)


@pytest.mark.parametrize("heritability", [0, 0.3, 0.8])
def test_a_new_seed_samples_the_same_population(heritability):
    first, second = (unrelated(heritability=heritability, seed=seed) for seed in (0, 1))
    assert not np.array_equal(first.X, second.X)
    assert first.y.var() == pytest.approx(1, abs=0.08)
    explained = LinearRegression().fit(first.X, first.y).score(second.X, second.y)
    assert explained == pytest.approx(heritability, abs=0.04)


def test_another_population_or_site_has_other_effects():
    first, other, sites = unrelated(), unrelated(population=1), unrelated(n_sites=2, seed=1)
    model = LinearRegression().fit(first.X, first.y)
    assert model.score(other.X, other.y) < 0.1
    home, away = (model.score(sites.X[sites.site == s], sites.y[sites.site == s]) for s in (1, 2))
    assert home > 0.45 > 0.35 > away


def test_siblings_share_half_their_variation():
    study = rcv.simulate_study(400, n_families=200)
    X = study.X - study.X.mean(axis=0)
    assert (X[::2] * X[1::2]).sum() / (X[::2] ** 2).sum() == pytest.approx(0.5, abs=0.03)
    assert set(np.unique(study.X)) == {0, 1, 2}


@pytest.mark.parametrize(
    "options",
    [{"n": 5}, {"heritability": 2}, {"prevalence": 20}, {"prevalence": 0.001}, {"n_sites": 21}],
)
def test_impossible_studies_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        rcv.simulate_study(**options)
