"""Questions that ask for a function.

The function runs on the student's machine, and only what it returned is recorded.
So grading needs the student's inputs and those numbers, never the code.
"""

import inspect
import textwrap
import traceback
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from .answers import Unreadable, read_array
from .draws import Draws
from .kinds import RIGHT, SEPARATION, UNKNOWN, Expected, Given, Mistake, Question, Variant, Verdict
from .markup import paragraphs
from .rounding import TOLERANCE

Outputs = list[np.ndarray]  # what a function returned, one array for each call


@dataclass(frozen=True, kw_only=True, repr=False)
class Code(Question):
    """A question answered with a function that returns numbers.

    Parameters
    ----------
    solve : function
        The model answer. Students get its name, parameters and docstring to start
        from, and its source in the solution. It can use ``np``, and imports the rest.
    mistakes : list of Mistake, optional
        Wrong functions, with the same parameters as `solve`.
    decimals : int, default 4
        The precision to which results are compared.
    calls : callable, optional
        Takes ``given`` and returns the arguments of each call. By default there is one
        call, with the values of ``given`` in order.
    quick : function, optional
        Returns what `solve` does, sooner. It stands in when a class is graded.
    diagnose : callable, optional
        For a task with many right results. It takes the list of results and ``given``,
        and returns the name of one of the `mistakes`, or None if all is well.
    id, title, prompt, draw, show, hints, explain, version
        As for `Number`.
    """

    solve: Callable[..., Any]
    mistakes: Sequence[Mistake] = ()
    decimals: int = 4
    calls: Callable[[Given], Sequence[Sequence[Any]]] = lambda given: [list(given.values())]
    quick: Callable[..., Any] | None = None
    diagnose: Callable[[Outputs, Given], str | None] | None = None
    show: Callable[[Given], str] = lambda given: ""

    @property
    def wording(self) -> str:
        if self.diagnose:
            return self.prompt
        return f"{self.prompt} Results are compared to {self.decimals} decimal places."

    @property
    def parameters(self) -> str:
        return ", ".join(inspect.signature(self.solve).parameters)

    @property
    def signature(self) -> str:
        return f"{self.solve.__name__}({self.parameters})"

    @property
    def starter(self) -> str:
        """The first lines of the function, with the body left to the student."""
        docstring = inspect.getdoc(self.solve) or "Write your code here."
        return f"def {self.signature}:\n" + textwrap.indent(f'"""{docstring}"""', "    ")

    @property
    def source(self) -> str:
        return textwrap.dedent(inspect.getsource(self.solve)).strip()

    def _outputs(self, function: Callable[..., Any], given: Given) -> Outputs:
        return [read_array(function(*deepcopy(arguments))) for arguments in self.calls(given)]

    def _agree(self, first: Outputs, second: Outputs, units: float) -> bool:
        limit = units * 10.0**-self.decimals
        return all(
            a.shape == b.shape and np.abs(a - b).max() <= limit
            for a, b in zip(first, second, strict=True)
        )

    def expect(self, given: Given, draws: Draws) -> list[Expected]:
        if self.diagnose:  # Such functions draw random numbers, so no one result is expected.
            return []
        wrong = [Expected(self._outputs(m.solve, given), m.verdict) for m in self.mistakes]
        return [Expected(self._outputs(self.quick or self.solve, given), RIGHT), *wrong]

    def can_tell_apart(self, expected: Sequence[Expected]) -> bool:
        pairs = combinations(expected, 2)
        return not any(self._agree(a.answer, b.answer, SEPARATION) for a, b in pairs)

    def model_answer(self, variant: Variant) -> Callable[..., Any]:
        return self.solve

    def solution(self, variant: Variant) -> str:
        returned = self._outputs(self.quick or self.solve, variant.given)[0].ravel()
        start = ", ".join(f"{round(value, self.decimals):zg}" for value in returned[:6].tolist())
        result = f"On your inputs it returns {start}{' and so on' if returned.size > 6 else ''}."
        return paragraphs(f"```python\n{self.source}\n```", self.explanation(variant.given), result)

    def capture(self, answer: object, variant: Variant) -> list[Any] | None:
        if not callable(answer):
            name = self.solve.__name__
            raise Unreadable(f"Pass the function itself, without calling it: check({name}).")
        results = []
        for arguments in self.calls(variant.given):
            try:
                returned = answer(*deepcopy(arguments))
            except (Exception, SystemExit) as error:
                raise Unreadable(self._describe(error, answer)) from None
            if returned is ...:
                return None
            results.append(read_array(returned).tolist())
        return results

    def _describe(self, error: BaseException, function: object) -> str:
        """Point at the last line of the student's own code that the error passed through."""
        file = getattr(getattr(function, "__code__", None), "co_filename", None)
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.line for frame in frames if frame.filename == file and frame.line]
        place = f" at the line “{lines[-1]}”" if lines else ""
        cause = textwrap.shorten(f"{type(error).__name__}: {error}", 300)
        return f"We called {self.signature} and it stopped{place} with {cause}"

    def read(self, answer: object, variant: Variant) -> Outputs:
        if not isinstance(answer, list) or len(answer) != len(self.calls(variant.given)):
            raise Unreadable("This is not a record of what a function returned.")
        return [read_array(returned) for returned in answer]

    def judge(self, answer: Outputs, variant: Variant) -> Verdict:
        if self.diagnose:
            name = self.diagnose(answer, variant.given)
            verdicts = {mistake.name: mistake.verdict for mistake in self.mistakes}
            return RIGHT if name is None else verdicts[name]
        for known in variant.expected:
            if self._agree(answer, known.answer, TOLERANCE):
                return known.verdict
        for returned, wanted in zip(answer, variant.right.answer, strict=True):
            if returned.shape != wanted.shape:
                message = f"Your result has shape {returned.shape}, and {wanted.shape} is wanted."
                return Verdict(False, message, "wrong-shape")
        return UNKNOWN
