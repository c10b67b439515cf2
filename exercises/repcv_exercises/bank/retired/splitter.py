"""Version 1 of the family-wise splitter, which passed any valid folds, however lopsided."""

from collections.abc import Callable
from dataclasses import replace

from ...questions.code_questions import Code, Outputs
from ...questions.kinds import Given


def first_splitter(second: Code, diagnose: Callable[[Outputs, Given], str | None]) -> Code:
    return replace(
        second,
        version=1,
        prompt="`family` holds each individual's family. Return a fold number for each "
        "individual, from 1 to `n_folds`, so that no family is split and no fold is empty. The "
        "same seed must give the same folds, and other seeds other partitions.",
        calls=lambda g: [(g["family"], g["n_folds"], g["seed"] + step) for step in (0, 1, 2, 3, 0)],
        diagnose=diagnose,
        mistakes=[m for m in second.mistakes if m.name not in ("lopsided-folds", "few-partitions")],
    )
