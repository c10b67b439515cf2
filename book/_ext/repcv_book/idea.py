"""The picture that opens the book, told in steps. book/_static/idea.js turns the pages."""

import base64
import io
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import NamedTuple

from repcv_lite.explorers.frontends import drawing, page
from repcv_lite.explorers.scene import Scene

from .idea_picture import N_FOLDS, N_REPEATS, N_STUDIES, Moment, N, Picture, Study, run_study

STILL = Moment((N_REPEATS,) * N_STUDIES, repeat=0)
CAPTION = (
    f"At the top, each dot is an individual of study 1: the bigger the dot, the taller. They are "
    f"dealt into {N_FOLDS} folds. Each fold is held out and scored, and the scores' mean is one "
    f"dot below. Dealing {N_REPEATS} times makes the blue cloud. Studies 2 to {N_STUDIES} are new "
    "samples from the same population, and each makes a cloud of its own."
)


class Step(NamedTuple):
    action: str  # on the button that leads here
    moment: Moment
    sentence: str


def simulate() -> list[Study]:
    """The first few seeds, none left out. The story owns up to their order."""
    first, *others = map(run_study, range(N_STUDIES))
    others.sort(key=lambda study: -abs(study.estimates.mean() - first.estimates.mean()))
    return [first, *others]


def story(studies: list[Study]) -> Iterator[Step]:
    first, second = studies[:2]
    yield Step(
        "Start again",
        Moment(),
        f"Here is a study of {N} individuals. The bigger the dot, the taller the individual. "
        "How well can a model predict height from DNA?",
    )
    yield Step(
        "Deal into folds",
        Moment(repeat=0, scored=0),
        f"We shuffle the individuals and deal them into {N_FOLDS} groups, called folds. "
        "Chance alone decides who lands where.",
    )
    for fold, score in enumerate(first.scores[0]):
        yield Step(
            f"Hold out fold {fold + 1}",
            Moment(repeat=0, scored=fold + 1, held_out=fold),
            f"A fresh model learns from the other folds, and predicts fold {fold + 1}, which it "
            f"has never seen. Its error there, {score:.2f}, is that fold's score.",
        )
    yield Step(
        "Average the scores",
        Moment((1,), repeat=0),
        f"The {N_FOLDS} scores become one estimate, {first.estimates[0]:.2f}. That is one "
        "cross-validation. Would another deal give the same number?",
    )
    for repeat in (1, 2):
        yield Step(
            "Deal again",
            Moment((repeat + 1,), repeat=repeat),
            f"The same individuals land in new folds, and deal {repeat + 1} gives "
            f"{first.estimates[repeat]:.2f}. Nothing changed but the split.",
        )
    yield Step(
        f"Deal {N_REPEATS - 3} more times",
        Moment((N_REPEATS,), repeat=N_REPEATS - 1),
        f"The {N_REPEATS} estimates form a cloud, {extent(first)}. Its width shows how much the "
        "estimate depends on the split, for these individuals.",
    )
    yield Step(
        "Sample a new study",
        Moment((N_REPEATS,), study=1),
        f"Another team samples {N} new individuals from the same population, and uses the same "
        "method. Will their estimates land in our cloud?",
    )
    low, high = first.estimates.min(), first.estimates.max()
    inside = ((low <= second.estimates) & (second.estimates <= high)).sum()
    yield Step(
        f"Deal it {N_REPEATS} times",
        Moment((N_REPEATS,) * 2, study=1, repeat=N_REPEATS - 1),
        f"Their cloud runs {extent(second)}, with {inside or 'none'} of its {N_REPEATS} dots "
        f"inside ours. It is the furthest of {N_STUDIES - 1} new studies that we ran. More deals "
        "of our own could not have told us where it would be.",
    )
    yield Step(
        f"Sample {N_STUDIES - 2} more studies",
        Moment((N_REPEATS,) * N_STUDIES, study=N_STUDIES - 1, repeat=N_REPEATS - 1),
        "Each study has its own cloud, and you only ever see one. Its width is about the split. "
        "It does not show what a new sample would give, even from the same population.",
    )


def extent(study: Study) -> str:
    return f"from {study.estimates.min():.2f} to {study.estimates.max():.2f}"


def still(picture: Picture) -> str:
    """The whole story in one image, for print and for readers without scripts."""
    panel = picture.panel(STILL)
    marks = [replace(mark, label="") for mark in panel.marks if mark.opacity]  # No legend.
    figure = drawing.figure([replace(panel, title="", marks=marks)])
    figure.set_size_inches(6.4, 5.3)
    (ax,) = figure.axes
    ax.spines["left"].set_visible(False)
    for x, y, text, centred in picture.labels(STILL):
        ax.text(x, y, text, ha="center" if centred else "left", va="center", **drawing.TEXT)
    out = io.BytesIO()
    figure.savefig(out, format="png", bbox_inches="tight")
    return f"data:image/png;base64,{base64.b64encode(out.getvalue()).decode('ascii')}"


def idea_html() -> str:
    studies = simulate()
    steps = list(story(studies))
    picture = Picture(studies, [step.moment for step in steps])
    data = [
        page.scene_data(Scene([picture.panel(moment)], [sentence]))
        | {"action": action, "labels": picture.labels(moment), "axis": moment.has_axis}
        for action, moment, sentence in steps
    ]
    return f"""<div class="explorer idea" role="group" aria-label="The idea, step by step">
<div class="explorer-live" hidden>
<div class="idea-picture"></div>
<p class="explorer-sentence" role="status" aria-live="polite"></p>
<div class="idea-buttons"><button type="button" class="idea-back">Back</button>
<button type="button" class="idea-next"></button><span class="idea-count"></span></div>
</div>
<div class="explorer-still"><img src="{still(picture)}"
 alt="Five folds of individuals, their five scores, and a cloud of estimates for each study.">
<p>{escape(CAPTION)}</p></div>
<p class="explorer-note">The heights and the DNA are simulated.</p>
{page.packed(data)}
</div>"""
