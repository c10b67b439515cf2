"""Leak-free pipelines and nested tuning."""

from functools import partial

import numpy as np

from ..questions.code_questions import Code
from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Mistake, Number, Option, Prose
from ..questions.topics import Topic
from .common import dealt
from .retired import choices as retired
from .varied import Case, by_case

# Each step in a form that leaks and in one that does not, with the reason for each.
STEPS = {
    "selection": (
        "Keeping the 100 markers that correlate most strongly with the trait in this study.",
        "The markers are chosen partly because they fit the individuals who are later held out.",
        "Keeping the 100 markers that correlated most strongly with the trait in other people.",
        "That list would be the same whoever was in your dataset.",
    ),
    "filling": (
        "Filling each missing genotype with that marker's mean over the dataset.",
        "The held-out individuals' genotypes go into the means that fill the training set's gaps.",
        "Filling each missing genotype with that marker's mean in a separate reference panel.",
        "The panel's means would be the same whoever was in your dataset.",
    ),
    "trait": (
        "Replacing each trait value with its residual from a regression on age in this study.",
        "The regression is fitted to everyone's trait values, including those later held out.",
        "Replacing each trait value with its logarithm.",
        "Each value is transformed on its own, so nothing passes between individuals.",
    ),
    "coding": (
        "Recoding the genotypes as scores on the dataset's first 20 principal components.",
        "The components are learned from everyone's genotypes, including those later held out.",
        "Recoding the genotypes AA, AB and BB as the numbers 0, 1 and 2, for every marker.",
        "That rule is fixed in advance. It learns nothing from anyone's data.",
    ),
}

find_leak = Choice(
    id="find-the-leak",
    version=2,
    title="Find the leak",
    prompt="Each of these steps is done once, on the whole dataset, before the folds are drawn. "
    "Which one lets held-out individuals influence the model?",
    draw=lambda draws: {"step": draws.pick(list(STEPS))},
    show=lambda g: "",
    options=lambda g: [
        leak if step == g["step"] else Option(f"safe-{step}", safe, why_safe)
        for step, (leak, _, safe, why_safe) in STEPS.items()
    ],
    hints=["For each step, ask whether a held-out individual's data could change the rule."],
    explain=lambda g: (
        f"{STEPS[g['step']][1]} Leaks differ greatly in size, but the rule is the same for all: a "
        "step that learns from your data must be redone in each training set."
    ),
)

NOISE = "All the features are pure noise."
SIGNAL = "Two hundred of the features differ greatly between cases and controls in the population."

repeats_and_leaks = by_case(
    [
        Case(
            "leak-suspected",
            "Nearly all repeats score high, but the model would only guess for new patients.",
            "That takes features with no real signal, and a choice that saw the held-out labels.",
            [
                f"{NOISE} The 100 that best separate cases from controls are chosen once, before "
                "the folds are drawn.",
                f"{NOISE} The 100 that best separate all 50 patients are kept, and the model "
                "is refitted in each training set.",
            ],
            "Some noise features fit these 50 labels by luck, and the held-out labels helped to "
            "choose them. Every repeat inherits that leak, so the result looks good and stable.",
        ),
        Case(
            "chance-expected",
            "The repeats score roughly at chance, and the model would only guess for new patients.",
            "That takes features with no real signal, and a choice that saw no held-out label.",
            [
                f"{NOISE} The 100 that best separate cases from controls are chosen afresh in "
                "each training set.",
                f"{NOISE} The 100 that best separated cases from controls among other patients "
                "are chosen once, before the folds are drawn.",
            ],
            "No held-out label helped to choose the features, and there is nothing to learn. With "
            "so few patients, the luck of the sample can still move the mean some way from 50%.",
        ),
        Case(
            "skill-expected",
            "Nearly all repeats score high, and the model would do well for new patients too.",
            "Is there anything in these features that would hold for a new patient?",
            [
                f"{SIGNAL} The 100 that best separate them are chosen afresh in each training set.",
                f"{SIGNAL} The 100 that best separated them among other patients are chosen once, "
                "before the folds are drawn.",
            ],
            "The signal is real, and no held-out label helped to choose the features. You know "
            "that from how the study was made: a leak could give equally high and steady scores.",
        ),
        Case(
            "leak-widens-spread",
            "About half the repeats score high and half at chance, which reveals a leak.",
            "Every repeat follows the same procedure, so a leak would be in all of them or none.",
        ),
    ],
    "The spread of the repeats can neither reveal a leak nor rule one out.",
    id="repeats-and-leaks",
    version=2,
    title="Can repeats expose a leak?",
    prompt="A simulated study has 25 cases, 25 controls and 5,000 features. A model that "
    "uses 100 of the features is cross-validated in 100 repeats. What do you expect?",
    hints=[
        "Is there any real signal to find?",
        "Did the held-out patients' labels help to choose the features?",
    ],
)


def predict_held_out(X: np.ndarray, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Return each individual's prediction, from a pipeline that never saw their fold."""
    from sklearn.feature_selection import SelectKBest, f_regression
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    predictions = np.empty(len(y))
    for fold in np.unique(folds):
        held_out = folds == fold
        model = make_pipeline(StandardScaler(), SelectKBest(f_regression, k=3), Ridge(alpha=10))
        model.fit(X[~held_out], y[~held_out])
        predictions[held_out] = model.predict(X[held_out])
    return predictions


def leaky(X: np.ndarray, y: np.ndarray, folds: np.ndarray, steps: set[str]) -> np.ndarray:
    """The same pipeline in NumPy, where the given steps see everyone."""
    predictions = np.empty(len(y))
    for fold in (1, 2, 3):
        rows = {step: (folds != fold) | (step in steps) for step in ("scale", "select", "fit")}
        centred = X[rows["select"]] - X[rows["select"]].mean(axis=0)
        strength = (y[rows["select"]] @ centred) ** 2 / (centred**2).sum(axis=0)
        kept = X[:, np.argsort(strength)[-3:]]
        z = (kept - kept[rows["fit"]].mean(axis=0)) / kept[rows["scale"]].std(axis=0)
        z_fit, y_fit = z[rows["fit"]], y[rows["fit"]]
        effects = np.linalg.solve(z_fit.T @ z_fit + 10 * np.eye(3), z_fit.T @ y_fit)
        predictions[folds == fold] = y_fit.mean() + z[folds == fold] @ effects
    return predictions


def draw_expression(draws: Draws) -> Given:
    X = draws.integers(200, 1200, 24 * 20).reshape(24, 20)
    y = X[:, 0] // 3 + draws.integers(0, 600, 24)
    return {"X": X / 100, "y": y / 100, "folds": dealt(draws, 24, 3)}


pipeline = Code(
    id="leak-free-pipeline",
    title="Write a leak-free pipeline",
    prompt="`X` holds gene expression levels, `y` a trait, and `folds` each individual's fold. "
    "Return a held-out prediction for every individual, in their original order. Use these steps "
    "from scikit-learn: `StandardScaler()`, then `SelectKBest(f_regression, k=3)`, then "
    "`Ridge(alpha=10)`.",
    draw=draw_expression,
    solve=predict_held_out,
    quick=partial(leaky, steps=set()),
    mistakes=[
        Mistake(
            "selection-leak",
            "The genes were selected on everyone, so held-out outcomes helped to choose them.",
            partial(leaky, steps={"select"}),
        ),
        Mistake(
            "scaling-leak",
            "The scaler was fitted on everyone. It learns from data, so refit it in the loop.",
            partial(leaky, steps={"scale"}),
        ),
        Mistake(
            "scaling-and-selection-leak",
            "Only the ridge model is refitted. Scaling and selection saw the held-out fold.",
            partial(leaky, steps={"scale", "select"}),
        ),
        Mistake(
            "trained-on-all",
            "The whole pipeline was fitted on everyone, so nobody was held out.",
            partial(leaky, steps={"scale", "select", "fit"}),
        ),
    ],
    hints=[
        "The steps are in `sklearn.preprocessing`, `sklearn.feature_selection` and "
        "`sklearn.linear_model`.",
        "`make_pipeline`, from `sklearn.pipeline`, joins them so that one `fit` trains all three.",
        "For each fold, fit on `X[~held_out]` and fill in `predictions[held_out]`.",
    ],
    explain="All three steps learn from data, so all three are fitted inside the loop, on the "
    "training set alone.",
)


def draw_search(draws: Draws) -> Given:
    return {
        "n_repeats": draws.integer(2, 10),
        "n_folds": draws.pick([4, 5, 10]),
        "inner_folds": draws.integer(3, 5),
        "candidates": draws.integer(4, 12),
    }


def search_fits(g: Given) -> int:
    return int(g["inner_folds"] * g["candidates"])


nested_fits = Number(
    id="nested-fits",
    title="The cost of nested tuning",
    prompt="In each outer training set, an inner cross-validation tries every candidate penalty. "
    "The best one is then refitted on that whole training set. How many fits are there in all?",
    draw=draw_search,
    show=lambda g: (
        f"There are {g['n_repeats']} repeats, {g['n_folds']} outer folds, "
        f"{g['inner_folds']} inner folds and {g['candidates']} candidate penalties."
    ),
    solve=lambda g: g["n_repeats"] * g["n_folds"] * (search_fits(g) + 1),
    decimals=0,
    mistakes=[
        Mistake(
            "refit-forgotten",
            "You counted the searches, but not the refit that follows each of them.",
            lambda g: g["n_repeats"] * g["n_folds"] * search_fits(g),
        ),
        Mistake(
            "tuned-once",
            "You counted one search for the whole analysis. It would see held-out individuals.",
            lambda g: search_fits(g) + g["n_repeats"] * g["n_folds"],
        ),
        Mistake(
            "one-repeat",
            "That covers one repeat. Each new partition needs new searches.",
            lambda g: g["n_folds"] * (search_fits(g) + 1),
        ),
        Mistake(
            "outer-only",
            "Those are the outer fits alone, without the inner searches.",
            lambda g: g["n_repeats"] * g["n_folds"],
        ),
    ],
    hints=["Count the fits in one outer training set first.", "How many such sets are there?"],
    explain=lambda g: (
        f"One outer training set needs {g['inner_folds']} × {g['candidates']} + 1 = "
        f"{search_fits(g) + 1} fits, and there are {g['n_repeats']} × {g['n_folds']} = "
        f"{g['n_repeats'] * g['n_folds']} such sets. That makes "
        f"{g['n_repeats'] * g['n_folds'] * (search_fits(g) + 1)} fits in all."
    ),
)

tuned_score = by_case(
    [
        Case(
            "needless-nesting",
            "Search for the penalty within each training set, and report the outer score.",
            "That scores a procedure which includes tuning. Is such a score what you lack?",
            [
                "You want to know how well ridge predicts when its penalty is tuned on your data.",
                "You will tune the penalty on your data, and a reviewer asks for a fair estimate "
                "of the error of that whole procedure.",
            ],
            "Tuning is part of fitting. Nested cross-validation keeps it inside each outer "
            "training set, so the outer folds test the whole procedure.",
        ),
        Case(
            "no-search",
            "Cross-validate with one penalty and no search, and report that score.",
            "That scores a penalty which was settled without your data. Is that the case here?",
            [
                "You want to know how well ridge predicts with the penalty that a study of other "
                "animals recommends. You will keep that penalty, whatever the result.",
                "Your protocol fixed the penalty before any data were collected. You want to know "
                "how well that model predicts.",
            ],
            "The penalty owes nothing to your data, so there is no tuning to keep inside the "
            "training sets. A nested run would score a procedure that you will not use.",
        ),
        Case(
            "final-fit",
            "Search once on all the data, fit with the winner, and report no new score.",
            "That gives you a model, but no estimate of how well it predicts.",
            [
                "You have reported a nested estimate for ridge with a tuned penalty. Now a "
                "breeder wants the model itself, to predict next year's lines.",
                "Your nested cross-validation is finished, and its folds chose different "
                "penalties. Now you need one model to put to use.",
            ],
            "The nested run has scored the procedure already. To get the model, apply that same "
            "procedure once to all the data.",
        ),
        Case(
            "best-outer-score",
            "Cross-validate every penalty on all the data, and report the winner's score.",
            "The held-out folds would both choose the penalty and judge it, however many repeats.",
        ),
    ],
    "Individuals who help to choose a penalty cannot also give a fair test of it.",
    id="tuned-score",
    version=2,
    title="Which analysis to run",
    prompt="Ridge regression has a penalty to set. Which analysis meets this need?",
    hints=["Do you need a score or a model? Do your own data have a say in the penalty?"],
)

different_penalties = Prose(
    id="different-penalties",
    title="A different penalty in every fold",
    prompt="In your nested cross-validation, the inner searches choose different penalties in "
    "different folds. A colleague suggests fixing the most frequent one and running the repeats "
    "again, for a cleaner estimate. What do you say?",
    hints=["Whose outcomes went into finding the most frequent penalty?"],
    explain="The changing penalty is no fault, because we are evaluating a procedure that includes "
    "tuning. The most frequent penalty was found with every individual's outcome, so a run that "
    "fixes it is no longer fully held out. I would report the nested result, and tune once more on "
    "all the data to build the final model.",
    checklist=[
        "Nested cross-validation evaluates the procedure, not one penalty.",
        "A penalty chosen across the folds has seen the held-out individuals.",
    ],
)

TOPIC = Topic(
    name="07-leakage",
    title="Leakage and nested tuning",
    introduction="Every step that learns from data must be fitted inside the training set. "
    "Repeats cannot mend a step that is not.",
    questions=[
        find_leak,
        repeats_and_leaks,
        pipeline,
        tuned_score,
        nested_fits,
        different_penalties,
        *retired.LEAKAGE,
    ],
)
