"""The built-in questions, one module for each topic, and how an instructor's join them.

Handed-in notebooks depend on these definitions. Wording can change freely. To change
a question's inputs, mistakes or solution, add it again with a higher ``version`` and
keep the old one in its topic. ``make questions`` pins what each version draws.
"""

import traceback
from pathlib import Path

from ..questions.topics import Bank, Topic
from . import (
    baselines,
    capstone,
    cohorts,
    comparisons,
    designs,
    folds,
    judgement,
    leakage,
    partitions,
    review,
    summaries,
    uncertainty,
    workflow,
)

TOPICS = [
    partitions.TOPIC,
    summaries.TOPIC,
    uncertainty.TOPIC,
    workflow.TOPIC,
    review.TOPIC,
    designs.TOPIC,
    leakage.TOPIC,
    comparisons.TOPIC,
    judgement.TOPIC,
    capstone.TOPIC,
    folds.TOPIC,
    baselines.TOPIC,
    cohorts.TOPIC,
]


def load_bank(file: str | Path | None = None) -> Bank:
    """The built-in topics, followed by the ``TOPICS`` of an instructor's Python file."""
    if file is None:
        return Bank(TOPICS)
    path = Path(file)
    if not path.is_file():
        raise ValueError(f"The question bank {path} was not found. Check the name and the folder.")
    namespace: dict[str, object] = {"__name__": path.stem, "__file__": str(path)}
    try:
        # Only ever a file that the user names. Submissions cannot point to a bank.
        exec(compile(path.read_bytes(), str(path), "exec"), namespace)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        raise ValueError(f"Mend {path}{''.join(lines[-1:])}: {error!r}") from error
    own = namespace.get("TOPICS")
    if not isinstance(own, list | tuple) or not all(isinstance(topic, Topic) for topic in own):
        raise ValueError(f"{path} has no list of topics. End it with TOPICS = [Topic(...)].")
    return Bank(TOPICS, path, own)
