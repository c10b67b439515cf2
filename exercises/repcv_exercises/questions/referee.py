"""A question in which the student marks each sentence of a paragraph that overclaims."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from .answers import Unreadable
from .draws import Draws
from .kinds import RIGHT, Expected, Given, Question, Variant, Verdict
from .markup import paragraphs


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
        Why the sentence is sound, or why it overclaims. Whoever misjudges it is told this.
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
        options = [
            Expected(letter, Verdict(False, s.message, s.name), s.text)
            for letter, s in lettered.items()
        ]
        return [Expected(marks, RIGHT), *options]

    def written(self, answer: str) -> str:
        return ", ".join(answer)

    def solution(self, variant: Variant) -> str:
        return paragraphs(super().solution(variant), self._reasons(variant, variant.options))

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
        misjudged = set(answer) ^ set(variant.right.answer)
        parts = tuple(s.verdict for s in variant.expected[1:] if s.answer in misjudged)
        if not parts:
            return RIGHT
        return Verdict(False, self._reasons(variant, misjudged), parts[0].mistake, parts)

    def _reasons(self, variant: Variant, letters: Collection[str]) -> str:
        right, *sentences = variant.expected
        return "\n".join(
            f"- **{s.answer} {'overclaims' if s.answer in right.answer else 'is sound'}.** "
            f"{s.verdict.message}"
            for s in sentences
            if s.answer in letters
        )
