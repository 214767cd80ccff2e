"""The training sentences, and the seeded batches that they are dealt into."""

import math
from collections.abc import Sequence

import numpy as np

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import UsageError
from iparse_cli.neural.decoders.arrays import Indices

_BATCHES_SORTED_TOGETHER = 3


class Corpus:
    """The sentences of several treebanks in one list, each treebank seen ``weights`` times in an epoch."""

    def __init__(
        self, treebanks: Sequence[Sequence[Sentence]], weights: list[float], batch_words: int, seed: int
    ) -> None:
        if weights and len(weights) != len(treebanks):
            raise UsageError(f"data.weights has {len(weights)} numbers for {len(treebanks)} treebanks")
        self._weights, self._batch_words, self._seed = weights or [1.0] * len(treebanks), batch_words, seed
        self.sentences = [sentence for treebank in treebanks for sentence in treebank]
        self.treebank_count = len(treebanks)
        self.treebank_of = np.repeat(np.arange(len(treebanks)), [len(treebank) for treebank in treebanks])
        self._lengths = np.array([len(sentence.words) for sentence in self.sentences])
        chance = np.random.default_rng(seed)
        self._orders = [chance.permutation(np.flatnonzero(self.treebank_of == n)) for n in range(len(treebanks))]

    def epoch(self, number: int) -> list[Indices]:
        """The batches of one epoch, which depend only on the seed and ``number``."""
        chance = np.random.default_rng([self._seed, number])
        shares = [_share(order, weight, number) for order, weight in zip(self._orders, self._weights, strict=True)]
        # Sorting a few batches at a time saves most padding, and still mixes lengths.
        pools = self._cut(chance.permutation(np.concatenate(shares)), self._batch_words * _BATCHES_SORTED_TOGETHER)
        by_length = (pool[self._lengths[pool].argsort(kind="stable")] for pool in pools)
        batches = [batch for pool in by_length for batch in self._cut(pool, self._batch_words)]
        return [batches[index] for index in chance.permutation(len(batches))]

    def _cut(self, sentences: Indices, words: int) -> list[Indices]:
        """Consecutive groups of about ``words`` words, evenly, so that no small remainder makes a noisy step."""
        lengths = self._lengths[sentences]
        total = int(lengths.sum())
        group = (lengths.cumsum() - lengths) * max(round(total / words), 1) // total
        return np.split(sentences, np.flatnonzero(np.diff(group)) + 1)


def _share(order: Indices, weight: float, epoch: int) -> Indices:
    """Successive epochs walk round one shuffled order, so a small weight still reaches every sentence."""
    count = math.ceil(weight * len(order))
    return order[np.arange(epoch * count, (epoch + 1) * count) % len(order)]
