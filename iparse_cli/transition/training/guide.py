"""Searching with the weights that are being learnt."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from iparse_cli.transition.config import NetworkConfig
from iparse_cli.transition.network import Network, NetworkScorer, TypeRows
from iparse_cli.transition.tokens import COLUMNS, RESERVED_ROWS, Tokens, sentence_starts
from iparse_cli.transition.training.torch_network import TorchNetwork

_WORD_TYPE = COLUMNS.index("word_type")


class Guide:
    """The fast scorer, prepared for just the words of one batch, which it numbers afresh."""

    def __init__(self, network: TorchNetwork, config: NetworkConfig, tokens: Tokens) -> None:
        rows = [np.arange(start + 1, start + 1 + n) for start, n in zip(tokens.starts, tokens.lengths, strict=True)]
        values = tokens.values[np.concatenate([np.arange(RESERVED_ROWS), *rows])]
        self._types, values[:, _WORD_TYPE] = np.unique(values[:, _WORD_TYPE], return_inverse=True)
        self._word_inputs = len(config.word_positions)
        self.tokens = replace(tokens, values=values, starts=sentence_starts(tokens.lengths))
        self.scorer = NetworkScorer(Network(config, network.arrays()))
        known = network.type_rows
        self.scorer.prepare(TypeRows(known.words[self._types], known.vectors[self._types], known.tags))

    def for_torch(self, inputs: NDArray) -> NDArray:
        """Inputs from ``tokens``, with their words numbered as in the whole corpus again."""
        return np.hstack([self._types[inputs[:, : self._word_inputs]], inputs[:, self._word_inputs :]])
