"""Folds, baselines and cohorts: each answer follows from the text that the student sees."""

import re
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import repcv_lite as rcv
from repcv_exercises.bank import load_bank
from repcv_lite.grading import Choice

BANK = load_bank()
IDS = [id for name in ("11-folds", "12-baselines", "13-cohorts") for id in BANK.topics[name].ids]


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text)]


def seen(id, students=40):
    """Each student's table, the text around it, and the right answer."""
    for i in range(students):
        variant = BANK[id].variant(f"s{i}", "c")
        lines = BANK[id].show(variant.given).splitlines()
        rows = [line.strip("| ").split(" | ") for line in lines if line.startswith("|")]
        text = " ".join(line for line in lines if not line.startswith("|"))
        yield rows[2:], text, variant.right.text or variant.right.answer


@pytest.mark.parametrize("id", [id for id in IDS if isinstance(BANK[id], Choice)])
def test_every_option_is_right_about_equally_often(id):
    right = Counter(answer for *_, answer in seen(id, 200))
    assert len(right) == 4
    assert min(right.values()) > 30


def test_the_curve_is_read_at_the_size_of_a_training_set():
    for rows, text, answer in seen("read-learning-curve"):
        n, n_folds = map(int, numbers(text))
        folds = rcv.partition(n, n_folds=n_folds, n_repeats=1).table["repeat_1"]
        held_out = {int(size): float(mse) for size, _, mse in rows}
        assert answer == held_out[(folds != 1).sum()]


def test_the_chosen_k_is_the_largest_that_the_library_can_repeat_with_large_folds():
    def works(family, n_folds):
        try:
            parts = rcv.partition(len(family), n_folds=n_folds, n_repeats=2, groups=family)
        except ValueError:
            return False
        return parts.fold_sizes.min() >= 30

    for _, text, answer in seen("choose-k", 20):
        families, members = map(int, numbers(text))
        family = np.repeat(np.arange(families), members)
        assert answer == f"{max(k for k in (3, 5, 10, 20) if works(family, k))} folds"


def test_the_baseline_uses_only_brothers_in_other_folds():
    for rows, text, answer in seen("family-baseline"):
        [(mouse, own_fold, _)] = [row for row in rows if f"Predict {row[0]}" in text]
        brothers = [int(w) for name, fold, w in rows if name[0] == mouse[0] and fold != own_fold]
        assert answer == np.mean(brothers)


def test_the_verdict_on_the_markers_follows_from_the_table():
    for rows, _, answer in seen("markers-or-family"):
        model, _, within, baseline = (float(r) for _, r in rows)
        assert ("beat" in answer) == (model > baseline)
        assert ("better than by chance" in answer) == (within > 0.1)


def test_accuracy_is_the_correlation_with_breeding_values():
    rng = np.random.default_rng(0)
    genes, noise, other = rng.normal(size=(3, 200_000))
    for _, text, answer in seen("ability-to-accuracy", 5):
        ability, h2 = numbers(text)
        predicted = answer * genes + np.sqrt(1 - answer**2) * other
        trait = np.sqrt(h2) * genes + np.sqrt(1 - h2) * noise
        assert np.corrcoef(predicted, trait)[0, 1] == pytest.approx(ability, abs=0.01)


def test_an_external_test_is_judged_by_its_intervals_and_the_range_never_helps():
    for (auc, events), text, answer in seen("read-external-test"):
        _, home, lowest_repeat, _, predicted = numbers(text)
        assert float(auc[1]) < lowest_repeat
        assert answer.startswith(("Both", "The lower AUC")) == (numbers(auc[2])[1] < home)
        assert answer.startswith(("Both", "The excess")) == (numbers(events[2])[0] > predicted)


def test_early_losses_agree_with_scipy():
    for _, text, answer in seen("early-losses"):
        n, early, lost, late = map(int, numbers(text))
        years = stats.CensoredData(
            uncensored=[0.5] * early + [1.5] * late,
            right=[1] * lost + [2] * (n - early - lost - late),
        )
        assert answer == pytest.approx(stats.ecdf(years).cdf.evaluate(2))
