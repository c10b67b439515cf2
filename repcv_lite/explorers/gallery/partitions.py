"""Who lands in which fold?"""

import pandas as pd

from ... import Partitions, partition, simulate_study
from ...display.colours import GROUPED, MUTED, REPEAT, SECOND
from ...display.report import plural
from ...splitting.sampler import signature
from ..controls import DESIGNS, Control, constraints, keeps_families
from ..explorer import Explorer
from ..scene import Axis, Mark, Panel, Scene, rows

N, N_FAMILIES, MOST_FOLDS = 42, 7, 8
FOLD = Axis("Fold", MOST_FOLDS + 0.6, 0.4, tuple((k, str(k)) for k in range(1, MOST_FOLDS + 1)))


def individuals() -> pd.DataFrame:
    """A study small enough to show everyone, with relatives next to each other."""
    study = simulate_study(N, n_markers=50, n_families=N_FAMILIES, prevalence=0.25)
    return pd.DataFrame({"family": study.family - 1, "case": study.y == 1})


def partitions() -> Explorer:
    """Show who lands in which fold, under each of the four designs.

    The data are simulated. The controls are ``design``, ``n_folds`` and ``repeat``.
    """
    people = individuals()

    def compute(design: str, n_folds: int, repeat: int) -> Scene:
        if keeps_families(design) and n_folds > N_FAMILIES:
            raise ValueError(
                f"{N_FAMILIES} whole families cannot fill {n_folds} folds. "
                "Lower K, or choose a design that may split families."
            )
        if keeps_families(design) and n_folds == N_FAMILIES and repeat > 1:
            raise ValueError(
                "With one family in each fold there is only one partition, so there is "
                "nothing to repeat. Go back to repeat 1, or lower K."
            )
        rules = constraints(design, people["family"], people["case"])
        parts = partition(people, n_folds=n_folds, n_repeats=repeat, **rules)
        table = people.assign(fold=parts.table.iloc[:, -1])
        is_split = table.groupby("family")["fold"].nunique() > 1
        folds = table.groupby("fold")["case"].agg(["size", "sum"])
        sentence = _read(repeat, folds, is_split) + _seen_before(parts)
        return Scene([_places(table, is_split), _counts(folds)], [sentence])

    controls = [
        Control("design", "Design", DESIGNS, "random"),
        Control("n_folds", "Folds, K", range(2, MOST_FOLDS + 1), 4),
        Control("repeat", "Repeat", range(1, 21), 1, grid=range(1, 11)),
    ]
    note = (
        f"Simulated data: {N} individuals in {N_FAMILIES} families, of whom "
        f"{people['case'].sum()} are cases. Stratified designs share out the cases evenly, "
        "family-wise designs keep relatives together, and “both” tries to do the two at once."
    )
    return Explorer("partitions", "Who lands in which fold?", note, controls, compute)


def _places(table: pd.DataFrame, is_split: pd.Series) -> Panel:
    # Individuals stand in a row, with a gap after each family.
    table = table.assign(x=table.index + table["family"])
    spans = table.groupby("family")["x"].agg(["min", "max"])
    bands = rows(spans["min"] - 0.8, FOLD.low, spans["max"] + 0.8, FOLD.high)
    points = table[["x", "fold"]].to_numpy(dtype=float)
    letters = tuple(zip(spans.mean(axis=1), "ABCDEFG", strict=True))
    marks = [
        Mark("boxes", bands[is_split], MUTED, "Family split", opacity=0.16),
        Mark("boxes", bands[~is_split], GROUPED, "Family kept together", opacity=0.25),
        Mark("dots", points[~table["case"]], REPEAT, "Control", size=6),
        Mark("diamonds", points[table["case"]], SECOND, "Case", size=7),
    ]
    x = Axis("Family", -1.2, N + N_FAMILIES - 0.8, letters)
    return Panel("The fold of each individual", x, FOLD, marks)


def _counts(folds: pd.DataFrame) -> Panel:
    top, bottom = folds.index - 0.3, folds.index + 0.3
    marks = [
        Mark("boxes", rows(0, top, folds["sum"], bottom), SECOND, "Cases"),
        Mark("boxes", rows(folds["sum"], top, folds["size"], bottom), REPEAT, "Controls"),
    ]
    return Panel("What each fold holds", Axis("Individuals", 0, 26), FOLD, marks)


def _read(repeat: int, folds: pd.DataFrame, is_split: pd.Series) -> str:
    def listed(values: pd.Series) -> str:
        return f"{', '.join(map(str, values.iloc[:-1]))} and {values.iloc[-1]}"

    text = (
        f"In repeat {repeat}, the folds hold {listed(folds['size'])} individuals, "
        f"of whom {listed(folds['sum'])} are cases. "
    )
    if empty := int((folds["sum"] == 0).sum()):
        text += f"That leaves {plural(empty, 'fold')} with no case to test on. "
    if not is_split.any():
        return text + "No family is split, so every individual is predicted from other families."
    return text + (
        f"This partition splits {is_split.sum()} of the {N_FAMILIES} families, so their members "
        "are predicted with relatives in the training set."
    )


def _seen_before(parts: Partitions) -> str:
    """A few families can be balanced in so few ways that the sampler runs out of new ones."""
    drawn = [signature(folds) for folds in parts.folds]
    first = drawn.index(drawn[-1]) + 1
    if first == parts.n_repeats:
        return ""
    return (
        f" These are the folds of repeat {first} again, perhaps renumbered: {N_FAMILIES} families "
        "allow few partitions that are this well balanced."
    )
