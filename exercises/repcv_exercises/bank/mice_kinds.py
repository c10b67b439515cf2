"""The kinds of question that are asked about a student's own mice."""

from dataclasses import replace

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import (
    SEPARATION,
    UNKNOWN,
    Choice,
    Expected,
    Given,
    Number,
    Prose,
    Question,
    Variant,
    Verdict,
)
from ..questions.names import canonical

NOT_FOUND = replace(
    UNKNOWN,
    message='That is not it. Check that you used `Ridge(alpha=1000)` on the unscaled `given["X"]`, '
    "and the folds or resamples in `given`: any that you draw yourself give other numbers.",
)


class OnMice(Question):
    """The questions of one version share one study, so a new study needs a new version of each."""

    needs_data = True

    def variant(self, student: str, course: str) -> Variant:
        key = canonical(course), canonical(student)
        given = self.draw(Draws(*key, "capstone", self.version))
        return Variant(given, self.expect(given, Draws(*key, self.id, self.version)))


class MiceChoice(OnMice, Choice):
    pass


class MiceProse(OnMice, Prose):
    pass


class MiceNumber(OnMice, Number):
    def expect(self, given: Given, draws: Draws) -> list[Expected]:
        """A mistake goes unnamed where, on these mice, it could pass for another answer."""
        right, *wrong = known = super().expect(given, draws)
        values = np.array([each.answer for each in known]) * 10**self.decimals
        near = (abs(values[1:, None] - values) <= SEPARATION).sum(axis=1)
        return [right, *(each for each, count in zip(wrong, near, strict=True) if count == 1)]

    def judge(self, answer: float, variant: Variant) -> Verdict:
        verdict = super().judge(answer, variant)
        return NOT_FOUND if verdict is UNKNOWN else verdict
