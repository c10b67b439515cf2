"""Made-up repeat estimates, and the ways to show them.

Retired questions draw with these too, so what they return must not change.
"""

import numpy as np

from ..questions.draws import Draws
from ..questions.kinds import Given
from ..questions.markup import table
from ..questions.pictures import repeat_plot

# For each metric, the direction in which it improves, and typical values in thousandths.
METRICS = {"MSE": (-1, 750, 950), "Correlation r": (1, 350, 500)}
MODELS = ["Ridge", "Forest"]


def noise(draws: Draws, reach: int, size: int) -> np.ndarray:
    """Whole numbers within `reach` of zero, and more often near it."""
    return np.asarray(draws.integers(0, reach, size) - draws.integers(0, reach, size))


def scores(draws: Draws, skill: np.ndarray) -> Given:
    """Turn thousandths of skill into estimates, for a metric where up is better or worse."""
    metric = draws.pick(list(METRICS))
    sign, low, high = METRICS[metric]
    return {"metric": metric, "estimates": (draws.integer(low, high) + sign * skill) / 1000}


def skill_of(g: Given) -> np.ndarray:
    return np.asarray(METRICS[g["metric"]][0] * g["estimates"])


def draw_tail(draws: Draws) -> Given:
    way = draws.pick([-1, 1])
    tail = np.array([40, 55, 75, 100, 135]) + draws.integers(0, 10, 5)
    return scores(draws, way * np.array(draws.shuffled([*tail, *noise(draws, 25, 25)])))


def tail_sides(g: Given) -> list[str]:
    """The side that has the long tail, and the other."""
    is_worse = skill_of(g).mean() < np.median(skill_of(g))
    return ["worse", "better"] if is_worse else ["better", "worse"]


def draw_clusters(draws: Draws) -> Given:
    switch, step = draws.integer(7, 13), draws.pick([-1, 1]) * draws.integer(100, 150)
    skill = noise(draws, 25, 20) + step * (np.arange(20) >= switch)
    return scores(draws, skill) | {"switch": switch, "design": draws.pick(["family", "random"])}


def runs(g: Given) -> dict[str, str]:
    """Which repeats had which design. Relatives in training make random folds score better."""
    first, second = f"1 to {g['switch']}", f"{g['switch'] + 1} to 20"
    if skill_of(g)[0] > skill_of(g)[-1]:
        return {"random": first, "family": second}
    return {"family": first, "random": second}


def draw_odd_repeats(draws: Draws, lead: tuple[int, int], lag: tuple[int, int]) -> Given:
    """Twelve repeats, of which one is better than the crowd and one is worse."""
    odd = [draws.integer(*lead), -draws.integer(*lag)]
    return scores(draws, np.array(draws.shuffled([*odd, *noise(draws, 25, 10)])))


def draw_pairs(draws: Draws) -> Given:
    """The difficulty that both models share dwarfs the lead of one of them."""
    difficulty = np.array(draws.shuffled(range(-55, 56, 10))) + draws.integers(-4, 4, 12)
    return scores(
        draws, np.array(draws.shuffled([difficulty, difficulty + draws.integers(15, 25, 12)]))
    )


def ranking(g: Given) -> list[str]:
    return [MODELS[i] for i in np.argsort(-skill_of(g).mean(axis=1))]


def plot(g: Given, unit: str = "Repeat") -> str:
    rows = np.atleast_2d(g["estimates"])
    names = MODELS if len(rows) > 1 else ["Estimates"]
    return repeat_plot(g["metric"], dict(zip(names, rows, strict=True)), unit)


def two_reports(g: Given, more: dict[str, list[str]]) -> str:
    """The figures of two reports side by side, with `more` rows below them."""
    rows = {
        "Mean": [f"{row.mean():.3f}" for row in g["estimates"]],
        "Range": [f"{row.min():.3f} to {row.max():.3f}" for row in g["estimates"]],
        "SD of repeats": [f"{row.std(ddof=1):.4f}" for row in g["estimates"]],
    }
    header = ["Correlation r", "Report 1", "Report 2"]
    return table(header, [[label, *cells] for label, cells in (rows | more).items()])
