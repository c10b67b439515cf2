"""The bank itself: every solution passes, and every known mistake is named.

A new question or topic needs no edit here. Each rule that it must meet says what to do.
"""

import re
import statistics
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal
from functools import reduce

import numpy as np
import pytest

import repcv_lite as rcv
from repcv_exercises.bank import load_bank
from repcv_lite.grading import Choice, Code, Draws, Mistake, Number, Option, Prose, Workbook

BANK = load_bank()
QUESTIONS = [BANK[id] for id in BANK.versions]
WORKBOOKS = [Workbook(f"s{i}", course="genetics-101") for i in range(1000, 1300)]


def each(kind):
    """The questions that need data have tests of their own."""
    chosen = [q for q in QUESTIONS if isinstance(q, kind) and not q.needs_data]
    return pytest.mark.parametrize("question", chosen, ids=lambda question: question.id)


def test_every_question_has_a_hint():
    bare = [question.id for question in QUESTIONS if not question.hints]
    assert not bare, f"Add hints=[...] to {', '.join(bare)}."


@each(Number)
def test_numbers_exact_or_rounded_as_asked(question):
    for workbook in WORKBOOKS:
        exercise = workbook[question.id]
        given = exercise.given
        right = float(question.solve(given))
        assert exercise.check(right).correct
        assert exercise.check(f"{right:.{question.decimals}f}").correct
        assert not exercise.check(right + 1.01 * 10**-question.decimals).correct
        for mistake in question.mistakes:
            value = float(mistake.solve(given))
            for answer in (value, round(value, question.decimals)):
                feedback = exercise.check(answer)
                assert (feedback.correct, feedback.mistake) == (False, mistake.name)
                assert feedback.message.endswith(mistake.message)


@each(Number)
def test_the_steps_lead_to_the_solution(question):
    given = question.variant("s1", "c").given
    by_steps = reduce(lambda value, step: step(value), question.steps or [question.solve], given)
    assert by_steps == pytest.approx(question.solve(given)), (
        "Make the last of `steps` return what `solve` returns, or leave `steps` out."
    )


def test_early_rounding_is_named_even_where_it_looks_like_another_mistake():
    messages = Counter()
    for workbook in WORKBOOKS:
        exercise = workbook["repeat-sd"]
        means = exercise.given["fold_scores"].mean(axis=1).tolist()
        short_variance = round(statistics.variance(means) + 1e-12, 4)
        for slip in (short_variance**0.5, statistics.stdev(round(mean, 2) for mean in means)):
            feedback = exercise.check(round(slip, 4))
            assert feedback.correct or "round" in feedback.message.lower()
            messages[feedback.message[:9]] += 1
    assert messages["It looks "] > 10 * messages["Two slips"] > 0


def test_a_known_mistake_is_recognized_when_rounded():
    for workbook in WORKBOOKS:
        for exercise in (workbook["repeat-accuracy"], workbook["majority-baseline"]):
            for places in (0, 1, 2):
                percentage = round(100 * exercise.model_answer(), places)
                assert exercise.check(percentage).mistake == "percent-for-proportion"


def test_guesses_are_seldom_put_down_to_early_rounding():
    check = WORKBOOKS[0]["repeat-sd"].check
    named = Counter(check(guess / 10_000).mistake for guess in range(1, 1000, 3))
    assert named["unrecognized"] > 20 * named["rounded-early"]


def test_no_model_answer_recommends_pooling_auc():
    assert "into one AUC is no way out" in Workbook("s1")["groups-and-strata"].model_answer()


@each(Code)
def test_functions(question):
    for i, workbook in enumerate(WORKBOOKS):
        exercise = workbook[question.id]
        # Where grading uses a quick stand-in, this also shows that the two agree.
        if question.quick and i < 40:
            assert exercise.check(question.solve).correct, "Make `quick` agree with `solve`."
        assert exercise.check(question.quick or question.solve).correct, (
            "Make `diagnose` return None for the solution."
        )
        for mistake in question.mistakes:
            feedback = exercise.check(mistake.solve)
            assert (feedback.correct, feedback.message) == (False, mistake.message), (
                f"Give {mistake.name} a result of its own, or make `diagnose` name it."
            )


@each(Code)
def test_the_printed_solution_runs_as_printed(question):
    exercise = Workbook("s1")[question.id]
    namespace = {"np": np}
    exec(exercise.solution().split("```python")[1].split("```")[0], namespace)
    try:
        assert exercise.check(namespace[question.solve.__name__]).correct
    except (AssertionError, NameError):
        pytest.fail("Students see `solve` alone. Move all that it needs, except np, inside it.")


@each(Choice)
def test_one_option_is_right_and_its_place_varies(question):
    places = Counter()
    for workbook in WORKBOOKS:
        exercise = workbook[question.id]
        options = exercise.options
        assert len(set(options.values())) == len(options), "Two options read alike. Reword one."
        [right] = [letter for letter in options if exercise.check(letter).correct]
        places[right] += 1
    assert min(places[letter] for letter in options) > 0.6 * len(WORKBOOKS) / len(options), (
        f"The right letters are {dict(places)}. Leave out shuffle=False, or draw inputs that "
        "make each option right equally often."
    )


@pytest.mark.parametrize("pick", [min, max], ids=["shortest", "longest"])
def test_length_does_not_give_the_right_option_away(pick):
    variants = {q.id: q.variant("s1", "c") for q in QUESTIONS if isinstance(q, Choice)}
    given_away = [
        id for id, v in variants.items() if pick(v.options.values(), key=len) == v.right.text
    ]
    assert len(given_away) <= 0.4 * len(variants), (
        f"Length alone finds the right option of {', '.join(given_away)}. In your new questions, "
        "reword it to be neither the shortest nor the longest."
    )


@each(Number | Code)
def test_each_mistake_has_its_own_name_and_message(question):
    names, messages = ({getattr(m, key) for m in question.mistakes} for key in ("name", "message"))
    assert question.mistakes, "Add a Mistake(name, message, solve) for the likeliest slip."
    assert len(names) == len(question.mistakes), "Two mistakes share a name. Rename one."
    assert len(messages) == len(question.mistakes), "Two mistakes share a message. Reword one."


@each(Number)
def test_the_solution_shows_the_answer_and_the_hints_do_not(question):
    for workbook in WORKBOOKS[:20]:
        exercise = workbook[question.id]
        exact = Decimal(f"{exercise.model_answer():.12f}")
        answer = str(exact.quantize(Decimal(10) ** -question.decimals, ROUND_HALF_UP))
        heading, working = exercise.solution().split("\n\n", 1)
        assert heading == f"**Answer: {answer}**"
        assert float(answer) in map(float, re.findall(r"-?\d+(?:\.\d+)?", working)), (
            f"Make `explain` arrive at {answer}. rounding.fixed() rounds as the answer does."
        )
        advice = " ".join([*question.hints, *(m.message for m in question.mistakes)])
        assert answer not in advice, f"Take {answer} out of the hints and the mistakes' messages."


@each(Prose)
def test_prose_is_never_scored(question):
    exercise = Workbook("s1")[question.id]
    for text in ("bananas", exercise.model_answer()):
        feedback = exercise.check(text)
        assert feedback.correct is None
        assert exercise.model_answer() in feedback.message
    assert exercise.model_answer() not in exercise.check("\n...\n").message


LESSON = np.array(
    [
        [0.82, 0.91, 0.76, 1.01, 0.90],
        [1.10, 0.80, 0.95, 0.85, 0.90],
        [0.70, 0.88, 0.94, 0.98, 0.85],
    ]
)


@pytest.mark.parametrize(
    ("id", "given", "expected"),
    [
        ("repeat-estimate", {"fold_scores": LESSON}, "0.920"),
        ("repeat-mean", {"fold_scores": LESSON}, "0.890"),
        ("repeat-range", {"fold_scores": LESSON}, "0.050"),
        ("repeat-sd", {"fold_scores": LESSON}, "0.0265"),
        ("sample-difference", {"estimates": [[0.88, 0.92, 0.87], [0.98, 1.02, 0.99]]}, "0.1067"),
        ("percentage-points", {"accuracies": [0.71, 0.78, 0.84]}, "13.0"),
        ("unequal-folds", {"sizes": [10, 30], "fold_scores": [1.0, 2.0]}, "1.750"),
        ("repeat-accuracy", {"sizes": [10, 30], "correct": [5, 27]}, "0.800"),
        ("variance-of-mean", {"between": 2, "within": 1, "n_repeats": 4}, "2.250"),
        ("majority-baseline", {"cases": 10, "controls": 90}, "0.900"),
        ("times-held-out", {"n": 100, "n_folds": 5, "n_repeats": 20}, "20"),
        ("model-fits", {"n": 100, "n_folds": 5, "n_repeats": 20}, "100"),
        ("training-size", {"n": 100, "n_folds": 5, "n_repeats": 20}, "80"),
        ("stratified-cases", {"cases": 20, "controls": 80, "n_folds": 5}, "16"),
        ("nested-fits", {"n_repeats": 2, "n_folds": 5, "inner_folds": 3, "candidates": 4}, "130"),
        ("paired-mean", {"ridge": [1, 2, 3], "forest": [2, 4, 6]}, "2.000"),
        ("paired-sd", {"ridge": [1, 2, 3], "forest": [2, 4, 6]}, "1.0000"),
    ],
)
def test_known_values(id, given, expected):
    question = BANK[id]
    answer = question.solve({name: np.array(value) for name, value in given.items()})
    assert f"{answer:.{question.decimals}f}" == expected


def test_the_review_keeps_the_lessons_numbers():
    exercise = Workbook("anyone")["review-mean"]
    assert exercise.given["losses"].tolist() == [2.1, 2.5, 2.2]
    assert exercise.check(2.27).correct
    assert exercise.check(2.3).mistake == exercise.check(2.26).mistake == "rounding"


def test_the_library_answers_the_questions():
    for workbook in WORKBOOKS[:20]:
        for name in ("mean", "range", "sd"):
            exercise = workbook[f"repeat-{name}"]
            assert exercise.check(
                getattr(rcv.summarize(exercise.given["fold_scores"]), name)
            ).correct
        for id, term in [("within", "within_dataset"), ("between", "between_datasets")]:
            exercise = workbook[f"{id}-dataset-term"]
            assert exercise.check(getattr(rcv.decompose(exercise.given["estimates"]), term)).correct


def test_slips_as_a_student_would_make_them():
    """These are written apart from the bank's own versions of the mistakes."""
    from sklearn.feature_selection import SelectKBest, f_regression
    from sklearn.linear_model import LinearRegression, Ridge
    from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def pipeline(before, inside):
        def predict(X, y, folds):
            X = make_pipeline(*before).fit_transform(X, y) if before else X
            model = make_pipeline(*inside, Ridge(alpha=10))
            return cross_val_predict(model, X, y, cv=PredefinedSplit(folds))

        return predict

    def unweighted(x, y, partitions):
        options = {"scoring": "neg_mean_squared_error"}
        return [
            -cross_val_score(
                LinearRegression(), x[:, None], y, cv=PredefinedSplit(p), **options
            ).mean()
            for p in partitions
        ]

    scale, select = StandardScaler(), SelectKBest(f_regression, k=3)
    for workbook in WORKBOOKS[:5]:
        check = workbook["leak-free-pipeline"].check
        assert check(pipeline([], [scale, select])).correct
        assert check(pipeline([select], [scale])).mistake == "selection-leak"
        assert check(pipeline([scale], [select])).mistake == "scaling-leak"
        assert check(pipeline([scale, select], [])).mistake == "scaling-and-selection-leak"
        assert workbook["repeated-cv-loop"].check(unweighted).mistake == "unweighted-folds"

        exercise = workbook["repeat-sd"]
        rows = exercise.given["fold_scores"].tolist()
        means = [statistics.mean(row) for row in rows]
        assert exercise.check(statistics.pstdev(means)).mistake == "divided-by-r"
        assert exercise.check(statistics.stdev(means) / 2).mistake == "standard-error"
        assert exercise.check(statistics.variance(means)).mistake == "variance-for-sd"


def test_any_valid_splitter_passes_and_renamed_folds_do_not():
    def with_the_library(family, n_folds, seed):
        return rcv.partition(
            len(family), n_folds=n_folds, n_repeats=1, groups=family, seed=seed
        ).table

    def renamed(family, n_folds, seed):
        return (np.unique(family, return_inverse=True)[1] + seed) % n_folds + 1

    def lopsided(family, n_folds, seed):
        alone = np.random.default_rng(seed).permutation(np.unique(family))[: n_folds - 1].tolist()
        return [alone.index(name) + 2 if name in alone else 1 for name in family]

    def two_partitions(family, n_folds, seed):
        return with_the_library(family, n_folds, seed % 2)

    for workbook in WORKBOOKS[:10]:
        assert workbook["family-splitter"].check(lopsided).mistake == "lopsided-folds"
        assert workbook["family-splitter"].check(two_partitions).mistake == "few-partitions"
        assert workbook["family-splitter"].check(with_the_library).correct
        assert workbook["family-splitter"].check(renamed).mistake == "seed-ignored"


def test_draws_follow_from_sha256_and_random_alone():
    import hashlib
    import random

    seed = int(hashlib.sha256(b'["course", "s1"]').hexdigest(), 16)
    assert Draws("course", "s1").integer(0, 10**9 - 1) == int(random.Random(seed).random() * 10**9)


def test_a_question_whose_mistake_equals_its_solution_is_refused():
    same = Mistake("same", "Wrong.", lambda g: 1.0001)
    question = Number(
        id="q", title="", prompt="", explain="", solve=lambda g: 1, decimals=2, mistakes=[same]
    )
    with pytest.raises(ValueError, match="Ask for more decimals"):
        question.variant("s1", "c")


def test_a_choice_needs_one_right_option():
    options = ["this", "that", Option("other", "other", "No.")]
    with pytest.raises(ValueError, match="exactly one right option"):
        Choice(id="q", title="", prompt="", explain="", options=options).variant("s1", "c")
