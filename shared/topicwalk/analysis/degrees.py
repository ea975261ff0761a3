"""Distributions of degrees, and the power laws that fit their tails."""

import msgspec
import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import zeta

# The lower cutoffs of the thesis's Table 3.1.
THESIS_XMIN = {"in": 10, "out": 12}
SHORTEST_TAIL = 50
_EXPONENTS = (1.01, 30.0)


class PowerLaw(msgspec.Struct, omit_defaults=True):
    """A fit to the `tail` nodes whose degree is `xmin` or more.

    `distance` is Kolmogorov and Smirnov's, between those degrees and a best fit.
    """

    exponent: float
    xmin: int
    tail: int
    distance: float | None = None


class Degrees(msgspec.Struct):
    """`counts` pairs each degree that occurs with its number of nodes."""

    mean: float
    highest: int
    power_law: PowerLaw | None
    best_power_law: PowerLaw | None
    counts: list[tuple[int, int]]


def describe_degrees(degrees: np.ndarray, xmin: int) -> Degrees:
    values, counts = np.unique(degrees, return_counts=True)
    return Degrees(
        mean=float(degrees.mean()),
        highest=int(values[-1]),
        power_law=_published_fit(values[values >= xmin], counts[values >= xmin], xmin),
        best_power_law=_best_fit(values[values > 0], counts[values > 0]),
        counts=list(zip(values.tolist(), counts.tolist(), strict=True)),
    )


def _published_fit(values: np.ndarray, counts: np.ndarray, xmin: int) -> PowerLaw | None:
    """1 + n / Σ ln(x / xmin). It is meant for real numbers, and runs high on whole ones."""
    spread, tail = float(counts @ np.log(values / xmin)), int(counts.sum())
    return PowerLaw(1 + tail / spread, xmin, tail) if spread else None


def _best_fit(values: np.ndarray, counts: np.ndarray) -> PowerLaw | None:
    """Clauset, Shalizi and Newman's: the cutoff whose likeliest discrete law is nearest."""
    tails = counts[::-1].cumsum()[::-1]
    starts = np.flatnonzero(tails[:-1] >= SHORTEST_TAIL)
    fits = [_likeliest(values[start:], counts[start:]) for start in starts]
    return min(fits, key=lambda fit: fit.distance or 0, default=None)


def _likeliest(values: np.ndarray, counts: np.ndarray) -> PowerLaw:
    xmin, tail = int(values[0]), int(counts.sum())
    mean_log = counts @ np.log(values) / tail
    best = minimize_scalar(lambda a: a * mean_log + np.log(zeta(a, xmin)), bounds=_EXPONENTS)
    # The gap between two step functions is widest just before or just after an observed value.
    above = 1 - counts.cumsum() / tail
    observed = np.concatenate([above + counts / tail, above])
    expected = zeta(best.x, np.concatenate([values, values + 1])) / zeta(best.x, xmin)
    return PowerLaw(float(best.x), xmin, tail, float(np.abs(observed - expected).max()))
