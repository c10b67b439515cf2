"""The rubric of the capstone's paragraph, and three examples with their marks."""

from functools import cache

from ..questions.markup import paragraphs
from .mice_results import results

CRITERIA = {
    "Design": "States the task, and the folds that suit it, with the reason.",
    "Method": "Gives the number of mice, the model, the metric, and the folds and repeats.",
    "Spread": "Gives the mean and a spread, as dependence on the split for these mice.",
    "Comparison": "Gives both designs' means, and says why they differ.",
    "Later year": "Gives the result for 2004 as one test, on other mice of the same colony.",
}
RUBRIC = paragraphs(
    "\n".join(f"- **{name}.** {text}" for name, text in CRITERIA.items()),
    "Each earns 2 marks if it is all there, 1 if part is, and 0 if it is absent or makes a false "
    "claim. Calling the spread a standard error or a confidence interval is a false claim.",
)

WEAK = (
    "We predicted weight from markers by cross-validation. Random folds worked best, so we used "
    "those. The accuracy was {random:.2f} ± {random_se:.3f} (standard error), so the model will "
    "reach {random:.2f} in other mice. The mice of 2004 gave {later:.2f}, which proves it."
)
MIDDLING = (
    "We predicted the weight of 300 male mice by ridge regression, with 10 repeats of five-fold "
    "cross-validation. Families were kept together. The mean correlation was {family:.2f} (SD "
    "{sd:.3f}). Random folds gave {random:.2f}. The males of 2004 gave {later:.2f}."
)
STRONG = (
    "Our aim was to predict the weight of males from new families, so we kept each family in one "
    "fold. We evaluated ridge regression (penalty 1000, fixed in advance) on 300 males of 2003 "
    "and 2,070 markers, in 10 repeats of five-fold cross-validation. Each repeat's estimate was "
    "the correlation within folds, weighted by their sizes. The mean was {family:.2f} (range "
    "{low:.2f} to {high:.2f}, SD {sd:.3f}). This spread shows how the estimate depends on the "
    "split for these mice, and is not uncertainty about a new population. Random folds gave "
    "{random:.2f}, but they leave brothers and cage mates in training, which new families would "
    "lack. Fitted to all 300 mice, the model reached {later:.2f} in males of other families, "
    "weighed in 2004. That is one test in the same colony, with sampling error of its own, and "
    "the repeats were no forecast of it. We have not tested another colony."
)

# For each example, its marks in the order of CRITERIA, and the reason for them.
EXAMPLES = {
    "weak": (
        WEAK,
        [0, 0, 0, 0, 0],
        "It picks the design by its score, gives no sizes and no model, turns the spread into a "
        "standard error, omits one design, and takes one test for proof.",
    ),
    "middling": (
        MIDDLING,
        [1, 2, 1, 1, 1],
        "Nothing in it is false. But it never says what the task is, what the SD means, why the "
        "designs differ, or how far the later test reaches.",
    ),
    "strong": (STRONG, [2, 2, 2, 2, 2], "Each number comes with what it does and does not show."),
}


@cache
def numbers() -> dict[str, float]:
    """The results on one more share of the mice, so that the examples give no answer away."""
    found = results(-1)
    random, family = found.random.estimates, found.family.estimates
    return {
        "random": random.mean(),
        "random_se": random.std(ddof=1) / len(random) ** 0.5,
        "family": family.mean(),
        "sd": family.std(ddof=1),
        "low": family.min(),
        "high": family.max(),
        "later": found.later,
    }


def strong() -> str:
    return STRONG.format(**numbers())


@cache
def marked_examples() -> str:
    parts = [
        "These examples were written for the kit, and are not students' work. They describe "
        "another 300 mice than yours, and the task of predicting new families."
    ]
    for name, (text, marks, reason) in EXAMPLES.items():
        each = ", ".join(f"{c.lower()} {mark}" for c, mark in zip(CRITERIA, marks, strict=True))
        heading = f"**A {name} paragraph: {sum(marks)} of {2 * len(marks)}** ({each}). {reason}"
        parts += [heading, f"> {text.format(**numbers())}"]
    return paragraphs(*parts)
