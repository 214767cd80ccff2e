"""The span head's scores as a distribution over trees, in which some phrases may not hold some words directly."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from iparse_cli.data.normalise import Chain
from iparse_cli.neural.decoders.arrays import Floats, Indices
from iparse_cli.neural.decoders.forests import IMPOSSIBLE, Forests, sum_forests
from iparse_cli.neural.decoders.k_best import Bracket, Ranked, best_bracketings


class SpanDistribution:
    """Chains are numbered here without the empty one, against which all odds are taken."""

    def __init__(self, chains: Sequence[Chain], forbidden_children: Mapping[str, Sequence[str]]) -> None:
        innermost = [labels[-1] for labels in chains]
        parents = [parent for parent in forbidden_children if parent in innermost]
        self._forbidden = [frozenset(), *(frozenset(forbidden_children[parent]) for parent in parents)]
        self._kind_list = [parents.index(label) + 1 if label in parents else 0 for label in innermost]
        self._kinds = np.array(self._kind_list, np.int64)
        self.is_constrained = bool(parents)

    def is_possible(self, brackets: Sequence[Bracket], pos: Sequence[str]) -> bool:
        """``brackets`` are in the order in which they open, so a word's parent is the last that covers it."""
        forbidden = [self._forbidden[0]] * len(pos)
        for start, end, chain in brackets:
            forbidden[start:end] = [self._forbidden[self._kind_list[chain]]] * (end - start)
        return not any(map(frozenset.__contains__, forbidden, pos, strict=True))

    def best(self, log_odds: Floats, spans: Sequence[Indices], pos: Sequence[str], k: int) -> list[Ranked]:
        """The best trees of one sentence, from the ``[span, chain]`` odds of spans with these starts and ends."""
        start, end = spans
        chart = np.zeros((len(pos) + 1, len(pos) + 1, len(self._kinds)), log_odds.dtype)
        chart[start, end - start] = log_odds
        return best_bracketings(chart, self._kinds, self._may_hold(pos), k)

    def by_kind(self, log_odds: Tensor) -> Tensor:
        """``[span, kind]``: the odds of having any chain of each kind."""
        if not self.is_constrained:
            return log_odds.logsumexp(1, keepdim=True)
        kinds = torch.from_numpy(self._kinds).to(log_odds.device)
        own = (log_odds.masked_fill(kinds != kind, IMPOSSIBLE) for kind in range(len(self._forbidden)))
        return torch.stack([odds.logsumexp(1) for odds in own], dim=1)

    def summed(self, by_kind: Floats, spans: Sequence[Indices], pos: Sequence[Sequence[str]]) -> Forests:
        """For a batch, whose spans have these sentences, starts and ends. The marginals are ``[span, kind]``."""
        sentence, start, end = spans
        lengths = np.array([len(tags) for tags in pos])
        longest = int(lengths.max())
        chart = np.zeros((len(pos), len(self._forbidden), longest + 1, longest + 1))
        chart[sentence, :, start, end - start] = by_kind
        may_hold = np.stack([self._may_hold([*tags, *[""] * (longest - len(tags))]) for tags in pos])
        log_totals, marginals = sum_forests(chart, may_hold, lengths)
        return Forests(log_totals, marginals[sentence, :, start, end - start])

    def by_chain(self, marginals: Floats, log_odds: Tensor) -> Tensor:
        """``[span, chain]``: each kind's probability, shared among its chains."""
        shares = (log_odds - self.by_kind(log_odds)[:, self._kinds]).exp()
        return torch.from_numpy(marginals).to(shares.dtype)[:, self._kinds] * shares

    def _may_hold(self, pos: Sequence[str]) -> NDArray[np.bool_]:
        return np.array([[tag not in forbidden for tag in pos] for forbidden in self._forbidden])
