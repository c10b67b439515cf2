"""What a question is: its wording, its inputs, its solution and its known mistakes."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product
from string import ascii_uppercase
from typing import Any, ClassVar

import numpy as np

from . import answers, rounding
from .draws import Draws, digest
from .markup import paragraphs, to_html
from .names import canonical
from .rounding import EXACTLY, TOLERANCE

Given = dict[str, Any]
MAX_DRAWS = 200
NAME = r"[a-z0-9]+(-[a-z0-9]+)*"

# Two known answers must differ by this many units in the last decimal asked for. The odd
# value keeps round numbers off the boundary, where machines could decide differently.
SEPARATION = 1.5314159


@dataclass(frozen=True)
class Verdict:
    """`correct` is None for prose, which is not scored. `mistake` is a short name."""

    correct: bool | None
    message: str
    mistake: str | None = None
    parts: tuple["Verdict", ...] = ()  # if one answer makes several mistakes


RIGHT = Verdict(True, "That is right.")
UNKNOWN = Verdict(
    False, "That is not it, nor a mistake that we recognize. A hint may help.", "unrecognized"
)
ROUNDING = Verdict(
    False,
    "That is close. Round only at the last step, and keep as many decimals as the question asks.",
    "rounding",
)
ROUNDED_EARLY = Verdict(
    False,
    "It looks as if you rounded along the way, which moved the result. Keep every decimal "
    "until the last step.",
    "rounded-early",
)
EITHER = "Two slips lead to that number. One is rounding before the last step. This is the other:"


@dataclass(frozen=True)
class Mistake:
    """A wrong way to answer that the feedback should name.

    Parameters
    ----------
    name : str
        A short name for the table of the class's mistakes.
    message : str
        What went wrong, without the answer.
    solve : callable
        Makes the mistake. It is called like the question's own `solve`.
    """

    name: str
    message: str
    solve: Callable[..., Any]

    @property
    def verdict(self) -> Verdict:
        return Verdict(False, self.message, self.name)


@dataclass(frozen=True)
class Expected:
    """An answer that the question expects to see, and what to say about it."""

    answer: Any
    verdict: Verdict
    text: str = ""  # the wording of a choice's option


@dataclass(frozen=True)
class Variant:
    """One student's inputs, and the answers that can be expected from them."""

    given: Given
    expected: Sequence[Expected] = ()

    @property
    def right(self) -> Expected:
        return next(known for known in self.expected if known.verdict.correct)

    @property
    def options(self) -> dict[str, str]:
        return {known.answer: known.text for known in self.expected if known.text}

    @property
    def lettered_options(self) -> list[str]:
        """A paragraph of Markdown for each option."""
        return [f"**{letter}.** {text}" for letter, text in self.options.items()]

    @cached_property
    def fingerprint(self) -> str:
        """Lets the grader confirm that it drew what the student saw."""
        order = [known.verdict.mistake for known in self.expected if known.text]
        return digest([self.given, order])[:16]


def list_inputs(given: Given) -> str:
    """The default way to show inputs: one line for each."""
    return "\n".join(
        f"- {name.replace('_', ' ')}: {np.asarray(value).tolist()}" for name, value in given.items()
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class Question(ABC):
    """What all kinds of question share. `Number` describes the fields."""

    id: str
    title: str
    prompt: str
    explain: str | Callable[[Given], str]
    hints: Sequence[str] = ()
    draw: Callable[[Draws], Given] = lambda draws: {}
    show: Callable[[Given], str] = list_inputs
    version: int = 1

    scored: ClassVar[bool] = True
    needs_data: ClassVar[bool] = False  # If so, it can only be asked in a notebook.

    def __post_init__(self) -> None:
        if not re.fullmatch(NAME, self.id):
            raise ValueError(f"Write the question id {self.id!r} in a-z, 0-9 and hyphens.")
        if isinstance(self.hints, str):
            raise ValueError(f"The hints of {self.id!r} are one string. Put them in a list.")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} question {self.id!r}, version {self.version}>"

    def _repr_html_(self) -> str:
        return to_html(paragraphs(f"**{self.title}**", self.wording))

    @property
    def wording(self) -> str:
        """The prompt, and the form that the answer should take."""
        return self.prompt

    @property
    def numbered_hints(self) -> list[str]:
        total = len(self.hints)
        return [f"**Hint {i} of {total}.** {hint}" for i, hint in enumerate(self.hints, 1)]

    def variant(self, student: str, course: str) -> Variant:
        """Draw a student's inputs, again if a known mistake could pass for another answer."""
        draws = Draws(canonical(course), canonical(student), self.id, self.version)
        for _ in range(MAX_DRAWS):
            given = self.draw(draws)
            expected = self.expect(given, draws)
            if self.can_tell_apart(expected):
                return Variant(given, expected)
        raise ValueError(
            f"In question {self.id!r}, a mistake keeps giving the same result as the solution "
            "or another mistake. Ask for more decimals, or draw more varied inputs."
        )

    def inputs(self, given: Given) -> Given:
        """What the student's code gets. It can be more than is drawn and fingerprinted."""
        return given

    def expect(self, given: Given, draws: Draws) -> list[Expected]:
        return []

    def can_tell_apart(self, expected: Sequence[Expected]) -> bool:
        return True

    def explanation(self, given: Given) -> str:
        return self.explain if isinstance(self.explain, str) else self.explain(given)

    def solution(self, variant: Variant) -> str:
        """The worked solution, in Markdown, with this variant's numbers."""
        answer = f"**Answer: {self.short_answer(variant)}**"
        return paragraphs(answer, self.explanation(variant.given))

    def short_answer(self, variant: Variant) -> str:
        return self.written(self.model_answer(variant))

    def written(self, answer: Any) -> str:
        """An expected answer as a student would write it."""
        return str(answer)

    def model_answer(self, variant: Variant) -> Any:
        """Something that ``check`` accepts as right."""
        return variant.right.answer

    def capture(self, answer: object, variant: Variant) -> Any:
        """What to record of an answer: plain data, or None if it is still blank."""
        return self.read(answer, variant)

    @abstractmethod
    def read(self, answer: object, variant: Variant) -> Any:
        """Check an answer's type, whether it is fresh or comes from a saved record."""

    @abstractmethod
    def judge(self, answer: Any, variant: Variant) -> Verdict:
        """The verdict on an answer that `read` accepted."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Number(Question):
    """A question whose answer is one number.

    Parameters
    ----------
    id : str
        A lasting name in lower case, such as ``"repeat-sd"``.
    title, prompt : str
        The heading and the wording, in Markdown. They are the same for everyone.
    draw : callable, optional
        Takes a `Draws` and returns a student's inputs as a dict, called ``given``.
    show : callable, optional
        Takes ``given`` and returns it as Markdown. The default is a plain list.
    solve : callable
        Takes ``given`` and returns the answer.
    decimals : int
        The precision asked for. It is added to the prompt and sets the tolerance.
    mistakes : list of Mistake, optional
        Inputs are drawn again until each gives a result of its own.
    steps : list of callable, optional
        The calculation as it is done by hand. The first step takes ``given``, and each later
        one the result before it. They let the feedback recognize rounding between steps.
    percent : bool, default False
        Whether the answer is a percentage, and so may be typed with a % sign.
    hints : list of str, optional
        Shown one at a time.
    explain : str or callable
        The worked solution, or a function that writes it from ``given``.
    version : int, default 1
        Raise it when a change alters the inputs or what is right.
    """

    solve: Callable[[Given], Any]
    decimals: int
    mistakes: Sequence[Mistake] = ()
    steps: Sequence[Callable[[Any], Any]] = ()
    percent: bool = False

    @property
    def wording(self) -> str:
        if self.decimals == 0:
            return f"{self.prompt} Give a whole number."
        places = "place" if self.decimals == 1 else "places"
        return f"{self.prompt} Round to {self.decimals} decimal {places}."

    def expect(self, given: Given, draws: Draws) -> list[Expected]:
        wrong = [
            Expected(float(mistake.solve(given)), mistake.verdict) for mistake in self.mistakes
        ]
        return [Expected(float(self.solve(given)), RIGHT), *wrong]

    def can_tell_apart(self, expected: Sequence[Expected]) -> bool:
        values = sorted(known.answer * 10**self.decimals for known in expected)
        apart = all(high - low > SEPARATION for low, high in pairwise(values))
        return apart and bool(np.isfinite(values).all())

    def intervals(self, variant: Variant) -> Iterator[tuple[float, float, Verdict]]:
        """The first interval that holds an answer decides its verdict."""
        unit = 10.0**-self.decimals
        for centre, reach, verdict in self._explanations(variant, unit):
            yield centre - reach * unit, centre + reach * unit, verdict

    def _explanations(
        self, variant: Variant, unit: float
    ) -> Iterator[tuple[float, float, Verdict]]:
        """Each value that we can explain, and its reach in units of the last decimal."""
        right, *wrong = variant.expected
        yield right.answer, TOLERANCE, RIGHT
        early = rounding.between_steps(self.steps, variant.given)
        for value, known in product((round(value, self.decimals) for value in early), wrong):
            if abs(value - known.answer) <= TOLERANCE * unit:
                message = paragraphs(EITHER, known.verdict.message)
                yield value, EXACTLY, replace(known.verdict, message=message)
        yield from ((known.answer, TOLERANCE, known.verdict) for known in wrong)
        if self.decimals > 0:
            yield right.answer, 1.5, ROUNDING
        for value in rounding.coarser(right.answer, self.decimals, digits=1):
            yield value, EXACTLY, ROUNDING
        yield from ((value, TOLERANCE, ROUNDED_EARLY) for value in early)
        for known in wrong:
            for value in rounding.coarser(known.answer, self.decimals, digits=2):
                yield value, EXACTLY, known.verdict

    @property
    def asides(self) -> str:
        return answers.ASIDES if self.decimals else f"{answers.ASIDES}|{answers.THOUSANDS}"

    def written(self, answer: float) -> str:
        return rounding.fixed(answer, self.decimals)

    def read(self, answer: object, variant: Variant) -> float:
        return answers.read_number(answer, self.asides)

    def capture(self, answer: object, variant: Variant) -> float:
        """Turn back a number that would pass by accident. Saved ones keep their marks."""
        number = self.read(answer, variant)
        percentage = isinstance(answer, str) and re.search(answers.PERCENT, answer.lower())
        if self.judge(number, variant).correct:
            if self.decimals == 0 and abs(number - round(number)) > EXACTLY:
                raise answers.Unreadable(answers.NOT_WHOLE)
            if percentage and not self.percent:
                raise answers.Unreadable(answers.NOT_PERCENT)
        return number

    def judge(self, answer: float, variant: Variant) -> Verdict:
        intervals = self.intervals(variant)
        return next((verdict for low, high, verdict in intervals if low <= answer <= high), UNKNOWN)


@dataclass(frozen=True)
class Option:
    """A wrong option of a `Choice`.

    Parameters
    ----------
    name : str
        A short name for the table of the class's mistakes.
    text : str
        What the student reads.
    message : str
        Why it is wrong, without the answer.
    """

    name: str
    text: str
    message: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Choice(Question):
    """A question answered with the letter of one option.

    Parameters
    ----------
    options : list or callable
        One plain string, which is the right option, and an `Option` for each wrong
        one. A function can build the list from ``given``.
    shuffle : bool, default True
        Whether each student gets the options in an order of their own.
    id, title, prompt, draw, show, hints, explain, version
        As for `Number`.
    """

    options: Sequence[str | Option] | Callable[[Given], Sequence[str | Option]]
    shuffle: bool = True

    def expect(self, given: Given, draws: Draws) -> list[Expected]:
        options = self.options(given) if callable(self.options) else self.options
        if sum(isinstance(option, str) for option in options) != 1:
            raise ValueError(
                f"Question {self.id!r} needs exactly one right option, as a plain string. "
                "Write each wrong one as Option(name, text, message)."
            )
        ordered = draws.shuffled(options) if self.shuffle else options
        return [
            Expected(letter, RIGHT, option)
            if isinstance(option, str)
            else Expected(letter, Verdict(False, option.message, option.name), option.text)
            for letter, option in zip(ascii_uppercase, ordered, strict=False)
        ]

    def solution(self, variant: Variant) -> str:
        answer = f"**Answer: {variant.right.answer}.** {variant.right.text}"
        return paragraphs(answer, self.explanation(variant.given))

    def read(self, answer: object, variant: Variant) -> str:
        return answers.read_letter(answer, "".join(variant.options))

    def judge(self, answer: str, variant: Variant) -> Verdict:
        return next(known.verdict for known in variant.expected if known.answer == answer)


@dataclass(frozen=True, kw_only=True, repr=False)
class Prose(Question):
    """A question answered in words. Students check it themselves, and it earns no points.

    Parameters
    ----------
    explain : str or callable
        The model answer.
    checklist : list of str
        The points that a good answer makes.
    id, title, prompt, draw, show, hints, version
        As for `Number`.
    """

    checklist: Sequence[str]

    scored: ClassVar[bool] = False

    def solution(self, variant: Variant) -> str:
        points = "\n".join(f"- {point}" for point in self.checklist)
        model = f"**A model answer.** {self.model_answer(variant)}"
        return paragraphs(model, "Does your answer make these points?", points)

    def model_answer(self, variant: Variant) -> str:
        return self.explanation(variant.given)

    def read(self, answer: object, variant: Variant) -> str:
        return answers.read_text(answer)

    def judge(self, answer: str, variant: Variant) -> Verdict:
        advice = "This answer is not scored: compare it with ours."
        return Verdict(None, paragraphs(advice, self.solution(variant)))
