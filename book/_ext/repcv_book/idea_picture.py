"""What the opening picture draws: individuals in folds, above rows of scores and estimates.

Every moment has the same marks in the same order, those still to come being transparent.
So the page can animate any step by sliding each mark from its last place to its next.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

import repcv_lite as rcv
from repcv_lite.display.colours import DATASET, MUTED, REPEAT
from repcv_lite.explorers.scene import Axis, Mark, Panel, rows

N, N_FOLDS, N_REPEATS, N_STUDIES = 100, 5, 20, 4
# Heights, in pixels from the top. Across, the folds are placed by shares of the width.
BOX_TOP, ROW, BOTTOM = 38, 34, 326
# One for each study. The book's other colours have meanings of their own.
COLOURS = (REPEAT, DATASET, "#AA3377", "#8C510A")


class Study(NamedTuple):
    trait: np.ndarray
    folds: np.ndarray  # repeats × individuals, counted from 0
    scores: np.ndarray  # repeats × folds
    estimates: np.ndarray


def run_study(seed: int) -> Study:
    study = rcv.simulate_study(N, n_markers=100, seed=seed)
    parts = rcv.partition(study.X, n_folds=N_FOLDS, n_repeats=N_REPEATS, seed=seed)
    result = rcv.evaluate(rcv.GBLUP(), study.X, study.y, parts, metric="mse", progress=False)
    scores = result.fold_scores["score"].to_numpy().reshape(N_REPEATS, N_FOLDS)
    return Study(study.y, parts.table.to_numpy().T - 1, scores, result.estimates.to_numpy())


@dataclass(frozen=True)
class Moment:
    """How far the story has got."""

    dots: tuple[int, ...] = ()  # how many estimates each study has so far
    study: int = 0  # whose individuals are at the top
    repeat: int | None = None  # how they are dealt, if they are
    scored: int = N_FOLDS  # how many of these folds have their score
    held_out: int | None = None

    def row(self, study: int) -> float:
        """The height of a study's row. Rows stack on the axis, and squeeze the folds upwards."""
        return BOTTOM - 22 - ROW * (max(len(self.dots), 1) - 1 - study)

    @property
    def has_axis(self) -> bool:
        """Until there is a score to put on it, an axis would make the crowd a scatter plot."""
        return bool(self.dots) or self.held_out is not None

    @property
    def score_row(self) -> float:
        return self.row(-1)

    @property
    def box_bottom(self) -> float:
        return self.score_row - 48 if self.has_axis else BOTTOM


class Label(NamedTuple):
    x: float
    y: float
    text: str
    centred: bool = True


class Picture:
    def __init__(self, studies: list[Study], moments: list[Moment]) -> None:
        self.studies = studies
        dealt = [studies[m.study].scores[m.repeat] for m in moments if m.repeat is not None]
        shown = np.concatenate([*dealt, *(study.estimates for study in studies)])
        span = np.ptp(shown)  # The rows' names need room on the left.
        ticks = tuple(Axis("", shown.min(), shown.max()).ticks())
        name = "Prediction error (mean squared error)"
        self.x = Axis(name, shown.min() - 0.32 * span, shown.max() + 0.04 * span, ticks)
        self.y = Axis("", BOTTOM, 0, ((BOTTOM, ""),))

    def across(self, share):
        return self.x.low + share * (self.x.high - self.x.low)

    def middle(self, fold):
        return self.across((fold + 0.5) / N_FOLDS)

    def score(self, now: Moment, fold: int) -> float:
        return self.studies[now.study].scores[now.repeat, fold]

    def panel(self, now: Moment) -> Panel:
        marks = [*self.boxes(now), *self.individuals(now), *self.scores(now), *self.estimates(now)]
        return Panel("Individuals in folds, above their scores", self.x, self.y, marks)

    def boxes(self, now: Moment):
        crowd = rows(self.x.low, BOX_TOP, self.x.high, now.box_bottom)
        yield Mark("boxes", crowd, MUTED, "crowd", opacity=0.12 * (now.repeat is None))
        for fold in range(N_FOLDS):
            box = rows(self.middle(fold - 0.47), BOX_TOP, self.middle(fold + 0.47), now.box_bottom)
            opacity = 0 if now.repeat is None else 0.4 if fold == now.held_out else 0.12
            yield Mark("boxes", box, MUTED, "fold", opacity=opacity)

    def individuals(self, now: Moment):
        top = BOX_TOP if now.held_out is None else BOX_TOP + 18  # below "held out" or "train"
        for number, study in enumerate(self.studies):
            here = number == now.study
            if here and now.repeat is not None:
                fold = study.folds[now.repeat]
                seat = np.array([np.sum(fold[:i] == fold[i]) for i in range(N)])
                x, row = self.middle(fold + 0.21 * (seat % 4 - 1.5)), seat // 4
            else:  # A crowd of five rows.
                x, row = self.across(0.5 + 0.048 * (np.arange(N) // 5 - 9.5)), np.arange(N) % 5
            places = rows(x, top + (row + 0.6) * (now.box_bottom - top) / 5.2)
            # Sizes tell the individuals apart, so that a new deal looks new.
            sizes = np.interp(study.trait, [-2, 2], [4, 13]).round(1)
            for place, size in zip(places, sizes, strict=True):
                yield Mark("dots", place[None], COLOURS[number], "individual", size, 0.8 * here)

    def scores(self, now: Moment):
        """A fold's score waits inside the fold, and drops to the axis, with a thread between."""
        for fold in range(N_FOLDS):
            known = now.repeat is not None and fold < now.scored
            start = (self.middle(fold), now.box_bottom + 19)
            end = (self.score(now, fold), now.score_row) if known else start
            yield Mark("segments", rows(*start, *end), MUTED, "thread", 1, 0.6 * known)
            yield Mark("diamonds", rows(*end), COLOURS[now.study], "score", 7, int(known))

    def estimates(self, now: Moment):
        """Each estimate is five dots, which start at its fold scores and meet at their mean."""
        for number, study in enumerate(self.studies):
            count, y = (*now.dots, *[0] * N_STUDIES)[number], min(now.row(number), BOTTOM)
            line = rows(self.across(0.21), y, self.x.high, y)
            yield Mark("segments", line, MUTED, "row", 1, 0.3 * (count > 0))
            for repeat, estimate in enumerate(study.estimates):
                # Steps of the golden ratio scatter the dots evenly, however many are shown.
                met = rows([estimate] * N_FOLDS, y + 26 * ((repeat * 0.618 + 0.5) % 1 - 0.5))
                apart = rows(study.scores[repeat].clip(self.x.low, self.x.high), now.score_row)
                places, size = met if repeat < count else apart, 9 if count <= 3 else 5.5
                yield Mark("dots", places, COLOURS[number], "estimate", size, int(repeat < count))

    def labels(self, now: Moment) -> list[Label]:
        studies = range(len(now.dots))
        labels = [Label(self.x.low, now.row(i), f"Study {i + 1}", False) for i in studies]
        whose = f"The {N} individuals of study {now.study + 1}"
        if now.repeat is None:
            return [*labels, Label(self.across(0.5), 27, whose)]
        labels.append(Label(self.across(0.5), 9, f"{whose}, deal {now.repeat + 1}"))
        for fold in range(N_FOLDS):
            labels.append(Label(self.middle(fold), 28, f"Fold {fold + 1}"))
            if now.held_out is not None:
                role = "held out" if fold == now.held_out else "train"
                labels.append(Label(self.middle(fold), BOX_TOP + 12, role))
            if fold < now.scored:
                score = f"{self.score(now, fold):.2f}"
                labels.append(Label(self.middle(fold), now.box_bottom + 10, score))
        if now.scored:
            labels.append(Label(self.x.low, now.score_row, "Scores", False))
        return labels
