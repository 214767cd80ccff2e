"""Functions as polynomials, good to ten digits. The C library's own take one number at a time."""

import math

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from iparse_cli.compiling import compiled

_LARGEST_LOGIT = 600.0
_SURE = 6.5
"""So many deviations from its mean, the normal distribution has no weight left."""


@compiled(inline="always")
def exp(logit: float) -> float:
    """That of a 1,024th of the logit, squared ten times."""
    small = min(max(logit, -_LARGEST_LOGIT), _LARGEST_LOGIT) / 1024
    value = 1.0
    for term in range(9, 0, -1):
        value = 1 + value * (small * (1 / term))
    for _ in range(10):
        value *= value
    return value


def _odd_part(scaled_square: float) -> float:
    x = _SURE * math.sqrt((scaled_square + 1) / 2)
    return math.erf(x / math.sqrt(2)) / (2 * x)


_ODD_PART = Chebyshev.interpolate(np.vectorize(_odd_part), 23).convert(kind=Polynomial).coef[::-1].reshape(-1, 4).copy()


@compiled(inline="always")
def normal_cdf(x: float) -> float:
    x = min(max(x, -_SURE), _SURE)
    t = x * x * (2 / _SURE**2) - 1
    # Horner's rule on every fourth term, so that four sums go on at once.
    fourth, a, b, c, d = t**4, 0.0, 0.0, 0.0, 0.0
    for at in range(len(_ODD_PART)):
        a, b = a * fourth + _ODD_PART[at, 0], b * fourth + _ODD_PART[at, 1]
        c, d = c * fourth + _ODD_PART[at, 2], d * fourth + _ODD_PART[at, 3]
    return 0.5 + x * ((a * t + b) * (t * t) + (c * t + d))
