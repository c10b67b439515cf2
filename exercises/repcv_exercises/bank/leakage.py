"""Leak-free pipelines and nested tuning."""

from functools import partial

import numpy as np

from ..questions.code_questions import Code
from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Mistake, Number, Option, Prose
from ..questions.topics import Topic
from .common import dealt

find_leak = Choice(
    id="find-the-leak",
    title="Find the leak",
    prompt="Each of these steps is done once, on the whole dataset, before the folds are drawn. "
    "Which one lets held-out individuals influence the model?",
    options=[
        "Keeping the 100 markers that correlate most strongly with the trait.",
        Option(
            "recoding",
            "Recoding the genotypes AA, AB and BB as 0, 1 and 2.",
            "That rule is fixed in advance. It learns nothing from anyone's data.",
        ),
        Option(
            "external-list",
            "Keeping the 100 markers reported by a study of other people.",
            "That list would be the same whoever was in your dataset.",
        ),
        Option(
            "fixed-transform",
            "Replacing each individual's trait value with its logarithm.",
            "Each value is transformed on its own, so nothing passes between individuals.",
        ),
    ],
    hints=["For each step, ask whether a held-out individual's data could change the rule."],
    explain="The correlations use everyone's trait values, so the markers are chosen partly "
    "because they fit the individuals who are later held out. Selection must be redone in each "
    "training set.",
)

repeats_and_leaks = Choice(
    id="repeats-and-leaks",
    title="Can repeats expose a leak?",
    prompt="A dataset has 50 patients and 5,000 features of pure noise. The 100 features that "
    "best separate cases from controls are chosen on all the data. A classifier is then "
    "cross-validated on them 100 times. What do you expect of the repeats' accuracies?",
    options=[
        "They are nearly all high, and agree well with each other.",
        Option(
            "noise-is-chance",
            "They are nearly all close to chance, as the features are noise.",
            "Among 5,000 noise features, some fit these 50 patients by luck, and those were kept.",
        ),
        Option(
            "leak-averages-out",
            "They are high in a few repeats, but average out to chance.",
            "The features were chosen before any partition, so no repeat escapes that choice.",
        ),
        Option(
            "leak-widens-spread",
            "They vary so widely that the leak is easy to notice.",
            "The selected features suit all the patients, whichever of them are held out.",
        ),
    ],
    hints=["Did the held-out patients help to choose the features? In which repeats?"],
    explain="Every repeat inherits the same leak. The result looks both good and stable, although "
    "the model would only guess for new patients. Repeating cannot correct leakage.",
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

tuned_score = Choice(
    id="tuned-score",
    title="Which score to report",
    prompt="You want to estimate how well ridge regression predicts when its penalty is tuned. "
    "Which score do you report?",
    options=[
        "The outer score, with the penalty chosen afresh within each of the training sets.",
        Option(
            "best-outer-score",
            "The outer score of the penalty that did best over all of the repeats.",
            "The held-out folds would both choose the penalty and judge it, however many repeats.",
        ),
        Option(
            "inner-score",
            "The winning penalty's inner score, averaged over the outer training sets.",
            "The winner was picked for that very score, so it tends to flatter.",
        ),
        Option(
            "tuned-on-first-repeat",
            "The outer score of the later repeats, with the penalty chosen in the first one.",
            "The first repeat used the same individuals that the later ones hold out.",
        ),
    ],
    hints=["Individuals who help to choose the penalty cannot also give a fair test of it."],
    explain="Tuning is part of fitting. Nested cross-validation keeps it inside each outer "
    "training set, so the outer folds test the whole procedure.",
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
    ],
)
