"""Version 1 of the paragraphs, whose sentences could be learned by heart.

Its key takes the sentence on the forest's fixed seed as sound, although such a spread holds some
of the forest's noise too. That is kept, because marks that were given must not change.
"""

from ...questions.draws import Draws
from ...questions.kinds import Given
from ...questions.referee import Referee, Sentence
from .common import REPLACED


def draw_study(draws: Draws) -> Given:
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


def paper(id: str, title: str, prompt: str, texts: dict[str, str]) -> Referee:
    """Each sound sentence in `texts` is followed by its overclaim."""

    def sentences(g: Given) -> list[Sentence]:
        se = g["sd"] / g["repeats"] ** 0.5
        numbers = g | {"fits": 5 * g["repeats"], "se": se, "margin": 2 * se}
        names = [list(texts)[2 * i + (i in g["too_far"])] for i in range(5)]
        shown = [texts[name].format(**numbers) for name in names]
        return [Sentence(names[i], shown[i], f"“{shown[i]}”", i in g["too_far"]) for i in range(5)]

    return Referee(
        id=id, title=title, prompt=prompt, draw=draw_study, sentences=sentences, explain=REPLACED
    )


QUESTIONS = [
    paper(
        "referee-spread",
        "Referee a report of the spread",
        "You are refereeing a paper on wheat yield. Its authors ran repeated five-fold "
        "cross-validation on one panel of lines, and nothing else. Here is their paragraph.",
        {
            "doubted-fits": "We drew {repeats} partitions of the {n} lines, which gave {fits} "
            "model fits.",
            "folds-as-studies": "We drew {repeats} partitions of the {n} lines, which gave {fits}"
            " independent tests.",
            "doubted-sd": "The mean correlation was {mean:.2f}, with an SD of {sd:.3f} between "
            "repeats.",
            "standard-error": "The population correlation was {mean:.2f}, with a standard error "
            "of {se:.3f}.",
            "doubted-range": "Every partition that we drew gave between {low:.2f} and {high:.2f}.",
            "range-as-interval": "Another panel from this programme should give {low:.2f} to "
            "{high:.2f}.",
            "doubted-stability": "The small spread shows that this panel's result is not due to a"
            " lucky split.",
            "narrow-is-unbiased": "The small spread suggests that the estimate for this panel is "
            "free of bias.",
            "doubted-more-repeats": "More repeats would pin down the mean over partitions more "
            "precisely.",
            "repeats-as-data": "More repeats would help to make up for the modest size of the "
            "panel.",
        },
    ),
    paper(
        "referee-comparison",
        "Referee a comparison",
        "In this paper, two models were compared on the same partitions of one herd of cattle. "
        "The forest had one seed, fixed in advance. The numbers are right, but are the claims?",
        {
            "doubted-pairing": "GBLUP and a forest shared {repeats} partitions of {n} cows, so "
            "neither had easier splits.",
            "pairing-removes-sampling": "GBLUP and a forest shared {repeats} partitions of {n} "
            "cows, so their difference has no sampling error.",
            "doubted-seed": "The forest's seed was fixed, so its spread reflects the partitions "
            "alone.",
            "fixed-seed-is-neutral": "The forest's seed was fixed, so its score does not depend "
            "on the seed.",
            "doubted-wins": "GBLUP won all {repeats} repeats, so its lead here is not due to one "
            "split.",
            "sign-test": "GBLUP won all {repeats} repeats, so its lead is significant (sign test,"
            " p < 0.001).",
            "doubted-difference": "Its correlation was higher by 0.06 on average, with an SD of "
            "{sd:.3f} over the paired repeats.",
            "interval-from-repeats": "Its correlation was higher by 0.06, with a 95% margin of "
            "error of {margin:.3f} for the breed.",
            "doubted-choice": "We therefore chose GBLUP for this herd, and will test it on next "
            "year's calves.",
            "general-ranking": "We conclude that GBLUP predicts this trait better than forests do"
            " in cattle.",
        },
    ),
    paper(
        "referee-design",
        "Referee a design",
        "These authors studied families of pigs on one farm. They ran repeated five-fold "
        "cross-validation with random folds, and refitted every step in each training set. The "
        "library's checks found nothing. They have no other data.",
        {
            "doubted-random-folds": "We dealt the {n} pigs into folds at random, as we aim to "
            "predict their littermates.",
            "random-for-new-families": "We dealt the {n} pigs into folds at random, which mimics "
            "predicting unrelated pigs.",
            "doubted-selection": "Markers were chosen in each training set, so no held-out "
            "outcome guided the choice.",
            "selected-are-causal": "Markers were chosen in each training set, so those chosen "
            "most often are causal.",
            "doubted-checks": "Automatic checks of all {repeats} partitions flagged no fault in "
            "the folds.",
            "checks-as-proof": "Automatic checks of all {repeats} partitions ruled out any kind "
            "of leakage.",
            "doubted-mean": "The mean correlation was {mean:.2f}, for models trained on four "
            "fifths of the pigs.",
            "score-of-final-model": "The final model, trained on all the pigs, has a correlation "
            "of {mean:.2f} in unseen animals.",
            "doubted-narrow": "The SD of only {sd:.3f} between repeats shows that the split "
            "mattered little here.",
            "narrow-transfers": "The SD of only {sd:.3f} between repeats shows that the model is "
            "robust across farms.",
        },
    ),
]
