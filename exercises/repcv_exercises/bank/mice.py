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
from ..questions.kinds import Given
from ..questions.topics import Topic

if TYPE_CHECKING:
    import pandas as pd

FOLDER = "mice-data"  # beside the notebook
MARKERS, TRAITS = "mice_markers.csv.gz", "mice_pheno.csv.gz"
FILES = [MARKERS, TRAITS, "README.md", "GPL-3.txt", "LGPL-3.txt"]
CHECKSUM = "4b27bc4b9a41ace6"  # of the values that are used: others would give other answers
N_FAMILIES, N_FOLDS, N_REPEATS, N_RESAMPLES = 85, 5, 10, 1000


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


@cache
def column(name: str) -> np.ndarray:
    return np.asarray(males()[1][name])


@dataclass(frozen=True)
class Share:
    """One student's mice, as rows of `males`."""

    rows: np.ndarray  # those that are weighed first, and cross-validated
    folds: dict[str, np.ndarray]  # repeats × mice, for each design
    tests: dict[str, np.ndarray]  # the brothers that are held back, and the other families


def share(seed: int) -> Share:
    """Some of the families, less a third of each. A family never loses its only mouse."""
    draws, family = Draws("families", seed), column("family")
    own = draws.shuffled(np.unique(family).tolist())[:N_FAMILIES]
    kept, brothers = [], []
    for label in own:
        members = draws.shuffled(np.flatnonzero(family == label).tolist())
        third = round(len(members) / 3)
        brothers += members[:third]
        kept += members[third:]
    rows = np.sort(kept)
    tests = {"brothers": np.sort(brothers), "new": np.flatnonzero(~np.isin(family, own))}
    return Share(rows, both_designs(draws, family[rows]), tests)


def both_designs(draws: Draws, family: np.ndarray) -> dict[str, np.ndarray]:
    units = {"random": np.arange(len(family)), "family": family}
    return {
        design: np.array([deal(draws, groups) for _ in range(N_REPEATS)])
        for design, groups in units.items()
    }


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


@cache
def resamples(n: int) -> np.ndarray:
    """Rows of n positions, drawn with replacement. One set serves all tests of n families."""
    return Draws("resamples", n).integers(0, n - 1, N_RESAMPLES * n).reshape(N_RESAMPLES, n)


def tables(rows: np.ndarray, suffix: str = "") -> Given:
    """Some mice as the student gets them."""
    markers, traits = (table.iloc[rows] for table in males())
    named = {"X": markers.astype(float), "y": traits["weight"], "family": traits["family"]}
    return {name + suffix: table for name, table in named.items()}


def fold_tables(own: Share) -> Given:
    import pandas as pd

    ids, repeats = males()[1].index[own.rows], [f"repeat_{r + 1}" for r in range(N_REPEATS)]
    return {f"{d}_folds": pd.DataFrame(folds.T + 1, ids, repeats) for d, folds in own.folds.items()}
