"""The paired bootstrap: is one system better than another on these sentences, or only luckier?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.scoring.counts import Counts

SAMPLES = 10_000
_DRAWS_AT_ONCE = 2_000_000


class Bootstrap(NamedTuple):
    """The second system's F1 minus the first's, with a 95% interval and a two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float
    samples: int
    seed: int


def paired_bootstrap(first: Sequence[Counts], second: Sequence[Counts], seed: int) -> Bootstrap:
    """Both systems' counts are for the same gold sentences, which are drawn with replacement."""
    counts = np.hstack([np.array(first), np.array(second)]).astype(float)
    chance = np.random.default_rng(seed)
    step = max(_DRAWS_AT_ONCE // len(counts), 1)
    totals = []
    for done in range(0, SAMPLES, step):
        draws = chance.integers(len(counts), size=(min(step, SAMPLES - done), len(counts)))
        totals.append(np.array([np.bincount(draw, minlength=len(counts)) for draw in draws]) @ counts)
    differences = _f1_difference(np.vstack(totals))
    observed = _f1_difference(counts.sum(axis=0, keepdims=True))[0]
    # Centred on the observed difference, the samples show what chance alone would give.
    as_extreme = (np.abs(differences - observed) >= abs(observed)).sum()
    low, high = np.percentile(differences, [2.5, 97.5])
    return Bootstrap(float(observed), float(low), float(high), float((as_extreme + 1) / (SAMPLES + 1)), SAMPLES, seed)


def _f1_difference(totals: NDArray) -> NDArray:
    first, second = (200 * matched / np.maximum(gold + ours, 1) for matched, gold, ours in np.split(totals.T, 2))
    return second - first
