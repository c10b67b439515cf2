"""Refereeing a methods paragraph. Each claim has a sound form and one that goes too far."""

from collections.abc import Callable
from dataclasses import replace

from ..questions.draws import Draws
from ..questions.kinds import Given
from ..questions.referee import Referee, Sentence

Claim = tuple[Sentence, Sentence]  # the sound form, and the overclaim


def draw_study(draws: Draws) -> Given:
    """A study's numbers, and which of its five claims go too far."""
    mean, sd = draws.integer(35, 55), draws.integer(12, 24)
    return {
        "n": 10 * draws.integer(25, 60),
        "repeats": draws.pick([20, 25, 30]),
        "mean": mean / 100,
        "sd": sd / 1000,
        "low": (mean - sd // 5) / 100,
        "high": (mean + sd // 5) / 100,
        "too_far": sorted(draws.shuffled(range(5))[: draws.integer(1, 3)]),
    }


def paragraph(*claims: Claim) -> Callable[[Given], list[Sentence]]:
    def sentences(g: Given) -> list[Sentence]:
        se = g["sd"] / g["repeats"] ** 0.5
        numbers = g | {"fits": 5 * g["repeats"], "se": se, "margin": 2 * se}
        chosen = [
            replace(bold, overclaims=True) if i in g["too_far"] else sound
            for i, (sound, bold) in enumerate(claims)
        ]
        return [replace(s, text=s.text.format(**numbers)) for s in chosen]

    return sentences


spread = Referee(
    id="referee-spread",
    title="Referee a report of the spread",
    prompt="You are refereeing a paper on wheat yield. Its authors ran repeated five-fold "
    "cross-validation on one panel of lines, and nothing else. Here is their paragraph.",
    draw=draw_study,
    sentences=paragraph(
        (
            Sentence(
                "doubted-fits",
                "We drew {repeats} partitions of the {n} lines, which gave {fits} model fits.",
                "It counts fits, and does not call them independent.",
            ),
            Sentence(
                "folds-as-studies",
                "We drew {repeats} partitions of the {n} lines, which gave {fits} independent "
                "tests.",
                "The folds share their lines, so they are not independent.",
            ),
        ),
        (
            Sentence(
                "doubted-sd",
                "The mean correlation was {mean:.2f}, with an SD of {sd:.3f} between repeats.",
                "It names the spread for what it is.",
            ),
            Sentence(
                "standard-error",
                "The population correlation was {mean:.2f}, with a standard error of {se:.3f}.",
                "SD/√R shrinks with every repeat, although no new line is seen.",
            ),
        ),
        (
            Sentence(
                "doubted-range",
                "Every partition that we drew gave between {low:.2f} and {high:.2f}.",
                "It describes these partitions, and promises nothing beyond them.",
            ),
            Sentence(
                "range-as-interval",
                "Another panel from this programme should give {low:.2f} to {high:.2f}.",
                "The range is over partitions of one panel. No other panel was observed.",
            ),
        ),
        (
            Sentence(
                "doubted-stability",
                "The small spread shows that this panel's result is not due to a lucky split.",
                "That is just what repeats can show.",
            ),
            Sentence(
                "narrow-is-unbiased",
                "The small spread suggests that the estimate for this panel is free of bias.",
                "A bias that every repeat shares leaves the spread narrow.",
            ),
        ),
        (
            Sentence(
                "doubted-more-repeats",
                "More repeats would pin down the mean over partitions more precisely.",
                "They would, for this dataset and design, and it claims no more.",
            ),
            Sentence(
                "repeats-as-data",
                "More repeats would help to make up for the modest size of the panel.",
                "Repeats reuse the same lines. Only more lines make a panel larger.",
            ),
        ),
    ),
    hints=["For each sentence, ask whether it needs any line that the authors never had."],
    explain="Repeats show how the estimate depends on the split, for this dataset and design.",
)

comparison = Referee(
    id="referee-comparison",
    title="Referee a comparison",
    prompt="In this paper, two models were compared on the same partitions of one herd of cattle. "
    "The forest had one seed, fixed in advance. The numbers are right, but are the claims?",
    draw=draw_study,
    sentences=paragraph(
        (
            Sentence(
                "doubted-pairing",
                "GBLUP and a forest shared {repeats} partitions of {n} cows, so neither had "
                "easier splits.",
                "That is what sharing the partitions achieves.",
            ),
            Sentence(
                "pairing-removes-sampling",
                "GBLUP and a forest shared {repeats} partitions of {n} cows, so their difference "
                "has no sampling error.",
                "Sharing evens out the splits. The difference still depends on which cows were "
                "sampled.",
            ),
        ),
        (
            Sentence(
                "doubted-seed",
                "The forest's seed was fixed, so its spread reflects the partitions alone.",
                "With the data and the seed fixed, only the partitions change.",
            ),
            Sentence(
                "fixed-seed-is-neutral",
                "The forest's seed was fixed, so its score does not depend on the seed.",
                "Fixing the seed hides its effect. Another seed could give another mean.",
            ),
        ),
        (
            Sentence(
                "doubted-wins",
                "GBLUP won all {repeats} repeats, so its lead here is not due to one split.",
                "Winning on every split of this herd shows just that.",
            ),
            Sentence(
                "sign-test",
                "GBLUP won all {repeats} repeats, so its lead is significant (sign test, "
                "p < 0.001).",
                "A sign test needs independent trials, and the repeats share every cow.",
            ),
        ),
        (
            Sentence(
                "doubted-difference",
                "Its correlation was higher by 0.06 on average, with an SD of {sd:.3f} over the "
                "paired repeats.",
                "It describes the paired differences, and calls their SD an SD.",
            ),
            Sentence(
                "interval-from-repeats",
                "Its correlation was higher by 0.06, with a 95% margin of error of {margin:.3f} "
                "for the breed.",
                "A margin from the repeats covers only the choice of splits in this herd.",
            ),
        ),
        (
            Sentence(
                "doubted-choice",
                "We therefore chose GBLUP for this herd, and will test it on next year's calves.",
                "A choice may rest on this evidence, and the test on new animals is left open.",
            ),
            Sentence(
                "general-ranking",
                "We conclude that GBLUP predicts this trait better than forests do in cattle.",
                "One herd and one forest cannot rank the methods for all cattle.",
            ),
        ),
    ),
    hints=["How many herds, and how many forests' seeds, did the authors see?"],
    explain="Paired repeats show whether a lead depends on the split. They remain one dataset.",
)

design = Referee(
    id="referee-design",
    title="Referee a design",
    prompt="These authors studied families of pigs on one farm. They ran repeated five-fold "
    "cross-validation with random folds, and refitted every step in each training set. The "
    "library's checks found nothing. They have no other data.",
    draw=draw_study,
    sentences=paragraph(
        (
            Sentence(
                "doubted-random-folds",
                "We dealt the {n} pigs into folds at random, as we aim to predict their "
                "littermates.",
                "For more members of known families, splitting the families is no leak.",
            ),
            Sentence(
                "random-for-new-families",
                "We dealt the {n} pigs into folds at random, which mimics predicting unrelated "
                "pigs.",
                "Random folds leave a pig's relatives in training. Unrelated pigs would have none.",
            ),
        ),
        (
            Sentence(
                "doubted-selection",
                "Markers were chosen in each training set, so no held-out outcome guided the "
                "choice.",
                "Selection within the training sets never sees the held-out outcomes.",
            ),
            Sentence(
                "selected-are-causal",
                "Markers were chosen in each training set, so those chosen most often are causal.",
                "The training sets overlap, so a chance association recurs in most of them.",
            ),
        ),
        (
            Sentence(
                "doubted-checks",
                "Automatic checks of all {repeats} partitions flagged no fault in the folds.",
                "It says what was checked and what was found, and no more.",
            ),
            Sentence(
                "checks-as-proof",
                "Automatic checks of all {repeats} partitions ruled out any kind of leakage.",
                "No check of the folds can see what was done to the data beforehand.",
            ),
        ),
        (
            Sentence(
                "doubted-mean",
                "The mean correlation was {mean:.2f}, for models trained on four fifths of the "
                "pigs.",
                "In five-fold cross-validation, that is what each model is trained on.",
            ),
            Sentence(
                "score-of-final-model",
                "The final model, trained on all the pigs, has a correlation of {mean:.2f} in "
                "unseen animals.",
                "That model was never tested. The mean describes other fits, on fewer pigs.",
            ),
        ),
        (
            Sentence(
                "doubted-narrow",
                "The SD of only {sd:.3f} between repeats shows that the split mattered little "
                "here.",
                "It keeps the claim to the split, and to these data.",
            ),
            Sentence(
                "narrow-transfers",
                "The SD of only {sd:.3f} between repeats shows that the model is robust across "
                "farms.",
                "Every repeat had the same farm, so their agreement says nothing of another.",
            ),
        ),
    ),
    hints=["A bold sentence can be sound. Ask what was observed that could support it."],
    explain="A design supports claims about the task that it copies, on the data that it had.",
)

QUESTIONS = [spread, comparison, design]
