"""The capstone's mice: where their files are, and each student's share of them.

The files have a licence of their own, so they are not in the package.
"""

from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..questions.draws import Draws
from ..questions.topics import Topic

if TYPE_CHECKING:
    import pandas as pd

FOLDER = "mice-data"  # beside the notebook
MARKERS, TRAITS = "mice_markers.csv.gz", "mice_pheno.csv.gz"
FILES = [MARKERS, TRAITS, "README.md", "GPL-3.txt", "LGPL-3.txt"]
CHECKSUM = "4b27bc4b9a41ace6"  # of the values that are used: others would give other answers
N_MICE, N_FOLDS, N_REPEATS = 300, 5, 10


class MissingData(ValueError):
    """The mice are in none of the places where we look."""


def find_folder() -> Path:
    """The folder that was handed out, or else the book's data in a clone of the kit."""
    here = Path.cwd()
    clones = [here, *here.parents, Path(__file__).parents[3]]
    for folder in [here / FOLDER, *(clone / "book" / "data" for clone in clones)]:
        if (folder / MARKERS).is_file() and (folder / TRAITS).is_file():
            return folder
    raise MissingData(
        f"The capstone needs {MARKERS} and {TRAITS}, which are not installed with the library. "
        f"Put the folder {FOLDER} that came with its notebook in {here}. If you have none, copy "
        "book/data from a clone of the kit, and give it that name."
    )


def hand_out(topics: list[Topic]) -> tuple[list[Topic], dict[str, bytes]]:
    """The topics that can be set, and the data, credit and licence to put beside them."""
    others = [topic for topic in topics if not topic.needs_data]
    if len(others) == len(topics):
        return topics, {}
    try:
        folder = find_folder()
    except MissingData as error:
        if not others:
            raise
        print(f"Left out: the capstone. {error}")
        return others, {}
    return topics, {f"{FOLDER}/{name}": (folder / name).read_bytes() for name in FILES}


@cache
def males() -> tuple["pd.DataFrame", "pd.DataFrame"]:
    """Markers and traits. Within one sex, weight needs no adjusting."""
    import pandas as pd  # No other question waits for it.

    folder = find_folder()
    remedy = f"The files in {folder} are not the capstone's. Replace them with fresh copies."
    try:
        traits = pd.read_csv(folder / TRAITS, index_col="mouse").query("sex == 'M'")
        traits = traits[["family", "year", "weight"]]
        markers = pd.read_csv(folder / MARKERS, index_col="mouse").loc[traits.index]
        markers = pd.DataFrame(markers.to_numpy(np.int8), markers.index, markers.columns)
    except Exception as error:
        raise ValueError(remedy) from error
    values = traits.to_csv(float_format="%.2f", lineterminator="\n").encode()
    if sha256(values + markers.to_numpy().tobytes()).hexdigest()[:16] != CHECKSUM:
        raise ValueError(remedy)
    return markers, traits


@dataclass(frozen=True)
class Share:
    """One student's mice, as rows of `males`, and their folds as repeats × mice."""

    rows: np.ndarray
    later: np.ndarray
    folds: dict[str, np.ndarray]  # for each design


def share(seed: int) -> Share:
    """Mice of 2003, and those of 2004 whose families had no male measured in 2003."""
    draws, traits = Draws("mice", seed), males()[1]
    family, early = traits["family"].to_numpy(), traits["year"].to_numpy() == 2003
    rows = np.sort(draws.shuffled(np.flatnonzero(early).tolist())[:N_MICE])
    units = {"random": np.arange(N_MICE), "family": family[rows]}
    folds = {
        design: np.array([deal(draws, groups) for _ in range(N_REPEATS)])
        for design, groups in units.items()
    }
    return Share(rows, np.flatnonzero(~np.isin(family, family[early])), folds)


def deal(draws: Draws, groups: np.ndarray) -> np.ndarray:
    """Shuffle the groups, and give each to the smallest fold so far.

    `partition` would use NumPy's generator, whose draws may change between versions.
    """
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    filled, fold_of = [0] * N_FOLDS, np.empty(len(sizes), dtype=int)
    for group, size in draws.shuffled(enumerate(sizes.tolist())):
        fold_of[group] = fold = filled.index(min(filled))
        filled[fold] += size
    return np.asarray(fold_of[codes])


def tables(seed: int) -> dict[str, "pd.DataFrame | pd.Series"]:
    """A share as the student gets it."""
    import pandas as pd

    (markers, traits), own = males(), share(seed)
    ids, repeats = traits.index[own.rows], [f"repeat_{r + 1}" for r in range(N_REPEATS)]
    return {
        "X": markers.iloc[own.rows].astype(float),
        "y": traits["weight"].iloc[own.rows],
        "family": traits["family"].iloc[own.rows],
        **{f"{d}_folds": pd.DataFrame(folds.T + 1, ids, repeats) for d, folds in own.folds.items()},
        "X_2004": markers.iloc[own.later].astype(float),
        "y_2004": traits["weight"].iloc[own.later],
    }
