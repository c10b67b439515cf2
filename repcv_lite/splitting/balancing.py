"""Share whole groups out among the folds, evenly in size and in each stratum."""

import numpy as np

from ..arrays import Array
from .labels import cross_count

TOLERANCE = 0.05  # A fold may be this far from its share, in size and in each stratum.
DEALS = 4  # Fresh starts for a design with few groups, which can be hard to balance.
CANDIDATES = 32  # Groups weighed up in each step.
PATIENCE = 4  # Steps without a gain before a deal is given up.


def group_counts(groups: Array, strata: Array | None) -> Array:
    """One row per group: its size, then its members in each stratum."""
    sizes = np.bincount(groups)[:, None]
    if strata is None:
        return sizes
    by_stratum = cross_count(groups, strata, (len(sizes), strata.max() + 1))
    return np.hstack([sizes, by_stratum[:, by_stratum.any(axis=0)]])


def place_groups(counts: Array, n_folds: int, rng: np.random.Generator, slack: float) -> Array:
    """Each group's fold: the first deal that can be balanced, or else the closest."""
    attempts = []
    for _ in range(DEALS if len(counts) <= 2 * CANDIDATES else 1):
        folds = deal_groups(counts[:, 0], n_folds, rng, slack)
        imbalance = balance(folds, counts, n_folds, rng, slack)
        if imbalance == 0:
            return folds
        attempts.append((imbalance, folds))
    return min(attempts, key=lambda attempt: attempt[0])[1]


def deal_groups(sizes: Array, n_folds: int, rng: np.random.Generator, slack: float) -> Array:
    """Deal the large groups in turn, then pour the others into the room that is left."""
    share = sizes.sum() / n_folds
    order = rng.permutation(len(sizes))
    large = sizes[order] > slack * share / 4
    order = np.concatenate([order[large], order[~large]])
    dealt, poured = np.split(order, [max(n_folds, large.sum())])  # No fold stays empty.

    folds = np.empty(len(sizes), dtype=np.int32)
    folds[dealt] = np.arange(len(dealt)) % n_folds
    if len(poured):
        room = np.maximum(share - np.bincount(folds[dealt], sizes[dealt]), 0).cumsum()
        middles = (sizes[poured].cumsum() - sizes[poured] / 2) / sizes[poured].sum()
        folds[poured] = np.searchsorted(room, middles * room[-1])
    return folds


def balance(
    folds: Array, counts: Array, n_folds: int, rng: np.random.Generator, slack: float
) -> float:
    """Move and swap groups, in place, and return the imbalance that is left.

    It stops as soon as the folds are balanced enough. Going on to the best
    partition would remove the very variation that repeats are meant to show.
    """
    totals = np.column_stack([np.bincount(folds, column) for column in counts.T])
    share = totals.mean(axis=0)
    allowed = slack * np.maximum(TOLERANCE * share, 0.999)  # Rounding is always allowed.
    enough_groups = np.count_nonzero(counts, axis=0) >= n_folds  # to give every fold the stratum

    def excess(totals: Array) -> Array:
        beyond: Array = np.maximum(np.abs(totals - share) - allowed, 0) / np.maximum(share, 1)
        return np.asarray(beyond**2 + (enough_groups & (totals == 0)))

    failures = 0
    exhaustive = len(counts) <= CANDIDATES
    while (now := excess(totals)).any() and failures < (1 if exhaustive else PATIENCE):
        movers, partners = pick_candidates(counts, now.sum(axis=0), rng)
        # A move is a swap with nobody, so each fold also offers an empty partner.
        offers = np.vstack([counts[partners], np.zeros_like(totals)])
        source = folds[movers][:, None]
        target = np.concatenate([folds[partners], np.arange(n_folds)])
        flow = counts[movers][:, None] - offers
        left, joined = totals[source] - flow, totals[target] + flow
        gain = (now[source] + now[target] - excess(left) - excess(joined)).sum(axis=2)
        gain[(source == target) | (left[:, :, 0] == 0)] = 0

        # Any good step will do: always taking the best would favour a few partitions.
        score = np.where(gain > 1e-12, gain * rng.random(gain.shape), 0)
        i, j = np.unravel_index(score.argmax(), gain.shape)
        if score[i, j] == 0:
            failures += 1
            continue
        failures = 0
        totals[source[i, 0]], totals[target[j]] = left[i, j], joined[i, j]
        folds[movers[i]] = target[j]
        if j < len(partners):
            folds[partners[j]] = source[i, 0]
    return float(now.sum())


def pick_candidates(
    counts: Array, unbalanced: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Groups to move, favouring those rich in something out of balance, and swap partners."""
    if len(counts) <= CANDIDATES:
        return np.arange(len(counts)), np.arange(len(counts))
    column = rng.choice(np.flatnonzero(unbalanced))
    urgency = (counts[:, column] + 1e-6) / rng.exponential(size=len(counts))
    movers = np.sort(np.argpartition(urgency, -CANDIDATES)[-CANDIDATES:])
    return movers, rng.integers(len(counts), size=CANDIDATES // 2)
