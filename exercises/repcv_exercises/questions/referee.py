"""A question in which the student marks each sentence of a paragraph that overclaims."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from .answers import Unreadable
from .draws import Draws
from .kinds import RIGHT, Expected, Given, Question, Variant, Verdict
from .markup import paragraphs

ADVICE = "For each sentence, ask what the authors did that could support it."


@dataclass(frozen=True)
class Sentence:
    """One sentence of the paragraph in a `Referee` question.

    Parameters
    ----------
    name : str
        A short name for the table of the class's mistakes.
    text : str
        What the student reads.
    message : str
        Why the sentence is sound, or why it overclaims. The worked solution gives this.
    overclaims : bool, default False
        Whether it should be marked.
    """

    name: str
    text: str
    message: str
    overclaims: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class Referee(Question):
    """A question answered with the letters of all the sentences that overclaim.

    In a variant, the right answer is those letters in order, such as ``"BE"``. The options
    are the sentences, which must keep their order, each with the verdict on misjudging it.
    A platform may show that verdict at once, so the reason is kept in its one part.

    Parameters
    ----------
    sentences : list of Sentence, or callable
        The paragraph. A function can build it from ``given``. At least one must overclaim.
    id, title, prompt, draw, show, hints, explain, version
        As for `Number`, except that by default no inputs are shown.
    """

    sentences: Sequence[Sentence] | Callable[[Given], Sequence[Sentence]]
    show: Callable[[Given], str] = lambda given: ""

    @property
    def wording(self) -> str:
        return f"{self.prompt} Mark every sentence that overclaims, and no other."

    def expect(self, given: Given, draws: Draws) -> list[Expected]:
        sentences = self.sentences(given) if callable(self.sentences) else self.sentences
        lettered = dict(zip(ascii_uppercase, sentences, strict=False))
        marks = "".join(letter for letter, sentence in lettered.items() if sentence.overclaims)
        if not marks:
            raise ValueError(f"Question {self.id!r} needs a Sentence with overclaims=True.")
        expected = [Expected(marks, RIGHT)]
        for letter, s in lettered.items():
            reason = Verdict(False, s.message, s.name)
            expected.append(Expected(letter, Verdict(False, ADVICE, s.name, (reason,)), s.text))
        return expected

    def written(self, answer: str) -> str:
        return ", ".join(answer)

    def solution(self, variant: Variant) -> str:
        right, *sentences = variant.expected
        reasons = "\n".join(
            f"- **{s.answer} {'overclaims' if s.answer in right.answer else 'is sound'}.** "
            f"{s.verdict.parts[0].message}"
            for s in sentences
        )
        return paragraphs(super().solution(variant), reasons)

    def read(self, answer: object, variant: Variant) -> str:
        letters = "".join(variant.options)
        parts = answer if isinstance(answer, list | tuple | set) else [answer]
        text = " ".join(part if isinstance(part, str) else "?" for part in parts)
        marks = set(re.sub(r"\bAND\b|[\s,;.&+()]", "", text.upper()))
        if not marks or not marks <= set(letters):
            raise Unreadable(
                f'Answer with letters from A to {letters[-1]} in quotes, such as "A, B". '
                "At least one sentence overclaims."
            )
        return "".join(sorted(marks))

    def judge(self, answer: str, variant: Variant) -> Verdict:
        """Only a count, or one wrong try would earn the whole correction."""
        misjudged, sentences = set(answer) ^ set(variant.right.answer), variant.expected[1:]
        parts = tuple(s.verdict.parts[0] for s in sentences if s.answer in misjudged)
        count = f"You misjudged {len(parts)} of the {len(sentences)} sentences. {ADVICE}"
        return Verdict(False, count, parts[0].mistake, parts) if parts else RIGHT
