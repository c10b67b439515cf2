"""The rubric of the capstone's paragraph, and three examples with their marks."""

from functools import cache

from ..questions.markup import paragraphs
from .mice_study import Study

CRITERIA = {
    "Design": "States the task, and the folds that suit it, with the reason.",
    "Method": "Gives the number of mice and families, the model, the metric, and the folds and "
    "repeats.",
    "Spread": "Gives the mean and a spread, as dependence on the split for these mice.",
    "Baseline": "Compares the markers with what the task allows without them: the family's mean "
    "for brothers, or chance for new families.",
    "Test": "Gives the task's test with its interval, and says how it relates to the repeats.",
    "Conclusion": "Says what the test shows about the lab's target, and names one limit of the "
    "study.",
}
RUBRIC = paragraphs(
    "\n".join(f"- **{name}.** {text}" for name, text in CRITERIA.items()),
    "Each earns 2 marks if it is all there, 1 if part is, and 0 if it is absent or makes a false "
    "claim. Calling the spread of the repeats a standard error, a confidence interval or a "
    "forecast for other mice is a false claim.",
)

EXAMPLE = Study(seed=-6, task="new", target=0.3)  # No student has a negative seed.
WEAK = (
    "We predicted weight from markers by cross-validation. Random folds worked best, so we used "
    "those. The accuracy was {random:.2f} ± {random_se:.3f} (standard error), so the model will "
    "reach {random:.2f} in other mice and meets our target. New families gave only {test:.2f}, so "
    "something must be wrong with those mice."
)
MIDDLING = (
    "We predicted the weight of {n} male mice from 85 families by ridge regression, with 10 "
    "repeats of five-fold cross-validation. Families were kept together. The mean correlation was "
    "{mean:.2f} (SD {sd:.3f}). A test on other families gave {test:.2f} (95% interval {lower:.2f} "
    "to {upper:.2f}). We cannot yet say whether the model reaches our target of {target:.2f}."
)
STRONG = (
    "Our aim was to predict the weight of males from new families, so we kept each family in one "
    "fold. We evaluated ridge regression (penalty 1000, fixed in advance) on {n} males from 85 "
    "families and 2,070 markers, in 10 repeats of five-fold cross-validation. The mean "
    "correlation was {mean:.2f} (range {low:.2f} to {high:.2f}, SD {sd:.3f}). This spread shows "
    "how the estimate depends on the split for these mice. It does not show what a new sample "
    "would give, even from the same colony. A new family has no weighed member, so without "
    "markers we would have only chance, at 0. Fitted to all {n} mice, the model reached "
    "{test:.2f} in 57 other families (95% interval {lower:.2f} to {upper:.2f}, from resampling "
    "families), which is above chance. The test lies outside the range of the repeats, but that "
    "range was no forecast of it, and the test's interval includes their mean. The interval also "
    "includes our target of {target:.2f}, so it would take more families to decide whether the "
    "model reaches it. All the mice came from one colony, and we have not tested another."
)

# For each example, its marks in the order of CRITERIA, and the reason for them.
EXAMPLES = {
    "weak": (
        WEAK,
        [0, 0, 0, 0, 0, 0],
        "It picks the design by its score, gives no sizes, model or baseline, turns the spread "
        "into a standard error and a forecast, and blames the test for disagreeing.",
    ),
    "middling": (
        MIDDLING,
        [1, 2, 1, 0, 1, 1],
        "Nothing in it is false. But it never says what the task is, what the SD means, what can "
        "be done without markers, how the test relates to the repeats, or what limits the study.",
    ),
    "strong": (STRONG, [2] * 6, "Each number comes with what it does and does not show."),
}


def example(name: str) -> str:
    random, own = EXAMPLE.other.estimates, EXAMPLE.estimates
    return EXAMPLES[name][0].format(
        n=EXAMPLE.found.n_mice,
        random=random.mean(),
        random_se=random.std(ddof=1) / len(random) ** 0.5,
        mean=own.mean(),
        sd=own.std(ddof=1),
        low=own.min(),
        high=own.max(),
        test=EXAMPLE.test.score,
        lower=EXAMPLE.test.interval[0],
        upper=EXAMPLE.test.interval[1],
        target=EXAMPLE.target,
    )


@cache
def marked_examples(*names: str) -> str:
    parts = [
        "These examples were written for the kit, and are not students' work. They describe "
        "another draw of the families, and the task of predicting new ones."
    ]
    for name in names:
        _, marks, reason = EXAMPLES[name]
        each = ", ".join(f"{c.lower()} {mark}" for c, mark in zip(CRITERIA, marks, strict=True))
        heading = f"**A {name} paragraph: {sum(marks)} of {2 * len(marks)}** ({each}). {reason}"
        parts += [heading, f"> {example(name)}"]
    return paragraphs(*parts)
