"""The quizzes for Moodle and Canvas, read back as their importers would read them."""

import re
import time
from base64 import b64decode
from itertools import product
from pathlib import Path
from statistics import mean, stdev

import pytest
from platform_readers import read_moodle, read_qti, words

from repcv_exercises.bank import load_bank
from repcv_exercises.export.platforms import pool, why_left_out
from repcv_exercises.questions.markup import PNG, to_html
from repcv_lite.cli import main
from repcv_lite.grading import Choice, Code, Mistake, Number, Prose, Referee

BANK = load_bank()
SIZE = 12
READERS = {"moodle": read_moodle, "qti": read_qti}
IDS = [id for name in sorted(BANK.topics) for id in BANK.topics[name].ids]  # in the files' order


def asked(format):
    return [BANK[id] for id in IDS if not why_left_out(BANK[id], format)]


def export(folder, format, *options):
    """The pools of every file that the command writes, in order."""
    assert main(["exercises", str(folder), "--format", format, *map(str, options)]) == 0
    return [p for path in sorted(folder.iterdir()) for p in READERS[format](path).values()]


@pytest.fixture(scope="module", params=READERS)
def format(request):
    return request.param


@pytest.fixture(scope="module")
def pools(format, tmp_path_factory):
    found = export(tmp_path_factory.mktemp(format), format, "--course", "gen", "--variants", SIZE)
    return {question.id: items for question, items in zip(asked(format), found, strict=True)}


def with_variants(pools, kind):
    for id, items in pools.items():
        if isinstance(question := BANK[id], kind):
            for pair in zip(items, pool(question, "gen", SIZE), strict=True):
                yield question, *pair


def test_each_number_is_marked_to_the_precision_asked_for(pools):
    for question, item, variant in with_variants(pools, Number):
        decimals = int((re.findall(r"Round to (\d) decimal", item.html) or [0])[0])
        answer = question.solve(variant.given)
        assert item.reply(answer)[0] == item.reply(round(answer, decimals))[0] == 1, item.name
        for miss in (-0.6, 0.6):
            assert item.reply(answer + miss * 10**-decimals)[0] == 0, item.name
        printed = re.search(r"Answer: (\S+)", words(item.solution))[1]
        assert item.reply(float(printed))[0] == 1


def test_a_table_survives_well_enough_to_answer_from(pools):
    for item in pools["repeat-sd"]:
        assert item.reply(stdev(mean(row) for row in item.rows))[0] == 1


def test_each_variant_shows_its_own_inputs_and_pictures(pools):
    for question, item, variant in with_variants(pools, object):
        shown = question.show(variant.given)
        assert words(item.html).endswith(words(to_html(shown)))
        assert item.pictures == [b64decode(data) for data in PNG.findall(shown)]


def test_options_keep_their_letters_marks_and_feedback(pools):
    for question, item, variant in with_variants(pools, Choice | Referee):
        assert item.kind == ("one" if isinstance(question, Choice) else "several")
        letters = "".join(pick[0] for pick in item.picks)
        assert question.judge(letters, variant).correct
        assert words(item.solution).startswith(f"Answer: {', '.join(letters)}")
        for wording, grade, feedback in item.options:
            if grade <= 0:
                verdict = question.judge(words(wording)[0], variant)
                assert words(feedback) in words(to_html(verdict.message)) and words(feedback)


def test_a_known_mistake_gets_its_feedback_and_no_marks(pools):
    for question, item, variant in with_variants(pools, Number):
        for mistake in question.mistakes:
            grade, feedback = item.reply(round(mistake.solve(variant.given), question.decimals))
            assert grade == 0
            assert words(to_html(mistake.message)) in words(feedback)
        assert item.reply(1e9)[0] == 0
        assert words(to_html(question.hints[0])) in words(item.advice)


@pytest.mark.parametrize("id", ["repeat-estimate", "repeat-mean", "repeat-accuracy"])
def test_a_known_mistake_with_fewer_decimals_is_not_paid(id):
    question = BANK[id]
    variants = pool(question, "gen", 100)
    assert len(variants) == 100
    for variant, places in product(variants, range(1, question.decimals)):
        for mistake in question.mistakes:
            assert not question.judge(round(mistake.solve(variant.given), places), variant).correct


def test_fixed_numbers_are_asked_even_if_a_mistake_rounds_to_their_answer():
    near = [Mistake("near", "No.", lambda g: 0.83)]
    text = {"title": "T", "prompt": "P", "explain": "E"}
    question = Number(id="fixed", solve=lambda g: 0.8, decimals=2, mistakes=near, **text)
    assert len(pool(question, "gen", 5)) == 1


def test_moodle_pays_nothing_for_marking_every_sentence(tmp_path):
    items = [item for pool in export(tmp_path, "moodle", "--topics", "judgement") for item in pool]
    totals = [sum(grade for _, grade, _ in i.options) for i in items if i.kind == "several"]
    assert max(totals) < 0.001


def test_written_answers_are_essays_with_their_rubric(pools):
    for question, item, _ in with_variants(pools, Prose):
        assert item.kind == "essay"
        assert all(words(to_html(point)) in words(item.rubric) for point in question.checklist)


def test_the_variants_differ(pools):
    for items in pools.values():
        assert len({(item.html, *item.options) for item in items}) == len(items)
    assert max(map(len, pools.values())) == SIZE
    pictures = [png for items in pools.values() for item in items for png in item.pictures]
    assert len(set(pictures)) >= SIZE and all(png.startswith(b"\x89PNG") for png in pictures)


def test_code_questions_are_left_out_and_listed(format, tmp_path, capsys):
    export(tmp_path, format, "--variants", 1)
    listed = re.findall(r"Left out: (\S+)", capsys.readouterr().out)
    assert set(listed) == set(BANK.versions) - {question.id for question in asked(format)}
    assert {id for id in BANK.versions if isinstance(BANK[id], Code)} <= set(listed)


def test_the_course_decides_the_file(format, tmp_path, capsys, monkeypatch):
    options = ["--topics", "review", "--variants", 2, "--course"]
    export(tmp_path, format, *options, "old")
    monkeypatch.setattr(time, "time", lambda: 2e9)  # A zip file would note the time.
    export(tmp_path, format, *options, "old")
    assert "Kept" not in capsys.readouterr().out
    export(tmp_path, format, *options, "new")
    assert "Kept" in capsys.readouterr().out


def test_no_solutions(format, tmp_path):
    items = [pool[0] for pool in export(tmp_path, format, "--topics", "review", "--no-solutions")]
    assert not any(item.solution for item in items if item.kind != "essay")
    assert all(item.rubric for item in items if item.kind == "essay")


TEXT = "<script>x</script> a & b ]]> {{ 7 }} {% if %} \"q\" 'é' 遺伝"
OWN = """
from repcv_lite.grading import Choice, Mistake, Number, Option, Prose, Topic
text = {text!r}
common = dict(title=text, prompt=text, explain=text, hints=[text])
TOPICS = [Topic(name="mine", title=text, introduction=text, questions=[
    Number(id="tiny", solve=lambda g: -2e-5, decimals=6, **common,
           mistakes=[Mistake("zero", text, lambda g: 0)]),
    Choice(id="incorrect-solution", options=[text, Option("no", "Other", text)], **common),
    Prose(id="essay", checklist=[text], **common),
])]
"""


def own_bank(text):
    Path("own.py").write_text(OWN.format(text=text), encoding="utf-8")
    return ["--bank", "own.py", "--topics", "mine", "--course", "a/b <c>"]


def test_an_instructors_text_stays_text(format, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    *numbers, [choice, _], [essay] = export(Path("out"), format, *own_bank(TEXT))
    assert len(list(Path("out").iterdir())) == 1  # The bank holds the solutions, and stays home.
    assert choice.name == f"{TEXT} (1)"
    assert choice.picks[0][3:] == TEXT
    for html in (choice.html, choice.solution, choice.advice, essay.html, essay.rubric):
        assert TEXT in words(html)
    if format == "moodle":
        [[tiny]] = numbers
        assert [tiny.reply(x)[0] for x in (-0.00002, -0.000021)] == [1, 0]
        assert words(tiny.reply(0)[1]) == TEXT
        assert "top/a-b <c>/mine/tiny" in read_moodle("out/mine.xml")
    else:
        assert not numbers
        assert "tiny in mine, because Canvas rounds" in capsys.readouterr().out


def test_mathematics_is_written_as_the_platforms_read_it(format, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = r"\(h^2\), $a*b*c < d$, \[x_1 + x_2\] and $$y$$ for $5 or $10"
    *_, [choice, _], _ = export(Path("out"), format, *own_bank(text))
    for html in (choice.html, choice.solution, choice.advice, choice.picks[0].replace("<", "&lt;")):
        assert r"\(h^2\), \(a*b*c < d\), $$x_1 + x_2$$ and $$y$$ for $5 or $10" in words(html)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--format", "moodle", "--variants", "0"], "1 to 500 variants"),
        (["--format", "qti", "--variants", "100000"], "1 to 500 variants"),
        (["--format", "qti", "--key", "key.html"], "--key is for notebooks"),
        (["--format", "moodle", "--install", "x.whl"], "--install is for notebooks"),
        (["--variants", "5"], "--variants is for --format moodle or qti"),
        (["--format", "moodle"], "control character before 'eta is the effect"),
    ],
)
def test_bad_input_writes_nothing(options, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["exercises", "out", *own_bank("Here \beta is the effect."), *options]) == 1
    assert message in capsys.readouterr().err
    assert not Path("out").exists()
