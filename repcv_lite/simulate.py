"""Simulated studies. Unlike a real study, one of these can be sampled again."""

from dataclasses import dataclass
from numbers import Real

import numpy as np

from .arrays import Array, require_memory, whole_number

SITE_CORRELATION = 0.7  # between the marker effects at site 1 and at another site
SITE_SHIFT = 0.5  # SD of the other sites' means, in SDs of the trait


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What `simulate_study` returns.

    Attributes
    ----------
    X : array
        The markers, each 0, 1 or 2, with one row per individual.
    y : array
        The trait; or, given a prevalence, 1 for a case and 0 for a control.
    family : array
        Each individual's family, counted from 1.
    site : array
        Each individual's site, counted from 1.
    """

    X: Array
    y: Array
    family: Array
    site: Array

    def __repr__(self) -> str:
        return f"<Study with y, family and site for X, of {len(self.X):,} × {self.X.shape[1]:,}>"


def simulate_study(
    n: int = 200,
    *,
    n_markers: int = 500,
    n_families: int = 20,
    n_sites: int = 1,
    heritability: float = 0.5,
    prevalence: float | None = None,
    population: int = 0,
    seed: int = 0,
) -> Study:
    """Sample families of full siblings from a simulated population.

    Markers are unlinked, and each has a small additive effect. At site 1 the trait
    has mean 0 and variance 1 in the population.

    Parameters
    ----------
    n, n_markers, n_families : int
        The numbers of individuals, markers and families, which are of equal size as
        far as possible. With ``n_families=n`` nobody is related.
    n_sites : int
        Each family lives at one site. Sites after the first have a shifted mean
        and partly different marker effects.
    heritability : float
        The share of the trait's variance that the markers explain. 0 gives pure noise.
    prevalence : float, optional
        Make ``y`` binary: this share of the study, with the highest trait values, are cases.
    population : int
        Fixes the marker effects, the allele frequencies and the sites.
    seed : int
        A new seed samples new families from the same population.

    Examples
    --------
    >>> study = simulate_study(100, prevalence=0.2)
    >>> study.X.shape, int(study.y.sum())
    ((100, 500), 20)
    """
    n, n_markers = whole_number("n", n, 2), whole_number("n_markers", n_markers, 1)
    if not whole_number("n_sites", n_sites, 1) <= whole_number("n_families", n_families, 1) <= n:
        raise ValueError(
            f"n={n}, n_families={n_families} and n_sites={n_sites} do not fit: each family needs "
            "an individual, and each site a family. Use fewer families or sites."
        )
    if not (isinstance(heritability, Real) and 0 <= heritability <= 1):
        raise ValueError(f"heritability must be between 0 and 1, not {heritability!r}.")
    if prevalence is not None and not (
        isinstance(prevalence, Real) and 0.5 < prevalence * n < n - 0.5
    ):
        raise ValueError(
            f"prevalence must be a proportion that leaves at least one case and one control "
            f"among {n} individuals, not {prevalence!r}."
        )
    require_memory(20 * n * n_markers, f"{n:,} × {n_markers:,} markers", "Simulate fewer.")

    population = whole_number("population", population, 0)
    frequency, effects, shifts = draw_population(n_markers, n_sites, population)
    rng = np.random.default_rng([1, population, whole_number("seed", seed, 0)])
    family = np.arange(n) * n_families // n
    site = family * n_sites // n_families
    X = draw_siblings(frequency, family, rng)

    genetic = (X @ effects.T - 2 * frequency @ effects.T)[np.arange(n), site]
    noise = rng.standard_normal(n)
    y = np.sqrt(heritability) * genetic + np.sqrt(1 - heritability) * noise + shifts[site]
    if prevalence is not None:
        rank = (-y).argsort(kind="stable").argsort()
        y = (rank < round(prevalence * n)).astype(int)
    return Study(X, y, family + 1, site + 1)


def draw_population(n_markers: int, n_sites: int, population: int) -> tuple[Array, Array, Array]:
    """Allele frequencies, and each site's marker effects and mean."""
    rng = np.random.default_rng([0, population])
    frequency = rng.uniform(0.1, 0.9, n_markers)
    draws = rng.standard_normal((n_sites, n_markers + 1))  # Adding a site changes no other.
    effects, shifts = draws[:, 1:], SITE_SHIFT * draws[:, 0]
    effects[1:] = SITE_CORRELATION * effects[0] + np.sqrt(1 - SITE_CORRELATION**2) * effects[1:]
    shifts[0] = 0
    genetic_variance = effects**2 @ (2 * frequency * (1 - frequency))
    return frequency, effects / np.sqrt(genetic_variance)[:, None], shifts


def draw_siblings(frequency: Array, family: Array, rng: np.random.Generator) -> Array:
    """At every marker, a child gets one of the two alleles of each parent."""
    X = np.zeros((len(family), len(frequency)), dtype=np.int8)
    for _parent in range(2):
        alleles = rng.random((2, family.max() + 1, len(frequency)), np.float32) < frequency
        first = rng.integers(2, size=X.shape, dtype=bool)
        X += (first & alleles[0][family]) | (~first & alleles[1][family])
    return X.astype(float)  # int8 would overflow in a student's X @ X.T.
