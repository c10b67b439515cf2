"""Each answer is worked out again from nothing but what the student is shown."""

import base64
import re
from collections import Counter
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage, stats
from support import ROOT

import repcv_lite as rcv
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
    alt = re.search(r"!\[A dot plot of (.*?) in repeats 1 to \d+\. (.*)\]", shown)
    series = {
        name: values.split(", ") for name, values in re.findall(r"(\w+): (.*?\d)\.(?: |$)", alt[2])
    }
    return alt[1], {name: np.array(values, dtype=float) for name, values in series.items()}


def skill(shown):
    """For each series, its values with higher as better."""
    metric, series = from_alt_text(shown)
    return {name: {"MSE": -1, "Correlation r": 1}[metric] * v for name, v in series.items()}


def reports(shown):
    return [
        dict(re.findall(r"(?m)^  (\S.*?)  +(\S.*)$", text))
        for text in re.findall(r"(?s)```\n(.*?)```", shown)
    ]


def test_the_tail():
    ways = Counter()
    for shown, right in asked("plot-shape"):
        skew = stats.skew(skill(shown)["Estimates"])
        assert abs(skew) > 1
        assert right.startswith(f"A few splits score far {'better' if skew > 0 else 'worse'}")
        ways[from_alt_text(shown)[0], skew > 0] += 1
    assert len(ways) == 4


def test_the_two_clusters():
    for shown, right in asked("plot-two-designs"):
        values = skill(shown)["Estimates"]
        high = values > (values.min() + values.max()) / 2
        assert values[high].min() - values[~high].max() >= max(np.ptp(values[high]), 0.05)
        suited = np.flatnonzero(~high if "new families" in shown else high) + 1
        assert len(suited) == np.ptp(suited) + 1
        assert right.startswith(f"Repeats {suited[0]} to {suited[-1]} alone")


def test_the_leaky_repeat():
    for shown, right in asked("plot-odd-repeat"):
        values = skill(shown)["Estimates"]
        *others, best = np.sort(values)
        assert best - others[-1] > np.ptp(others)
        assert right.startswith(f"Check the folds of repeat {values.argmax() + 1} ")


def test_the_paired_models():
    for shown, right in asked("plot-pairs"):
        (behind, low), (ahead, high) = sorted(skill(shown).items(), key=lambda s: s[1].mean())
        assert (high - low).min() > 0.01
        assert low.max() - high.min() > np.ptp(low) / 2  # The ranges do overlap widely.
        assert right.startswith(f"{ahead} is ahead") and behind not in right


def test_the_baseline():
    for shown, right in asked("report-baseline"):
        gains = [float(r["Mean"]) - float(r["Baseline"].split(",")[0]) for r in reports(shown)]
        assert min(gains) < 0.05 and max(gains) > 0.15
        assert f"more in report {np.argmax(gains) + 1} than" in right


def test_the_leak_behind_a_narrow_spread():
    for shown, right in asked("report-selection"):
        markers = re.search(r"has ([\d,]+) markers", shown)[1]
        [sound] = [i for i, r in enumerate(reports(shown)) if r["Columns of X"] == markers]
        spreads = [float(r["SD of repeats"]) for r in reports(shown)]
        assert spreads[sound] > 3 * spreads[1 - sound]
        assert right.startswith(f"Report {sound + 1},")


def test_the_excerpts_have_no_line_that_a_real_report_lacks():
    from sklearn.feature_selection import SelectKBest, f_regression
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    def words(text):
        return re.sub(r"-?\d[\d.,]*\d|\d", "0", " ".join(re.sub(r" at 0x\w+", "", text).split()))

    study = rcv.simulate_study()
    X, y, parts = study.X, study.y, rcv.partition(study.X)
    sex = np.arange(len(y)) % 2
    selecting = make_pipeline(SelectKBest(f_regression, k=50), Ridge())
    runs = [(Ridge(), X, y), (selecting, X, y), (rcv.GBLUP(fixed=[0]), np.c_[sex, X], y + 5 * sex)]
    real = words(" ".join(rcv.evaluate(*run, parts, metric="r").report() for run in runs))
    for id in ("report-baseline", "report-selection"):
        [(shown, _)] = asked(id, 1)
        rows = re.split(r"\n(?! {3})", "".join(re.findall(r"(?s)```\n(.*?)```", shown)))
        assert len(rows) >= 10
        assert [row for row in rows if words(row) not in real] == []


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


# What gives an overclaim away, listed apart from the bank's own labels.
TOO_FAR = (
    "independent|standard error|Another panel|free of bias|make up for|no sampling error|"
    "not depend on the seed|significant|for the breed|in cattle|unrelated|causal|ruled out|"
    "final model|across farms"
)


@pytest.mark.parametrize("id", REFEREED)
def test_every_wrong_mark_gets_its_own_feedback(id):
    answers = set()
    for i in range(200):
        exercise = Workbook(f"s{i}")[id]
        right = {letter for letter, text in exercise.options.items() if re.search(TOO_FAR, text)}
        assert exercise.check(right).correct
        answers.add(frozenset(right))
        every = (set(marks) for n in range(1, 6) for marks in combinations("ABCDE", n))
        for marks in every if i < 10 else []:
            feedback = exercise.check(", ".join(marks))
            told = re.findall(r"\*\*(\w) (overclaims|is sound)\.\*\* (.+)", feedback.message)
            assert feedback.correct == (marks == right)
            assert {letter for letter, *_ in told} == marks ^ right
            assert all((letter in right) == (said == "overclaims") for letter, said, _ in told)
            assert len({reason for *_, reason in told}) == len(told)
    assert len(answers) > 20


def test_marks_as_students_type_them():
    question = BANK["referee-spread"]
    variant = question.variant("s1", "c")
    for typed in ("AD", "d, a", "A and D.", "(a) & (d)", ["A", "d"], ("D", "A", "A"), "a d"):
        assert question.read(typed, variant) == "AD"
    for typed in ("none", "F", 1, [1, 4], [], "A-D", ",", "A is bad"):
        assert Workbook("s1")["referee-spread"].check(typed).mistake == "unreadable"


def test_the_table_of_mistakes_counts_each_wrong_mark():
    workbook, gradebook = Workbook("s1"), Gradebook(BANK, "self-study", ["referee-design"], ())
    exercise = workbook["referee-design"]
    exercise.check(set("ABCDE") - set(exercise.model_answer()))
    gradebook.students["s1"] = Student("s1", work={"referee-design": exercise._work()})
    assert [(row.students, row.still_wrong) for row in gradebook.mistakes()] == [(1, 1)] * 5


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
