"""The best few bracketings of one sentence, by the grammar in forests.py."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.neural.decoders.arrays import Floats, Indices

Bracket = tuple[int, int, int]
"""A start, an end and a label's number."""


class Ranked(NamedTuple):
    log_weight: float
    brackets: list[Bracket]
    """In the order in which they open."""


class _Chart:
    """For one symbol, ``[kind, start, width, rank]``: each derivation's log weight, and which candidate it was."""

    def __init__(self, kinds: int, length: int, k: int) -> None:
        self.weights = np.full((kinds, length + 1, length + 1, k), -np.inf)
        self.choices = np.zeros(self.weights.shape, np.int32)

    def keep_best(self, width: int, candidates: Floats) -> None:
        """``candidates`` is ``[kind, start, candidate]``, and has at least k of them."""
        k, starts = self.weights.shape[3], candidates.shape[1]
        if k == 1:  # Every parse that breaks a rule comes this way.
            self.weights[:, :starts, width, 0] = candidates.max(2)
            self.choices[:, :starts, width, 0] = candidates.argmax(2)
            return
        best = np.argpartition(-candidates, k - 1, axis=2)[..., :k]
        weights = np.take_along_axis(candidates, best, 2)
        order = np.argsort(-weights, axis=2, kind="stable")
        self.weights[:, :starts, width] = np.take_along_axis(weights, order, 2)
        self.choices[:, :starts, width] = np.take_along_axis(best, order, 2)


def best_bracketings(log_odds: Floats, kinds: Indices, may_hold: NDArray[np.bool_], k: int) -> list[Ranked]:
    """Up to ``k``, best first.

    ``log_odds`` is ``[start, width, label]``, ``kinds`` has each label's kind, and ``may_hold`` is ``[kind, word]``.
    """
    kind_count, n = may_hold.shape
    inner, forest, phrase = _Chart(kind_count, n, k), _Chart(kind_count, n, k), _Chart(1, n, k)
    # The ath best of one part with the bth best of the other is beaten by a * b - 1 other pairs.
    left_ranks, right_ranks = np.nonzero(np.outer(np.arange(1, k + 1), np.arange(1, k + 1)) <= k)
    item = np.full_like(inner.weights, -np.inf)
    inner.weights[:, :n, 1, 0] = np.where(may_hold, 0.0, -np.inf)
    for width in range(1, n + 1):
        starts = n - width + 1
        if width > 1:
            first_widths = np.arange(1, width)
            rests = forest.weights[:, np.arange(starts)[:, None] + first_widths, width - first_widths]
            pairs = item[:, :starts, 1:width][..., left_ranks] + rests[..., right_ranks]
            inner.keep_best(width, pairs.reshape(kind_count, starts, -1))
        under = inner.weights[:, :starts, width]
        labelled = log_odds[:starts, width, :, None] + under[kinds].transpose(1, 0, 2)
        phrase.keep_best(width, labelled.reshape(1, starts, -1))
        over = np.broadcast_to(phrase.weights[:, :starts, width], under.shape)
        forest.keep_best(width, np.concatenate([under, over], axis=2))
        item[:, :starts, width] = forest.weights[:, :starts, width] if width == 1 else over

    def brackets(rank: int) -> list[Bracket]:
        found = []
        pending = [(forest, 0, 0, n, rank)]
        while pending:
            symbol, kind, start, width, rank = pending.pop()
            choice = int(symbol.choices[kind, start, width, rank])
            if symbol is forest:
                pending.append(
                    (inner, kind, start, width, choice) if choice < k else (phrase, 0, start, width, choice - k)
                )
            elif symbol is phrase:
                label, rank = divmod(choice, k)
                found.append((start, start + width, label))
                pending.append((inner, int(kinds[label]), start, width, rank))
            elif width > 1:
                split, pair = divmod(choice, len(left_ranks))
                pending.append((forest, kind, start + split + 1, width - split - 1, right_ranks[pair]))
                first_symbol, first_kind = (phrase, 0) if split else (forest, kind)
                pending.append((first_symbol, first_kind, start, split + 1, left_ranks[pair]))
        return found

    weights = forest.weights[0, 0, n].tolist()
    return [Ranked(weight, brackets(rank)) for rank, weight in enumerate(weights) if weight > -np.inf]
