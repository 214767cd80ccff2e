"""The network in torch, for learning. Its twin in ``transition/network.py`` runs the same weights."""

from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from iparse_cli.transition.beam import output_count
from iparse_cli.transition.config import NetworkConfig
from iparse_cli.transition.network import TAG_INPUTS, Arrays, attribute_columns, type_rows
from iparse_cli.transition.tokens import COLUMNS, RESERVED_ROWS, PretrainedVectors, Tokens

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {"cube": lambda x: x**3, "tanh": torch.tanh, "relu": torch.relu}


class TorchNetwork(nn.Module):
    word_rows: Tensor
    word_vectors: Tensor
    tag_rows: Tensor
    forget_chance: Tensor

    def __init__(
        self,
        config: NetworkConfig,
        label_count: int,
        vectors: PretrainedVectors,
        tokens: Tokens,
        known: Arrays | None = None,
    ) -> None:
        """``tokens`` is the training data, whose types the inputs will index. ``known`` keys get embeddings too."""
        super().__init__()
        self._config = config
        columns = attribute_columns(config, tokens)
        counts = np.bincount(tokens.values[:, COLUMNS.index("word_type")])
        for name in config.word_attributes:
            columns[name] = _commonest(columns[name], counts, config.most_words)
        self.keys = {name: np.union1d(column, (known or columns)[name]) for name, column in columns.items()}
        self.type_rows = type_rows(config, self.keys, vectors, tokens)
        words, tags = len(config.word_positions), len(config.label_positions)
        fan_in = words * (config.word_width + config.tag_width) + tags * config.label_width

        def parameter(rows: int, columns: int, scale: float) -> nn.Parameter:
            return nn.Parameter(torch.randn(rows, columns) * scale)

        def embeddings(names: list[str], width: int, scale: float) -> nn.Parameter:
            return parameter(sum(len(self.keys[name]) + 1 for name in names), width, scale)

        self.word_embeddings = embeddings(config.word_attributes, config.word_width, 0.03)
        self.tag_embeddings = embeddings(TAG_INPUTS, config.tag_width, 0.2)
        self.label_embeddings = parameter(label_count + 1, config.label_width, 0.2)
        self.vector_projection = parameter(vectors.vectors.shape[1], config.word_width, 0.3)
        self.word_inputs = parameter(config.word_width, words * config.hidden, fan_in**-0.5)
        self.tag_inputs = parameter(config.tag_width, words * config.hidden, fan_in**-0.5)
        self.label_inputs = parameter(config.label_width, tags * config.hidden, fan_in**-0.5)
        self.hidden_bias = nn.Parameter(torch.zeros(config.hidden))
        self.output = parameter(config.hidden, output_count(label_count), config.hidden**-0.5)
        nn.init.zeros_(self.output[:, -1])
        self.output_bias = nn.Parameter(torch.zeros(output_count(label_count)))
        tables = dict(zip(("word_rows", "word_vectors", "tag_rows"), self.type_rows, strict=True))
        for name, table in (tables | {"forget_chance": self._forget_chance(tokens)}).items():
            self.register_buffer(name, torch.from_numpy(table), persistent=False)

    def forward(self, inputs: Tensor, hidden_dropout: bool = True) -> Tensor:
        """``[states, actions + 1]`` from the extractor's ``[states, inputs]``."""
        config = self._config
        words, tags, labels = inputs.split([len(config.word_positions)] * 2 + [len(config.label_positions)], dim=1)
        types, words = words.unique(return_inverse=True)
        rows = self.word_rows[types]
        if self.training:
            # Rare words now and then count as unknown, which is how the unknown word is learnt.
            rows[:, 0] *= torch.rand(len(rows), device=rows.device) >= self.forget_chance[types]
        embedded = F.embedding(rows, self.word_embeddings).sum(1) + self.word_vectors[types] @ self.vector_projection
        hidden = (
            self._terms(F.dropout(embedded, config.embedding_dropout, self.training), words, self.word_inputs)
            + self._terms(F.embedding(self.tag_rows, self.tag_embeddings).sum(1), tags, self.tag_inputs)
            + self._terms(self.label_embeddings, labels, self.label_inputs)
        )
        hidden = _ACTIVATIONS[config.activation](hidden + self.hidden_bias)
        hidden = F.dropout(hidden, config.dropout, self.training and hidden_dropout)
        return hidden @ self.output + self.output_bias

    def arrays(self) -> dict[str, NDArray]:
        return {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}

    def _terms(self, vectors: Tensor, chosen: Tensor, weights: Tensor) -> Tensor:
        by_place = weights.unflatten(1, (chosen.shape[1], self._config.hidden)).transpose(0, 1).flatten(0, 1)
        return vectors.index_select(0, chosen.flatten()).view(len(chosen), -1) @ by_place

    def _forget_chance(self, tokens: Tokens) -> NDArray:
        first_attribute = self.type_rows.words[:, 0]
        counts = np.bincount(first_attribute[tokens.values[:, COLUMNS.index("word_type")]])[first_attribute]
        chance = self._config.word_dropout / (self._config.word_dropout + counts)
        chance[:RESERVED_ROWS] = 0
        return chance.astype(np.float32)


def _commonest(values: NDArray, counts: NDArray, most: int) -> NDArray:
    """Of the values that the word types have, those of the reserved rows and of the most words."""
    distinct, numbers = np.unique(values, return_inverse=True)
    order = np.argsort(-np.bincount(numbers, counts), kind="stable")
    return np.concatenate([values[:RESERVED_ROWS], distinct[order[:most]]])
