"""Ways to answer without the idea, played against a seeded class. None should pay.

A strategy names the answers that it likes best, and guesses among them.
"""

import re
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations

import pytest
from repcv_book.quiz import variants

from repcv_exercises.bank import load_bank
from repcv_lite.grading import Choice, Referee

BANK = load_bank()
JUDGEMENT = [id for id in BANK.topics["09-judgement"].ids if BANK[id].scored]
CLASS_SIZE = 400
MARGIN = 0.10
HEDGES = re.compile(
    r"\b(not|no|neither|only|may|might|could|would|hardly|probably|likely|about|some|appears?|"
    r"suggests?|alone|one sample|this dataset|these|here|confirm|check)\b",
    re.IGNORECASE,
)


def wording(text):
    """What a student could learn by heart, whatever their own numbers."""
    return re.sub(r"\d+(\.\d+)?", "#", text)


def hedges(text):
    return len(HEDGES.findall(text))


@cache
def likeness(a, b):
    return SequenceMatcher(None, a.split(), b.split()).ratio()


def top(options, score):
    best = max(map(score, options.values()))
    return [letter for letter, text in options.items() if score(text) == best]


def by_looks(options):
    def twin(text):
        return max(likeness(*sorted([text, other])) for other in options.values() if other != text)

    return {
        "the longest": top(options, len),
        "the shortest": top(options, lambda text: -len(text)),
        "one of the most similar pair": top(options, twin),
        "the most hedged": top(options, hedges),
        "the least hedged": top(options, lambda text: -hedges(text)),
    }


def guesses_at_a_choice(drawn):
    texts = {wording(text) for variant in drawn for text in variant.options.values()}
    for variant in drawn:
        options = variant.options
        picks = by_looks(options) | {f"always {letter}": [letter] for letter in options}
        for text in texts:
            picks[f"always {text!r}"] = top(options, lambda seen, text=text: wording(seen) == text)
        yield picks


def guesses_at_a_paragraph(drawn):
    """One fixed text becomes a crib here, which has every sentence's commonest verdict."""
    crib = Counter()
    for variant in drawn:
        for letter, text in variant.options.items():
            crib[wording(text)] += 1 if letter in variant.right.answer else -1
    for variant in drawn:
        options = variant.options
        picks = {name: ["".join(letters)] for name, letters in by_looks(options).items()}
        picks |= {f"always {marks}": [marks] for marks in possible_marks(options)}
        picks["a crib"] = ["".join(k for k, text in options.items() if crib[wording(text)] > 0)]
        yield picks


def possible_marks(letters):
    sizes = range(1, len(letters) + 1)
    return ["".join(marks) for n in sizes for marks in combinations(letters, n)]


def gains(question):
    """How far each strategy's share of right answers lies above chance."""
    drawn = [question.variant(f"s{i}", "guessing") for i in range(CLASS_SIZE)]
    if isinstance(question, Referee):
        guesses, chance = guesses_at_a_paragraph(drawn), 1 / len(possible_marks(drawn[0].options))
    else:
        guesses, chance = guesses_at_a_choice(drawn), 1 / len(drawn[0].options)
    scores = defaultdict(float)
    for variant, picks in zip(drawn, guesses, strict=True):
        for name, answers in picks.items():
            scores[name] += (variant.right.answer in answers) / len(answers) / CLASS_SIZE
    return {name: score - chance for name, score in scores.items()}


@pytest.mark.parametrize("id", [id for id in JUDGEMENT if isinstance(BANK[id], Choice | Referee)])
def test_no_blind_strategy_beats_chance_by_ten_points(id):
    paying = {name: round(gain, 2) for name, gain in gains(BANK[id]).items() if gain > MARGIN}
    assert not paying, (
        f"These beat chance: {paying}. Draw the study so that each option is right equally often, "
        "as bank/reading.py does."
    )


def test_the_strategies_do_beat_the_retired_versions():
    pairs = gains(BANK.versions["plot-pairs"][1])
    assert pairs["one of the most similar pair"] > 0.2 and pairs["the most hedged"] > 0.2
    assert gains(BANK.versions["referee-spread"][1])["a crib"] > 0.9


@pytest.mark.parametrize(
    "id",
    [
        id
        for topic in ("06-designs", "07-leakage", "08-comparisons")
        for id in BANK.topics[topic].ids
        if isinstance(BANK[id], Choice)
    ],
)
def test_the_right_option_differs_between_students(id):
    keys = Counter(BANK[id].variant(f"s{i}", "guessing").right.text for i in range(CLASS_SIZE))
    assert max(keys.values()) < 0.45 * CLASS_SIZE, (
        "One option is right too often. Give the question several studies, with varied.by_case()."
    )


@pytest.mark.parametrize("id", ["plot-pairs", "plot-shape", "report-baseline", "report-selection"])
def test_the_practice_page_has_every_answer(id):
    keys = Counter(variant.right.text for variant in variants(BANK[id]))
    assert len(keys) == 4 and max(keys.values()) <= keys.total() / 2, (
        "The page's few variants came out uneven. In a new version, draw in another order."
    )
