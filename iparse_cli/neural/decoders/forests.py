"""The distribution over a sentence's bracketings: its normaliser, and how likely each phrase is.

A bracketing is a set of labelled spans that do not cross, and its weight is the product of their odds against
having no label. Each set is counted once, however flat it is, by this grammar:

    forest → inner | phrase        any bracketing of a stretch
    inner  → word | item forest    one with no phrase over the whole stretch
    item   → word | phrase
    phrase → a label over an inner

Labels fall into kinds by which words they may hold directly, and all but ``phrase`` come once for each kind of
parent. The top of the sentence is of kind 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.neural.decoders.arrays import Floats

IMPOSSIBLE = -1e6
"""A log weight. It is finite so that differences between two of them are numbers."""


class Forests(NamedTuple):
    log_totals: Floats
    """For each sentence, the logarithm of the summed weights of its bracketings."""
    marginals: Floats
    """``[sentence, kind, start, width]``: the probability of a phrase of that kind over that span."""


def sum_forests(log_odds: Floats, may_hold: NDArray[np.bool_], lengths: NDArray[np.int64]) -> Forests:
    """The inside-outside algorithm.

    ``log_odds`` is ``[sentence, kind, start, width]``, and ``may_hold`` is ``[sentence, kind, word]``.
    """
    n = log_odds.shape[2] - 1
    # forest is indexed by [end, n - width], so that the second parts of all splits are a plain slice.
    inner, item, forest = np.zeros((3, *log_odds.shape))
    phrase = np.zeros_like(inner[:, :1])

    def splits(width: int) -> Floats:
        starts = n - width + 1
        return item[:, :, :starts, 1:width] + forest[:, :, width:, starts:n]

    for width in range(1, n + 1):
        cells = np.s_[:, :, : n - width + 1, width]
        inner[cells] = np.where(may_hold, 0.0, IMPOSSIBLE) if width == 1 else _log_sum(splits(width), axis=3)
        phrase[cells] = _log_sum(log_odds[cells] + inner[cells], axis=1)[:, None]
        forest[:, :, width:, n - width] = either = np.logaddexp(inner[cells], phrase[cells])
        item[cells] = either if width == 1 else phrase[cells]

    # From the top down, each symbol passes its probability on to its parts.
    whole = np.arange(len(lengths)), 0, lengths, n - lengths
    of_item, of_forest, marginals = np.zeros((3, *log_odds.shape))
    of_forest[whole] = 1
    for width in range(n, 0, -1):
        starts = n - width + 1
        cells, by_end = np.s_[:, :, :starts, width], np.s_[:, :, width:, n - width]
        of_either = of_forest[by_end] + (of_item[cells] if width == 1 else 0)
        of_phrase = of_either * np.exp(phrase[cells] - forest[by_end]) + (0 if width == 1 else of_item[cells])
        marginals[cells] = of_phrase.sum(1, keepdims=True) * np.exp(log_odds[cells] + inner[cells] - phrase[cells])
        if width > 1:
            of_inner = of_either * np.exp(inner[cells] - forest[by_end]) + marginals[cells]
            of_splits = of_inner[..., None] * np.exp(splits(width) - inner[cells][..., None])
            of_item[:, :, :starts, 1:width] += of_splits
            of_forest[:, :, width:, starts:n] += of_splits
    return Forests(forest[whole], marginals)


def _log_sum(values: Floats, axis: int) -> Floats:
    peak = values.max(axis, keepdims=True)
    return np.log(np.exp(values - peak).sum(axis)) + peak.squeeze(axis)
