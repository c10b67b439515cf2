"""Each answer is worked out again from nothing but what the student is shown."""

import base64
import re
from collections import Counter
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage, special, stats
from support import ROOT

from repcv_exercises.bank import load_bank
from repcv_exercises.grading.gradebook import Gradebook, Student
from repcv_exercises.questions import pictures
from repcv_exercises.questions.markup import PNG, to_html
from repcv_lite.grading import Referee, Sentence, Workbook, picture

BANK = load_bank()
# These tests know each question's wording, so they name the ones that they can read.
PLOTS = ["plot-shape", "plot-two-designs", "plot-odd-repeat", "plot-pairs"]
REFEREED = ["referee-spread", "referee-comparison", "referee-design"]


def asked(id, count=200):
    """What each of many students sees, and the wording of their right option."""
    for i in range(count):
        variant = BANK[id].variant(f"s{i}", "judged")
        yield BANK[id].show(variant.given), variant.right.text


def from_alt_text(shown):
    alt = re.search(r"!\[A dot plot of (.*?) in \w+ 1 to \d+\. (.*)\]", shown)
    series = {
        name: values.split(", ") for name, values in re.findall(r"(\w+): (.*?\d)\.(?: |$)", alt[2])
    }
    return alt[1], {name: np.array(values, dtype=float) for name, values in series.items()}


def skill(shown):
    """For each series, its values with higher as better."""
    metric, series = from_alt_text(shown)
    return {name: {"MSE": -1, "Correlation r": 1}[metric] * v for name, v in series.items()}


def reports(shown):
    rows = [line.strip("| ").split(" | ") for line in shown.splitlines() if line.startswith("|")]
    return [{row[0]: row[column] for row in rows} for column in (1, 2)]


def says(pattern, text):
    return bool(re.search(pattern, text))


def test_the_tail():
    for shown, right in asked("plot-shape"):
        skew = stats.skew(skill(shown)["Estimates"])
        assert abs(skew) > 1
        assert right.startswith(f"A few scores are far {'better' if skew > 0 else 'worse'}")
        assert ("new sample" in right) != says("one file|one public panel", shown)


def test_the_two_clusters():
    for shown, right in asked("plot-two-designs"):
        values = skill(shown)["Estimates"]
        high = values > (values.min() + values.max()) / 2
        assert values[high].min() - values[~high].max() >= max(np.ptp(values[high]), 0.05)
        design, suited = ("family-wise", ~high) if "unrelated" in shown else ("random", high)
        suited = np.flatnonzero(suited) + 1
        assert len(suited) == np.ptp(suited) + 1
        assert f"{design} folds, and repeats {suited[0]} to {suited[-1]} " in right


def test_the_leaky_repeat():
    for shown, right in asked("plot-odd-repeat"):
        values = skill(shown)["Estimates"]
        *others, best = np.sort(values)
        assert best - others[-1] > 0.04
        assert right.startswith(f"The suspect is repeat {values.argmax() + 1}.")
        assert ("break the design" in right) == says("some families appear|not always", shown)


def test_the_paired_models():
    for shown, right in asked("plot-pairs"):
        (behind, low), (ahead, high) = sorted(skill(shown).items(), key=lambda s: s[1].mean())
        assert (high - low).min() > 0.01
        assert low.max() - high.min() > np.ptp(low) / 2  # The ranges do overlap widely.
        assert right.startswith(f"{ahead} is ahead") and behind not in right
        assert ("do not test" in right) == says("breed, once|copies of one", shown)


def test_the_baseline():
    has_higher_mean = Counter()
    for shown, right in asked("report-baseline"):
        means = [float(r["Mean"]) for r in reports(shown)]
        gains = np.subtract(means, [float(r["Baseline: sex alone"]) for r in reports(shown)])
        assert min(gains) < 0.05 and max(gains) > 0.15
        assert f"in report {gains.argmax() + 1}." in right
        assert ("no siblings" in right) == says("dealt whole|same fold as its siblings", shown)
        has_higher_mean[gains.argmax() == np.argmax(means)] += 1
    assert min(has_higher_mean[True], has_higher_mean[False]) > 70


def test_the_leak_before_the_split():
    verdicts = {(): "Neither", (1,): "Only report 1", (2,): "Only report 2", (1, 2): "Both"}
    for shown, right in asked("report-selection"):
        leaky = tuple(
            i
            for i, r in enumerate(reports(shown), 1)
            if "this study" in r["Markers ranked by"] and r["Columns of X"] != "20,000"
        )
        assert right.startswith(verdicts[leaky])


def test_the_ways_to_group_sites():
    numbers = {
        "three": 3,
        "four": 4,
        "five": 5,
        "six": 6,
        "eight": 8,
        "ten": 10,
        "sixteen": 16,
        "twenty": 20,
    }
    for shown, right in asked("leave-one-site-out", 60):
        sites, folds = (numbers[word] for word in re.findall(r"(\w+) (?:sites|folds)", shown))
        ways = special.stirling2(sites, folds, exact=True)
        fits = {"None": ways == 0, "Just": ways == 1, "A": 1 < ways < 20, "Thousands": ways > 2000}
        assert fits[re.match(r"\w+", right)[0]]


@pytest.mark.parametrize("id", PLOTS)
def test_the_picture_shows_the_values_in_its_alt_text(id, monkeypatch):
    labels, text = [], pictures._text
    monkeypatch.setattr(pictures, "_text", lambda label: labels.append(label) or text(label))
    seen = set()
    for shown, _ in asked(id, 40):
        png = base64.b64decode(PNG.search(shown)[0])
        seen.add(png)
        assert len(png) < 4000
        ink = np.array(Image.open(BytesIO(png))) >= 2
        ink[: pictures.TOP - 7], ink[pictures.BOTTOM + 7 :], ink[:, : pictures.LEFT] = 0, 0, 0
        ticks = [float(label) for label in labels if re.fullmatch(r"\d\.\d\d", label)]
        labels.clear()
        # A filled dot has a solid middle, and a hollow one has a hole.
        middles = [ndimage.binary_erosion(ink, iterations=3), ndimage.binary_fill_holes(ink) & ~ink]
        for values, middle in zip(from_alt_text(shown)[1].values(), middles, strict=False):
            blobs, count = ndimage.label(ndimage.binary_erosion(middle))
            centres = ndimage.center_of_mass(middle, blobs, range(1, count + 1))
            heights = [y for y, _ in sorted(centres, key=lambda centre: centre[1])]
            read = np.interp(heights, [pictures.TOP, pictures.BOTTOM], [ticks[-1], ticks[0]])
            assert read == pytest.approx(values, abs=0.003)
    assert len(seen) == 40


def test_a_picture_is_an_image_in_html_and_short_as_text():
    exercise = Workbook("s1")["plot-pairs"]
    for shown in (exercise, exercise.show()):
        assert PNG.findall(shown._repr_html_()) == PNG.findall(exercise.show())
        assert "A dot plot of" in repr(shown) and not PNG.search(repr(shown))


def test_alt_text_stays_text():
    html = to_html(picture(b"one", 'a [b] <d> "e"\n\n& \\') + picture(b"two", "f"))
    assert 'alt="a (b) &lt;d&gt; &quot;e&quot; &amp; /"' in html
    assert [base64.b64decode(png) for png in PNG.findall(html)] == [b"one", b"two"]


# Listed apart from the bank's own labels: words that overclaim in any study, and for each other
# claim, the words of a study that cannot support it.
TOO_FAR = "standard error|another sample|margin of error|other traits|any kind|make up for"
UNSUPPORTED = {
    "lucky split": "had the same folds",
    "helped to build": r"yield in the \d+ lines",
    "12 means": "other random seeds",
    "another year": "alongside",
    "easier split": "seed of its own",
    "was tuned": "over all the repeats",
    "one forest seed": "same seed in every repeat",
    "sign test": "other partitions",
    "imitate predicting litters": "across the folds",
    "sex alone": "shuffled weights",
    "second analysis": "sixth of every farm",
    "final model": "worst of the repeats",
}


def overclaims(sentence, study):
    unsupported = (claim in sentence and says(step, study) for claim, step in UNSUPPORTED.items())
    return says(TOO_FAR, sentence) or any(unsupported)


@pytest.mark.parametrize("id", REFEREED)
def test_the_key_follows_from_the_study(id):
    question = BANK[id]
    for i in range(200):
        variant = question.variant(f"s{i}", "judged")
        study = question.show(variant.given)
        right = [letter for letter, text in variant.options.items() if overclaims(text, study)]
        assert variant.right.answer == "".join(right)


@pytest.mark.parametrize("id", REFEREED)
def test_a_wrong_answer_gets_a_count_and_the_solution_has_the_reasons(id):
    question, variant = BANK[id], BANK[id].variant("s1", "judged")
    right, letters = set(variant.right.answer), list(variant.options)
    told = {}
    for marks in (set(marks) for n in range(1, 7) for marks in combinations(letters, n)):
        verdict = question.judge("".join(sorted(marks)), variant)
        assert verdict.correct == (marks == right)
        # The message depends on the count alone, so it cannot say which sentences were wrong.
        assert told.setdefault(len(marks ^ right), verdict.message) == verdict.message
    assert all(f"misjudged {n} of the 6" in told[n] for n in told if n)
    # Moodle and Canvas show these for each mark.
    assert len({known.verdict.message for known in variant.expected if known.text}) == 1
    for letter, sentence in zip(letters, question.sentences(variant.given), strict=True):
        said = "overclaims" if letter in right else "is sound"
        assert f"**{letter} {said}.** {sentence.message}" in question.solution(variant)


def test_marks_as_students_type_them():
    question = BANK["referee-spread"]
    variant = question.variant("s1", "c")
    for typed in ("AD", "d, a", "A and D.", "(a) & (d)", ["A", "d"], ("D", "A", "A"), "a d"):
        assert question.read(typed, variant) == "AD"
    for typed in ("none", "G", 1, [1, 4], [], "A-D", ",", "A is bad"):
        assert Workbook("s1")["referee-spread"].check(typed).mistake == "unreadable"


def test_the_table_of_mistakes_counts_each_wrong_mark():
    workbook, gradebook = Workbook("s1"), Gradebook(BANK, "self-study", ["referee-design"], ())
    exercise = workbook["referee-design"]
    exercise.check(set("ABCDEF") - set(exercise.model_answer()))
    gradebook.students["s1"] = Student("s1", work={"referee-design": exercise._work()})
    assert [(row.students, row.still_wrong) for row in gradebook.mistakes()] == [(1, 1)] * 6


def test_a_paragraph_needs_an_overclaim():
    question = Referee(id="q", title="", prompt="", explain="", sentences=[Sentence("a", "b", "c")])
    with pytest.raises(ValueError, match="overclaims=True"):
        question.variant("s1", "c")


def test_the_documented_paragraph():
    page = (ROOT / "book/teaching/grading.md").read_text(encoding="utf-8")
    namespace = {}
    exec(page.split("```python\n")[2].split("```")[0], namespace)
    question = namespace["abstract"]
    variant = question.variant("s1", "c")
    assert question.judge("B", variant).correct
    assert question.judge("AB", variant).mistake == "doubted-mean"
