"""What the markers add: baselines, prediction within families, and accuracy."""

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import Choice, Given, Mistake, Number, Option
from ..questions.markup import table
from ..questions.topics import Topic
from .common import listed


def draw_litters(draws: Draws) -> Given:
    """Each family has two mice in one fold, so that leaving out just one of them is a mistake."""
    folds = [draws.shuffled([twice, 1, 2, 3]) for twice in draws.shuffled([1, 2, 3])[:2]]
    fold, family = np.ravel(folds), np.repeat(["P", "Q"], 4)
    weights = [draws.integers(centre - 4, centre + 4, 4) for centre in draws.shuffled([22, 27])]
    paired = [i for i in range(8) if ((family == family[i]) & (fold == fold[i])).sum() == 2]
    return {"family": family, "fold": fold, "weight": np.ravel(weights), "row": draws.pick(paired)}


def show_litters(g: Given) -> str:
    names = [f"{family}{i % 4 + 1}" for i, family in enumerate(g["family"])]
    mice = table(["Mouse", "Fold", "Weight (g)"], zip(names, g["fold"], g["weight"], strict=True))
    return f"{mice}\n\nMice with the same letter are brothers. Predict {names[g['row']]}."


def in_family(g: Given) -> np.ndarray:
    return np.asarray(g["family"] == g["family"][g["row"]])


def in_training(g: Given) -> np.ndarray:
    return np.asarray(g["fold"] != g["fold"][g["row"]])


def training_brothers(g: Given) -> np.ndarray:
    return np.asarray(g["weight"][in_family(g) & in_training(g)])


family_mean = Number(
    id="family-baseline",
    title="A prediction without markers",
    prompt="A baseline predicts each mouse by his family's mean weight, and is cross-validated on "
    "the same folds as the model. What does it predict for the mouse named below, in grams?",
    draw=draw_litters,
    show=show_litters,
    solve=lambda g: training_brothers(g).mean(),
    decimals=1,
    mistakes=[
        Mistake(
            "own-weight",
            "That mean includes the mouse's own weight, so the baseline has seen the answer.",
            lambda g: g["weight"][in_family(g)].mean(),
        ),
        Mistake(
            "same-fold",
            "One of those brothers is held out with him. The model cannot use that weight, so "
            "the baseline may not either.",
            lambda g: g["weight"][in_family(g) & (np.arange(8) != g["row"])].mean(),
        ),
        Mistake(
            "family-ignored",
            "That is the mean of the whole training set. It is used only for a mouse who has no "
            "brother there.",
            lambda g: g["weight"][in_training(g)].mean(),
        ),
    ],
    hints=["Cross out every mouse in his fold.", "Average the brothers who are left."],
    explain=lambda g: (
        f"All of fold {g['fold'][g['row']]} is held out. His brothers in the other folds weigh "
        f"{listed(training_brothers(g), 0, ' and ')} g, with a mean of "
        f"{training_brothers(g).mean():.1f}. A baseline follows the same rules as the model."
    ),
)


def draw_scores(draws: Draws) -> Given:
    beats, ranks = draws.pick([True, False]), draws.pick([True, False])
    model, lead = draws.integer(42, 55), draws.integer(6, 11)
    return {
        "beats": beats,
        "ranks": ranks,
        "model": model / 100,
        "baseline": (model - lead if beats else model + lead) / 100,
        "within": (draws.integer(18, 28) if ranks else draws.integer(-1, 1)) / 100,
        "new": draws.integer(15, 30) / 100,
    }


def show_scores(g: Given) -> str:
    rows = [
        ["GBLUP, random folds", g["model"]],
        ["GBLUP, family-wise folds", g["new"]],
        ["GBLUP, random folds, scored within families", g["within"]],
        ["Family mean, random folds", g["baseline"]],
    ]
    return table(["Evaluation", "Mean r"], [[name, f"{r:.2f}"] for name, r in rows])


def two_verdicts(
    texts: dict[tuple[bool, bool], str], truth: tuple[bool, bool], advice: dict[str, str]
) -> list[str | Option]:
    """An option for each pair of answers. A wrong one gets advice on each half that it misreads."""
    options: list[str | Option] = []
    for said, text in texts.items():
        slips = [name for name, a, b in zip(advice, said, truth, strict=True) if a != b]
        message = " ".join(advice[name] for name in slips)
        options.append(Option("misread-" + "-and-".join(slips), text, message) if slips else text)
    return options


VERDICTS = {
    (True, True): "They beat the family mean, and rank siblings better than by chance.",
    (True, False): "They beat the family mean, and rank siblings about as chance would.",
    (False, True): "They trail the family mean, and rank siblings better than by chance.",
    (False, False): "They trail the family mean, and rank siblings about as chance would.",
}
ADVICE = {
    "baseline": "Compare the model and the baseline on the same kind of folds.",
    "within": "Only one row takes the differences between families away.",
}

markers_add = Choice(
    id="markers-or-family",
    title="Markers against the family mean",
    prompt="A breeder will predict new members of the families in her trial. What do these "
    "results say about the markers, in her data?",
    draw=draw_scores,
    show=show_scores,
    options=lambda g: two_verdicts(VERDICTS, (g["beats"], g["ranks"]), ADVICE),
    hints=[
        "Which design imitates new members of known families?",
        "The family mean gives all siblings the same prediction. Which row asks for more?",
    ],
    explain=lambda g: (
        f"Her task calls for random folds. There GBLUP scores {g['model']:.2f}, and the family "
        f"mean {g['baseline']:.2f}. Within families GBLUP scores {g['within']:.2f}, where chance "
        "is 0. These are separate questions: a model can win either one and lose the other."
    ),
)

accuracy = Number(
    id="ability-to-accuracy",
    title="From predictive ability to accuracy",
    prompt="Suppose that held-out animals share no environment with the training animals. "
    "Estimate the accuracy in the breeder's sense: the correlation between the predictions and "
    "the true breeding values.",
    draw=lambda draws: {"r": draws.decimal(0.20, 0.38), "h2": draws.decimal(0.25, 0.60)},
    show=lambda g: (
        f"The predictive ability is {g['r']:.2f}, and the heritability is {g['h2']:.2f}."
    ),
    solve=lambda g: g["r"] / g["h2"] ** 0.5,
    steps=[lambda g: np.array([g["r"], g["h2"] ** 0.5]), lambda pair: pair[0] / pair[1]],
    decimals=2,
    mistakes=[
        Mistake(
            "no-root",
            "The heritability is a share of variance. A correlation needs its square root.",
            lambda g: g["r"] / g["h2"],
        ),
        Mistake(
            "multiplied",
            "Noise in the trait hides some of the model's skill, so the accuracy is the larger.",
            lambda g: g["r"] * g["h2"] ** 0.5,
        ),
        Mistake(
            "reliability",
            "That is the accuracy squared, which breeders call the reliability.",
            lambda g: g["r"] ** 2 / g["h2"],
        ),
    ],
    hints=[
        "Even the true breeding values would correlate with the trait only by the square root "
        "of the heritability.",
        "What share of that ceiling does the model reach?",
    ],
    explain=lambda g: (
        f"The ceiling is √{g['h2']:.2f} = {g['h2'] ** 0.5:.4f}. Dividing {g['r']:.2f} by it gives "
        f"{g['r'] / g['h2'] ** 0.5:.2f}. That leans on an estimated heritability, so report the "
        "predictive ability too."
    ),
)

TOPIC = Topic(
    name="12-baselines",
    title="Markers and baselines",
    introduction="A score means little until you know what could be had without the markers, on "
    "the same folds.",
    questions=[family_mean, markers_add, accuracy],
)
