"""One state of each explorer, worked out straight from the library, for the front ends to match."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from support import ROOT

import repcv_lite as rcv
from repcv_lite.explorers.gallery import algorithm_seed, few_cases, leakage, new_samples, partitions

BOOK = ROOT / "book"
NAMES = ["partitions", "repeats", "new_samples", "few_cases", "paired", "leakage", "algorithm_seed"]
NUMBER = r"−?\d+(?:\.\d+)?"


@cache
def male_mice():
    mice, markers = (
        pd.read_csv(BOOK / "data" / f"mice_{name}.csv.gz", index_col="mouse", encoding="utf-8")
        for name in ("pheno", "markers")
    )
    males = mice[mice["sex"] == "M"]
    return markers.loc[males.index], males["weight"], males["family"]


def new_explorer(name):
    """The explorer with its defaults, except that the repeats are of the mice."""
    if name == "repeats":
        X, y, family = male_mice()
        return rcv.explorers.repeats(X, y, groups=family, units="g")
    return getattr(rcv.explorers, name)()


explorer = cache(new_explorer)  # shared, so that each scene is computed once


def numbers_in(sentence):
    return [float(text.replace("−", "-")) for text in re.findall(NUMBER, sentence)]


def assert_quotes(sentence, values):
    """The sentence holds these values in this order, each right to its last digit."""
    texts = iter(re.findall(NUMBER, sentence))

    def matches(text, value):
        decimals = len(text.partition(".")[2])
        slack = 0.5001 * 10.0**-decimals if decimals else 0
        return abs(float(text.replace("−", "-")) - value) <= slack

    for value in values:
        assert any(matches(text, value) for text in texts), f"{value} is not in: {sentence}"


def described(result):
    s = result.summary()
    width = round(s.max, 3) - round(s.min, 3)  # of the printed numbers
    return [s.n_repeats, s.mean, s.min, s.max, width, s.sd], result.estimates.to_numpy()


@cache
def expect_partitions():
    people = partitions.individuals()
    folds = rcv.partition(people, n_folds=3, n_repeats=4, groups=people["family"]).table["repeat_4"]
    cases = folds[people["case"]].to_numpy()
    return [4, *np.bincount(folds)[1:], *np.bincount(cases, minlength=4)[1:]], cases


@cache
def expect_repeats():
    X, y, family = male_mice()
    parts = rcv.partition(X, n_folds=10, n_repeats=37, groups=family)
    return described(rcv.evaluate(Ridge(alpha=1500), X, y, parts, metric="rmse"))


@cache
def expect_new_samples():
    results = []
    for seed in range(1, 6):
        study = rcv.simulate_study(200, n_markers=new_samples.N_MARKERS, seed=seed)
        parts = rcv.partition(study.X, n_repeats=7, seed=seed)
        results.append(rcv.evaluate(new_samples.MODEL, study.X, study.y, parts, metric="mse"))
    terms = rcv.decompose(results)
    between, within = terms.between_datasets**0.5, terms.within_dataset**0.5
    quoted = [between, within, 7, within / 7**0.5]
    return quoted, np.concatenate([result.estimates for result in results])


@cache
def expect_few_cases():
    X, y = few_cases.cases_and_controls(160, 0.1)
    parts = rcv.partition(X, n_repeats=20)
    result = rcv.evaluate(few_cases.MODEL, X, y, parts, metric="balanced_accuracy")
    quoted, estimates = described(result)
    found = result.predictions[y == 1].sum()
    return [*quoted, found.min(), found.max(), 16, 0.5, 1 / 32], estimates


@cache
def expect_paired(data=None, alphas=(100, 300)):
    study = rcv.simulate_study(300, n_markers=500, n_families=30, heritability=0.7)
    X, y = data() if data else (study.X, study.y)
    a, b = (
        rcv.evaluate(Ridge(alpha), X, y, rcv.partition(X, n_repeats=12, seed=seed), metric="r")
        for seed, alpha in enumerate(alphas)
    )
    s = rcv.summarize(estimates=b.estimates - a.estimates)
    return [s.mean, s.sd, (s.estimates > 0).sum(), 12], s.estimates.to_numpy()


@cache
def expect_leakage():
    X, y = leakage.noise(200)
    model = make_pipeline(SelectKBest(k=20), GaussianNB())
    parts = rcv.partition(X, n_repeats=15, strata=y)
    return described(rcv.evaluate(model, X, y, parts, metric="accuracy"))


@cache
def expect_algorithm_seed():
    study = rcv.simulate_study(algorithm_seed.N, n_markers=algorithm_seed.N_MARKERS)
    parts = rcv.partition(study.X, n_repeats=6)
    model = algorithm_seed.MODEL
    return described(
        rcv.evaluate(model, study.X, study.y, parts, metric="mse", algorithm_seed="vary")
    )


class Case(NamedTuple):
    values: dict  # Each differs from the control's default.
    expected: Callable  # gives the numbers in the sentence, and the heights of these marks:
    label: str = "One repeat"
    panel: int = 0


CASES = {
    "partitions": Case(
        {"design": "family-wise", "n_folds": 3, "repeat": 4}, expect_partitions, "Case"
    ),
    "repeats": Case(
        {"design": "family-wise", "metric": "rmse", "n_folds": 10, "n_repeats": 37}, expect_repeats
    ),
    "new_samples": Case({"n": 200, "n_datasets": 5, "n_repeats": 7}, expect_new_samples),
    "few_cases": Case(
        {"stratification": "off", "metric": "balanced accuracy", "n": 160, "prevalence": 0.1},
        expect_few_cases,
    ),
    "paired": Case({"partitions": "different", "n_repeats": 12}, expect_paired, panel=1),
    "leakage": Case({"selection": "inside the folds", "n_features": 200}, expect_leakage),
    "algorithm_seed": Case({"varies": "both", "n_repeats": 6}, expect_algorithm_seed),
}
