"""Refereeing a paragraph.

Four of each paper's six sentences read the same for everyone, and are sound or not according to
what the authors did. So the key cannot be learned by heart.
"""

from dataclasses import dataclass
from typing import Any

from ..questions.draws import Draws
from ..questions.kinds import Given
from ..questions.markup import paragraphs
from ..questions.referee import Referee, Sentence


@dataclass(frozen=True)
class Form:
    """A sentence, the reason for its verdict, and any step of the study that decides it."""

    text: str
    why: str
    step: str = ""


@dataclass(frozen=True)
class Claim:
    name: str
    sound: Form
    too_far: Form


def depends(name: str, text: str, sound: tuple[str, str], too_far: tuple[str, str]) -> Claim:
    """One sentence, with the step that supports it and one that does not, each with its reason."""
    return Claim(name, *(Form(text, why, step) for step, why in (sound, too_far)))


def draw_study(draws: Draws) -> Given:
    """A study's numbers, and which of its six claims go too far."""
    mean, sd = draws.integer(35, 55), draws.integer(12, 24)
    marks = draws.integer(1, 2**6 - 2)  # any set but none and all, one binary digit for each claim
    return {
        "n": 10 * draws.integer(25, 60),
        "repeats": draws.pick([20, 25, 30]),
        "mean": mean / 100,
        "sd": sd / 1000,
        "low": (mean - sd // 5) / 100,
        "high": (mean + sd // 5) / 100,
        "too_far": [digit == "1" for digit in f"{marks:06b}"],
    }


def filled(text: str, g: Given) -> str:
    se = g["sd"] / g["repeats"] ** 0.5
    return text.format(**g, se=se, margin=2 * se)


def paper(study: str, claims: list[Claim], **fields: Any) -> Referee:
    def forms(g: Given) -> list[Form]:
        return [c.too_far if far else c.sound for c, far in zip(claims, g["too_far"], strict=True)]

    def show(g: Given) -> str:
        steps = "\n".join(f"- {form.step}" for form in forms(g) if form.step)
        return filled(paragraphs(f"**What they did.** {study}", steps, "**What they wrote.**"), g)

    def sentences(g: Given) -> list[Sentence]:
        return [
            Sentence(c.name if far else f"doubted-{c.name}", filled(form.text, g), form.why, far)
            for c, form, far in zip(claims, forms(g), g["too_far"], strict=True)
        ]

    return Referee(draw=draw_study, show=show, sentences=sentences, **fields)


spread = paper(
    "They predicted yield with a random forest, in {repeats} repeats of five-fold "
    "cross-validation on {n} lines drawn at random from a large breeding programme.",
    [
        Claim(
            "standard-error",
            Form(
                "The mean correlation was {mean:.2f}, with an SD of {sd:.3f} between repeats.",
                "It names the spread for what it is.",
            ),
            Form(
                "The correlation in the programme is about {mean:.2f}, with a standard error of "
                "{se:.3f} (the repeats' SD over √{repeats}).",
                "SD/√R shrinks with every repeat, although no new line is seen.",
            ),
        ),
        depends(
            "seeds-as-splits",
            "The close agreement of these repeats shows that our result for these lines is not due "
            "to a lucky split.",
            sound=(
                "Each repeat had new folds and the same seed for the forest.",
                "The split changed between repeats, and that is just what they can show.",
            ),
            too_far=(
                "Each repeat had the same folds and a new seed for the forest.",
                "Only one split was ever tried, so it may have been a lucky one.",
            ),
        ),
        depends(
            "selection-leak",
            "No line's yield helped to build the model that predicted it.",
            sound=(
                "In each training set they kept the markers most associated with yield, and "
                "fitted the forest.",
                "Both selection and fitting saw the training set alone.",
            ),
            too_far=(
                "They kept the markers most associated with yield in the {n} lines, and fitted "
                "the forest in each training set.",
                "Every line's yield helped to choose the markers, before it was held out.",
            ),
        ),
        Claim(
            "range-as-interval",
            Form(
                "Without exception, the {repeats} repeats gave between {low:.2f} and {high:.2f}.",
                "It describes these repeats, and promises nothing beyond them.",
            ),
            Form(
                "The repeats' range suggests that another sample from the programme would "
                "probably give {low:.2f} to {high:.2f}.",
                "Repeats do not show what a new sample would give, even from the same population.",
            ),
        ),
        depends(
            "reruns-as-samples",
            "The SD of our 12 means estimates how much the result varies between samples from the "
            "programme.",
            sound=(
                "They ran the whole analysis 11 more times, each time drawing {n} other lines "
                "from the programme.",
                "Each mean comes from another sample, so their SD estimates this, if roughly.",
            ),
            too_far=(
                "They ran the whole analysis 11 more times, each time drawing other random seeds "
                "for the {n} lines.",
                "All 12 means come from one sample, so their SD leaves out who was sampled.",
            ),
        ),
        depends(
            "same-year-as-new",
            "Our last test shows that the model has some predictive ability in another year.",
            sound=(
                "Last, they predicted 300 further lines, grown a year after all the others, and "
                "found r = 0.35.",
                "It was tested in another year, and the sentence claims no more than it found.",
            ),
            too_far=(
                "Last, they predicted 300 further lines, grown alongside all the others but "
                "locked away for a year, and found r = 0.35.",
                "Those lines were new, but they grew in the same year as the training lines.",
            ),
        ),
    ],
    id="referee-spread",
    version=2,
    title="Referee a report of the spread",
    prompt="You are refereeing a paper on wheat. Its numbers are right, and its authors did "
    "nothing but what is listed. Judge each sentence on its own.",
    hints=["For each sentence, find the step that it rests on. What changed there, and what not?"],
    explain="A spread shows the effect of what was varied, and of nothing else.",
)

comparison = paper(
    "They compared GBLUP with a random forest for milk yield, in {repeats} repeats of five-fold "
    "cross-validation on {n} cows of one herd. GBLUP was ahead in every repeat.",
    [
        depends(
            "unshared-partitions",
            "In no repeat did one model have an easier split than the other.",
            sound=(
                "The two models' scripts read their folds from the same saved table.",
                "Both models had the very same splits.",
            ),
            too_far=(
                "Each model's script drew its folds by the same rule, with a seed of its own.",
                "The models had different splits, and some splits are easier than others.",
            ),
        ),
        depends(
            "tuning-leak",
            "The forest was tuned without help from the cows on which it was scored.",
            sound=(
                "The forest's depth was the one that did best in an inner cross-validation of "
                "each training set.",
                "The held-out cows had no part in the inner search.",
            ),
            too_far=(
                "The forest's depth was the one that did best on average over all the repeats.",
                "The same held-out cows both chose the depth and scored it.",
            ),
        ),
        depends(
            "fixed-seed-is-neutral",
            "Our {repeats} repeats show that the ranking does not hinge on one forest seed.",
            sound=(
                "The forest had a new seed in every repeat, from a list made in advance.",
                "GBLUP was ahead under every one of many seeds.",
            ),
            too_far=(
                "The forest had the same seed in every repeat, chosen in advance.",
                "Fixing the seed hides its effect. Another seed could give another mean.",
            ),
        ),
        Claim(
            "interval-from-repeats",
            Form(
                "In all our repeats GBLUP's correlation was the higher, by 0.09 on average.",
                "It describes the repeats, and claims no more.",
            ),
            Form(
                "From the {repeats} repeats, we estimate GBLUP's lead in the breed at about 0.09, "
                "with a 95% margin of error of {margin:.3f}.",
                "A margin from the repeats leaves out which cows were sampled.",
            ),
        ),
        depends(
            "sign-test",
            "Twelve further wins are significant evidence that GBLUP leads in most herds of the "
            "breed (sign test, p < 0.001).",
            sound=(
                "Twelve colleagues then ran the comparison independently, each on another herd "
                "drawn at random from the breed. GBLUP won all 12.",
                "A sign test needs independent trials, and twelve random herds are that.",
            ),
            too_far=(
                "Twelve colleagues then ran the comparison independently, each on other "
                "partitions drawn at random from the herd. GBLUP won all 12.",
                "A sign test needs independent trials, and these share every cow.",
            ),
        ),
        Claim(
            "general-ranking",
            Form(
                "We therefore chose GBLUP for this herd, and will test it on next year's heifers.",
                "A choice may rest on this evidence, and the test on new animals is left open.",
            ),
            Form(
                "It follows that GBLUP is likely to beat forests for other traits and species too.",
                "One trait in one breed cannot rank the methods for others.",
            ),
        ),
    ],
    id="referee-comparison",
    version=2,
    title="Referee a comparison",
    prompt="You are refereeing a paper on cattle. Its numbers are right, and its authors did "
    "nothing but what is listed. Judge each sentence on its own.",
    hints=["How many herds, tables of folds and forests' seeds did the authors see?"],
    explain="A comparison supports claims about the splits, seeds and herds that it tried.",
)

design = paper(
    "They predicted the weight of {n} pigs from sex and markers, in {repeats} repeats of five-fold "
    "cross-validation. The pigs came from many litters on six farms, and boars were heavier than "
    "sows. Automatic checks of the folds found nothing.",
    [
        depends(
            "random-for-new-families",
            "Our folds imitate predicting litters of which the model has seen no member.",
            sound=(
                "For each repeat, they shuffled the litters and dealt them whole into folds.",
                "Whole litters were held out, so no held-out pig had a littermate in training.",
            ),
            too_far=(
                "For each repeat, they shuffled each litter and dealt its pigs across the folds.",
                "A held-out pig had littermates in training. A new litter would have none.",
            ),
        ),
        Claim(
            "checks-as-proof",
            Form(
                "All {repeats} partitions passed the automatic checks.",
                "It says what was checked and what was found, and no more.",
            ),
            Form(
                "The automatic checks appear to rule out leakage of any kind.",
                "No check of the folds can see what was done to the data beforehand.",
            ),
        ),
        depends(
            "ignored-baseline",
            "In these pigs, our mean correlation of {mean:.2f} is more than sex alone can earn.",
            sound=(
                "On the same folds, a model without the markers had a mean r of 0.15.",
                "That model knew only the sex, and it scored far less.",
            ),
            too_far=(
                "On the same folds, a model trained on shuffled weights had a mean r of 0.00.",
                "That is a comparison with chance. Sex alone might earn the whole score.",
            ),
        ),
        Claim(
            "repeats-as-data",
            Form(
                "More repeats would pin down the mean over partitions of these pigs more exactly.",
                "They would, for this dataset and design, and it claims no more.",
            ),
            Form(
                "More repeats would go some way to make up for the modest number of pigs.",
                "Repeats reuse the same pigs. Only more pigs make a sample larger.",
            ),
        ),
        depends(
            "known-farms-as-new",
            "Our second analysis tests the model on farms that supplied no training data.",
            sound=(
                "A second analysis had six folds, each made of one farm's pigs.",
                "Each farm was predicted from the other five.",
            ),
            too_far=(
                "A second analysis had six folds, each made of a sixth of every farm's pigs.",
                "Every farm was in every training set, so no farm was ever new.",
            ),
        ),
        depends(
            "score-of-final-model",
            "Our final model achieved a correlation of {low:.2f} in pigs that it had never seen.",
            sound=(
                "They fitted a final model to all {n} pigs. Its score, {low:.2f}, is from 200 "
                "pigs that were born later.",
                "That very model was tested on new pigs, and this is what it scored.",
            ),
            too_far=(
                "They fitted a final model to all {n} pigs. Its score, {low:.2f}, is from the "
                "worst of the repeats, to be safe.",
                "That model was never tested. The repeats scored other fits, on fewer pigs.",
            ),
        ),
    ],
    id="referee-design",
    version=2,
    title="Referee a design",
    prompt="You are refereeing a paper on pigs. Its numbers are right, and its authors did "
    "nothing but what is listed. Judge each sentence on its own.",
    hints=["A bold sentence can be sound, and a cautious one can overclaim. What was held out?"],
    explain="A design supports claims about the task that it copies, on the data that it had.",
)

QUESTIONS = [spread, comparison, design]
