"""The explorers' scenes: their numbers are the library's, and their sentences are true."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from explorer_cases import CASES, NAMES, assert_quotes, explorer, new_explorer, numbers_in
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB

import repcv_lite as rcv
from repcv_lite.explorers.charts import Tally, number
from repcv_lite.explorers.frontends.drawing import Painter
from repcv_lite.explorers.gallery import partitions

WIDGET = "application/vnd.jupyter.widget-view+json"


def states(name):
    """Every state on the page, with its scene for all R."""
    grids = {n: c.page_values for n, c in explorer(name).controls.items() if n != "n_repeats"}
    for picks in itertools.product(*grids.values()):
        values = dict(zip(grids, picks, strict=True))
        yield values, explorer(name).whole_scene(**values)


def drawn(panel, label):
    return np.concatenate([mark.rows for mark in panel.marks if mark.label == label])


@pytest.fixture(scope="module")
def study():
    return rcv.simulate_study(60, n_markers=30, n_families=6)


def test_quotes_must_be_right_and_in_order():
    sentence = "3 repeats give 0.890 and −0.02."
    assert_quotes(sentence, [3, 0.8904, -0.024])
    for wrong in ([0.891], [0.02], [3.2], [0.89, 3]):
        with pytest.raises(AssertionError):
            assert_quotes(sentence, wrong)


def test_numbers_are_written_out_in_full():
    written = {
        7.2e-5: "0.000072",
        -0.05: "−0.050",
        0.00999: "0.010",
        -1e-15: "0.000",
        1e6: "1000000.0",
    }
    assert {value: number(value) for value in written} == written


def test_the_running_figures_are_those_of_a_summary():
    estimates = np.random.default_rng(0).integers(300, 330, size=40) / 400  # as accuracies are
    tally = Tally(estimates)
    for last in range(40):
        summary = rcv.summarize(estimates=estimates[: last + 1])
        assert tally.mean[last] == summary.mean  # to the last bit, so that both round alike
        for name in ("min", "max", "range", "sd"):
            np.testing.assert_allclose(
                getattr(tally, name)[last], getattr(summary, name), rtol=1e-12
            )


def test_axes_name_the_metric_and_its_units(study):
    labels = {"r": "Correlation r", "rmse": "RMSE (g)", "mse": "MSE (g²)"}
    own = rcv.explorers.repeats(study.X, study.y, metrics=list(labels), units="g", max_repeats=2)
    assert {metric: own.scene(metric=metric).panels[0].y.label for metric in labels} == labels


@pytest.mark.parametrize("name", NAMES)
def test_numbers_are_the_librarys(name):
    case = CASES[name]
    scene = explorer(name).scene(**case.values)
    quoted, heights = case.expected()
    assert_quotes(scene.sentence, quoted)
    np.testing.assert_allclose(drawn(scene.panels[case.panel], case.label)[:, 1], heights)


@pytest.mark.parametrize("name", NAMES)
def test_axes_hold_still_and_hide_nothing(name):
    def frames(scene):
        return [(panel.x, panel.y) for panel in scene.panels]

    # A new explorer has seen only its opening scenes, as in a notebook.
    fresh = new_explorer(name)
    metrics = fresh.controls["metric"].values if "metric" in fresh.controls else [None]
    opening = {m: frames(fresh.scene(**({"metric": m} if m else {}))) for m in metrics}
    for values, scene in states(name):
        if not scene.impossible:
            assert frames(scene) == opening[values.get("metric")], values
        for panel in scene.panels:
            for mark in panel.marks:
                for axis, at in ((panel.x, mark.rows[:, 0::2]), (panel.y, mark.rows[:, 1::2])):
                    low, high = sorted([axis.low, axis.high])
                    assert ((low <= at) & (at <= high)).all(), (values, mark.label)
        assert not re.search(
            r"\b(nan|inf|None)\b|\de[−+]|new population", " ".join(scene.sentences)
        )


def test_only_impossible_combinations_are_refused():
    refused = {n: [values for values, scene in states(n) if scene.impossible] for n in NAMES}
    assert [name for name in NAMES if refused[name]] == ["partitions", "few_cases"]
    for values in refused["partitions"]:
        assert values["design"] in ("family-wise", "both")
        assert values["n_folds"] == 8 or (values["n_folds"] == 7 and values["repeat"] > 1)
    for values in refused["few_cases"]:
        assert values["metric"] == "AUC"
        assert "hold none of the" in explorer("few_cases").scene(**values).sentence


def test_partitions_show_the_families_that_are_split():
    for values, scene in states("partitions"):
        if scene.impossible:
            continue
        places, counts = scene.panels
        people = np.concatenate([drawn(places, "Case"), drawn(places, "Control")])
        assert len(people) == partitions.N
        for label, is_split in (("Family split", True), ("Family kept together", False)):
            for left, _, right, _ in drawn(places, label):
                folds = people[(left < people[:, 0]) & (people[:, 0] < right), 1]
                assert (len(set(folds)) > 1) == is_split
        n_split = len(drawn(places, "Family split"))
        assert (f"splits {n_split} of" if n_split else "No family is split") in scene.sentence
        assert n_split == 0 or values["design"] in ("random", "stratified")
        if values["design"] == "stratified":
            assert np.ptp(drawn(counts, "Cases")[:, 2]) <= 1


def test_a_partition_that_comes_round_again_says_so():
    seen, again = {}, 0
    for values, scene in states("partitions"):
        if not scene.impossible:
            folds = np.concatenate([drawn(scene.panels[0], who) for who in ("Case", "Control")])
            key = (values["design"], values["n_folds"], *pd.factorize(folds[:, 1])[0])
            first = seen.setdefault(key, values["repeat"])
            assert (first < values["repeat"]) == (f"repeat {first} again" in scene.sentence)
            again += first < values["repeat"]
    assert again


def test_on_the_mice_the_design_moves_r_more_than_any_repeat():
    assert "the design matters more than the repeat" in explorer("repeats").scene().sentence
    for values, scene in states("repeats"):
        estimates = drawn(scene.panels[0], "One repeat")[:, 1]
        columns = [mark.rows[:, 1] for mark in scene.panels[1].marks if mark.kind == "dots"]
        rival = columns[0 if values["design"] in ("family-wise", "both") else 1]
        for r, sentence in enumerate(scene.sentences[1:], start=2):
            excess = abs(estimates[:r].mean() - rival[:r].mean()) - np.ptp(estimates[:r])
            if abs(excess) > 0.002 and "That gap" in sentence:  # It compares rounded numbers.
                assert (excess > 0) != ("no more than this range" in sentence), (values, r)
                if excess > 0:
                    _, _, _, _, width, *_, gap, ratio = numbers_in(sentence)
                    assert ratio == pytest.approx(gap / width, abs=0.0501), (values, r)


def test_more_repeats_steady_the_means_but_keep_the_datasets_apart():
    def bars(**values):
        return [mark.rows[0, 3] for mark in explorer("new_samples").scene(**values).panels[1].marks]

    for n in explorer("new_samples").controls["n"].page_values:
        few, many = bars(n=n, n_repeats=3), bars(n=n, n_repeats=30)
        assert many[0] == pytest.approx(few[0], rel=0.2)
        assert many[2] < few[2] / 2
    for n_repeats in range(2, 31):
        between = [bars(n=n, n_repeats=n_repeats)[0] for n in (100, 200, 400)]
        assert between == sorted(between, reverse=True)
    for values, scene in states("new_samples"):
        for sentence in scene.sentences[1:]:
            assert (numbers_in(sentence)[0] == 0) == ("came out negative" in sentence)
            assert (values["n_datasets"] < 10) == ("just an illustration" in sentence)


def test_few_cases_widen_the_range_and_flatter_accuracy():
    def estimates(**values):
        return drawn(explorer("few_cases").scene(**values).panels[0], "One repeat")[:, 1]

    def gain(**values):
        return estimates(**values).mean() - (1 - values["prevalence"])

    # The chapter checks the positions that it invites. These hold wherever the others stand.
    for values, scene in states("few_cases"):
        if values["n"] == 80 and not scene.impossible:
            assert np.ptp(estimates(**values)) > np.ptp(estimates(**values | {"n": 320})), values
        if (values["metric"], values["prevalence"]) == ("accuracy", 0.1):
            assert gain(**values) < 0.03 < gain(**values | {"prevalence": 0.5}), values
        if (values["metric"], values["prevalence"], values["n"]) == ("balanced accuracy", 0.1, 40):
            assert np.ptp(estimates(**values)) < np.ptp(estimates(**values | {"n": 80})) / 3
            assert "no comfort" in scene.sentence
    assert "finds 0 of the 4" in explorer("few_cases").scene(n=40, prevalence=0.1).sentence
    assert estimates(n=40, prevalence=0.1).mean() > 0.8
    for values, scene in states("few_cases"):
        if not scene.impossible:
            level = 1 - values["prevalence"] if values["metric"] == "accuracy" else 0.5
            wins = (estimates(**values).round(9) > level).sum()
            assert f"scores {level:.3f}, which the model beats in {wins} of" in scene.sentence


def test_pairing_narrows_the_spread_of_the_difference():
    same, different = (drawn(s.panels[1], "One repeat")[:, 1] for _, s in states("paired"))
    assert same.std() < different.std() / 2


def test_leakage_gives_a_narrow_spread_around_a_wrong_answer():
    for values, scene in states("leakage"):
        estimates = drawn(scene.panels[0], "One repeat")[:, 1]
        leaks = values["selection"] == "outside the folds" and values["n_features"] > 20
        assert leaks == ("shares that leak" in scene.sentence)
        if leaks:
            assert estimates.min() - 0.5 > np.ptp(estimates) / 2
        else:
            assert abs(estimates.mean() - 0.5) < 0.1


def test_seeds_alone_move_the_estimate():
    scene = explorer("algorithm_seed").scene(varies="seeds")
    assert drawn(scene.panels[0], "One repeat")[:, 1].std() > 0.01
    assert "from the algorithm alone" in scene.sentence


@pytest.mark.parametrize("name", ["repeats", "few_cases", "leakage", "algorithm_seed"])
def test_a_printed_difference_is_that_of_the_printed_numbers(name):
    sentences = [s for _, scene in states(name) if not scene.impossible for s in scene.sentences]
    spreads = [numbers_in(sentence) for sentence in sentences if "(range" in sentence]
    assert spreads
    for _, _, low, high, width, *_ in spreads:
        assert width == pytest.approx(high - low)
    for sentence in sentences:
        if found := re.search(r"mean is (\S+)\. That gap of (\S+)", sentence):
            mean, other, gap = numbers_in(sentence)[1], float(found[1]), float(found[2])
            assert gap == pytest.approx(abs(mean - other))


def test_repeats_takes_a_classifier_with_text_labels(study):
    X, y = pd.DataFrame(study.X), pd.Series(np.where(study.y > 0, "ill", "well"))
    own = rcv.explorers.repeats(X, y, model=GaussianNB(), max_repeats=3)
    assert list(own.controls["design"].values) == ["random", "stratified"]
    parts = rcv.partition(X, n_repeats=3, strata=y)
    summary = rcv.evaluate(GaussianNB(), X, y, parts, metric="auc").summary()
    assert_quotes(own.scene(design="stratified", metric="auc").sentence, [summary.mean, summary.sd])


def test_too_few_families_explain_themselves(study):
    own = rcv.explorers.repeats(study.X, study.y, groups=study.family, max_repeats=3)
    scene = own.scene(design="family-wise", n_folds=7)
    assert scene.impossible
    assert "6 groups cannot fill 7 folds" in scene.sentence
    with pytest.raises(ValueError, match="cannot fill"):
        own.figure(design="family-wise", n_folds=7)

    one_out = {"design": "family-wise", "n_folds": 6}
    assert "only one partition" in own.scene(**one_out).sentence
    parts = rcv.partition(study.X, n_folds=6, n_repeats=1, groups=study.family)
    result = rcv.evaluate(Ridge(alpha=1500), study.X, study.y, parts, metric="r")
    assert_quotes(own.scene(**one_out, n_repeats=1).sentence, [result.summary().mean])


def test_a_change_of_r_or_metric_fits_nothing(study):
    fits = []

    class Counted(Ridge):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    own = rcv.explorers.repeats(study.X, study.y, model=Counted(), max_repeats=4)
    own.scene(n_repeats=2, metric="rmse")
    assert len(fits) == 20
    own.scene(n_folds=3)
    assert len(fits) == 20 + 12


def test_later_edits_to_the_data_do_not_reach_the_explorer(study):
    y = study.y.copy()
    edited, kept = (rcv.explorers.repeats(study.X, v, max_repeats=3) for v in (y, study.y))
    y[:30] = 0
    assert edited.scene(n_folds=3).sentence == kept.scene(n_folds=3).sentence


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: rcv.explorers.repeats(s.X), "both X and y"),
        (lambda s: rcv.explorers.repeats(s.X, s.y[1:]), "59"),
        (lambda s: rcv.explorers.repeats(s.X, s.y, groups=s.family[1:]), "groups"),
        (lambda s: rcv.explorers.repeats(s.X, s.y, max_repeats=1), "max_repeats"),
        (lambda s: rcv.explorers.repeats(s.X, s.y, n_folds="5"), "n_folds"),
        (lambda s: rcv.explorers.repeats(s.X, s.y, metrics=["corr"]), "corr"),
        (lambda s: rcv.explorers.paired(s.X, s.y, alphas=5), "two different penalties"),
        (lambda s: explorer("paired").figure(R=5), "It has partitions, n_repeats"),
        (lambda s: explorer("paired").figure(n_repeats=51), "from 1 to 50"),
    ],
)
def test_bad_input_is_named(study, call, message):
    with pytest.raises(ValueError, match=message):
        call(study)


def test_a_notebook_gets_widgets():
    for shown in (explorer("paired"), rcv.explorers.worked_example()):
        assert set(shown._repr_mimebundle_()) == {WIDGET, "text/plain"}


def test_notes_say_where_the_data_are_from_as_text(study):
    for name in NAMES:
        assert explorer(name).note.startswith("Simulated") == (name != "repeats")
    assert rcv.explorers.repeats(max_repeats=2).note.startswith("Simulated")
    html = rcv.explorers.paired(study.X, study.y, source="<b>Plots</b> A & B").html()
    assert "&lt;b&gt;Plots&lt;/b&gt; A &amp; B: 60 individuals" in html


def test_the_figure_draws_the_scene():
    values = {"partitions": "different", "n_repeats": 7}
    ax = explorer("paired").figure(**values).axes[1]
    points = next(line for line in ax.lines if line.get_marker() == "o").get_xydata()
    panel = explorer("paired").scene(**values).panels[1]
    np.testing.assert_array_equal(points, drawn(panel, "One repeat"))
    assert len(points) == 7
    assert ax.get_ylim() == (panel.y.low, panel.y.high)


def test_a_painter_leaves_nothing_behind():
    first, second = (explorer("paired").scene(n_repeats=r).panels[1] for r in (40, 3))
    painter = Painter()
    assert painter.png(first) != painter.png(second) == Painter().png(second)


def test_the_worked_example_follows_its_table():
    example = rcv.explorers.worked_example()
    assert example.summary().sd == pytest.approx(0.0265, abs=5e-5)
    example.cells[0][0].value += 0.5
    assert example.summary().estimates.tolist() == pytest.approx([0.98, 0.92, 0.87])
