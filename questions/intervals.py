"""95% intervals for shares and for means of scores. All values run from 0 to 1."""

from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    n: int


def wilson(hits: float, n: int) -> Estimate | None:
    """A share with Wilson's interval, or None when there is nothing to count."""
    if not n:
        return None
    share, spread = hits / n, _Z**2 / n
    centre = (share + spread / 2) / (1 + spread)
    half = _Z * sqrt(share * (1 - share) / n + spread / (4 * n)) / (1 + spread)
    return Estimate(share, max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half)), n)


def mean_from_sums(total: float, squares: float, n: int) -> Estimate | None:
    """The mean of `n` scores, from their sum and the sum of their squares.

    The normal interval has no width when a few scores happen to agree. So, as Agresti and Coull do for
    shares, it is taken after adding z²/2 scores of 0 and as many of 1.
    """
    if not n:
        return None
    mean, count = total / n, n + _Z**2
    centre = (total + _Z**2 / 2) / count
    half = _Z * sqrt(max(0.0, (squares + _Z**2 / 2) / count - centre**2) / count)
    return Estimate(mean, max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half)), n)


def mean_of(scores: Iterable[float]) -> Estimate | None:
    values = list(scores)
    return mean_from_sums(sum(values), sum(value**2 for value in values), len(values))
