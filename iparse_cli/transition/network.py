"""The network of Chen & Manning (2014), as it runs without torch.

The hidden layer is a sum of one term for each input. Those terms are computed ahead, for every word,
tag and label at hand in every place that it could fill, so that scoring a state only adds them up.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.compiling import compiled
from iparse_cli.errors import UsageError
from iparse_cli.transition.config import NetworkConfig
from iparse_cli.transition.features import Extractor
from iparse_cli.transition.products import aligned, aligned_rows, product
from iparse_cli.transition.tokens import ABSENT_ROW, WORD_ATTRIBUTES, PretrainedVectors, Tokens, find_rows

Arrays = Mapping[str, NDArray]
TAG_INPUTS = ["upos", "xpos"]

_VECTOR = 32
_ACTIVATIONS: dict[str, Callable[[NDArray], NDArray]] = {
    "cube": lambda hidden: np.multiply(hidden, hidden * hidden, out=hidden),
    "tanh": lambda hidden: np.tanh(hidden, out=hidden),
    "relu": lambda hidden: hidden.clip(0, np.inf, out=hidden),  # Three times as fast as `maximum` with a scalar.
}


class TypeRows(NamedTuple):
    """For each word type and tag type, the rows of the embeddings whose sum represents it."""

    words: NDArray
    vectors: NDArray
    tags: NDArray


def network_extractor(config: NetworkConfig) -> Extractor:
    if unknown := set(config.word_attributes) - set(WORD_ATTRIBUTES):
        raise UsageError(f"bad word attribute {min(unknown)!r}: choose from {', '.join(WORD_ATTRIBUTES)}")
    return Extractor(
        [f"{position}.{kind}" for kind in ("word_type", "tag_type") for position in config.word_positions]
        + [f"{position}.label" for position in config.label_positions]
    )


def attribute_columns(config: NetworkConfig, tokens: Tokens) -> dict[str, NDArray]:
    """Each embedded attribute's value for each type: the word attributes, then UPOS and XPOS."""
    columns = {name: tokens.word_types[:, WORD_ATTRIBUTES.index(name)] for name in config.word_attributes}
    return columns | {"upos": tokens.tag_types[:, 0], "xpos": tokens.tag_types[:, 1]}


def first_rows(keys: Arrays, names: list[str]) -> NDArray:
    """Where each attribute's embeddings begin: after the last one's, and with that of its unknown value."""
    return np.cumsum([0] + [len(keys[name]) + 1 for name in names[:-1]])


def type_rows(config: NetworkConfig, keys: Arrays, vectors: PretrainedVectors, tokens: Tokens) -> TypeRows:
    """``keys`` lists each attribute's known values."""
    columns = attribute_columns(config, tokens)

    def stacked(names: list[str]) -> NDArray:
        return np.stack([find_rows(keys[name], columns[name]) for name in names], axis=1) + first_rows(keys, names)

    word_vectors = vectors.vectors[find_rows(vectors.keys, tokens.word_types[:, 0])]
    return TypeRows(stacked(config.word_attributes), word_vectors, stacked(TAG_INPUTS))


class Network:
    """The weights, named as in the torch model that learns them, and laid out for scoring."""

    def __init__(self, config: NetworkConfig, weights: Arrays) -> None:
        self.config, self.weights = config, weights
        self.extract = network_extractor(config)
        by_place = {kind: weights[f"{kind}_inputs"] for kind in ("word", "tag", "label")}
        self.inputs = {
            kind: [aligned(joined[:, at : at + config.hidden]) for at in range(0, joined.shape[1], config.hidden)]
            for kind, joined in by_place.items()
        }
        """A ``[width, hidden]`` matrix for each place."""
        # Widened to whole vectors, since a ragged end takes as long as a third of the rest.
        padding = (0, -len(weights["output_bias"]) % _VECTOR)
        self.output = aligned(np.pad(weights["output"], [(0, 0), padding]))
        self.output_bias = np.pad(weights["output_bias"], padding)


class NetworkScorer:
    """A network with its terms for the words at hand."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._terms = np.empty((0, network.config.hidden), np.float32)

    def prepare(self, rows: TypeRows) -> None:
        """Compute the hidden layer's terms for these types."""
        weights, inputs = self._network.weights, self._network.inputs
        projected = product(rows.vectors, weights["vector_projection"])
        embedded = {
            "word": weights["word_embeddings"][rows.words].sum(axis=1) + projected,
            "tag": weights["tag_embeddings"][rows.tags].sum(axis=1),
            "label": weights["label_embeddings"],
        }
        size = sum(len(embedded[kind]) * len(inputs[kind]) for kind in embedded)
        if size > len(self._terms):
            del self._terms  # Or both would be in memory at once.
            self._terms = aligned_rows(size + size // 4, self._network.config.hidden)
        self._bias = weights["hidden_bias"].copy()
        firsts, end = [], 0
        for kind, vectors in embedded.items():
            # Terms are differences from the absent input's, so the many absent ones cost nothing.
            self._bias += np.einsum("w,pwh->h", vectors[ABSENT_ROW], np.array(inputs[kind]))
            differences = vectors - vectors[ABSENT_ROW]
            for matrix in inputs[kind]:
                firsts.append(end)
                end += len(vectors)
                product(differences, matrix, out=self._terms[firsts[-1] : end])
        self._firsts = np.array(firsts)

    def inputs(self, system: int, states: NDArray, rows: NDArray, tokens: Tokens) -> NDArray:
        return self._network.extract(system, states, rows, tokens)

    def scores(self, inputs: NDArray) -> NDArray:
        """``[states, outputs]``: each action's, the state's own, and then padding."""
        network = self._network
        hidden = aligned_rows(len(inputs), network.config.hidden)
        _sum_terms(inputs, self._firsts, self._terms, self._bias, hidden)
        return product(_ACTIVATIONS[network.config.activation](hidden), network.output, network.output_bias)


@compiled()
def _sum_terms(inputs: NDArray, firsts: NDArray, terms: NDArray, bias: NDArray, hidden: NDArray) -> None:
    chosen = np.zeros(len(firsts) + 4, np.uint64)
    for row in range(len(inputs)):
        count = 0
        for place in range(len(firsts)):
            chosen[count] = firsts[place] + inputs[row, place]
            count += inputs[row, place] != ABSENT_ROW
        for at in range(count, count + 4):
            chosen[at] = ABSENT_ROW  # A term of zeros.
        for unit in range(len(bias)):
            hidden[row, unit] = bias[unit]
        # Four at a time, so that their waits for memory overlap.
        for at in range(0, count, 4):
            a, b, c, d = chosen[at], chosen[at + 1], chosen[at + 2], chosen[at + 3]
            for unit in range(len(bias)):
                hidden[row, unit] += (terms[a, unit] + terms[b, unit]) + (terms[c, unit] + terms[d, unit])
