"""The two ways of getting from tagged tokens to final states: a linear scorer's and a network's."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from iparse_cli.transition.beam import Beam, from_actions, output_count
from iparse_cli.transition.config import NetworkConfig
from iparse_cli.transition.constraints import Narrowing
from iparse_cli.transition.greedy import LiveStates, follow
from iparse_cli.transition.linear import LinearScorer
from iparse_cli.transition.network import Arrays, Network, NetworkScorer, type_rows
from iparse_cli.transition.systems import NONE
from iparse_cli.transition.tokens import PretrainedVectors, Tokens

Derivation = list[tuple[int, int]]
"""Moves with their labels."""


class Search(Protocol):
    """What one call of a parser works with. It may keep what it has computed, so it is never shared."""

    def prepare(self, tokens: Tokens) -> None:
        """Compute whatever can be ahead, for a window of sentences."""

    def run(self, tokens: Tokens, width: int, narrowing: Narrowing, derivations: list[Derivation] | None) -> NDArray:
        """The final states of some of them. ``derivations``, if given, is filled with each sentence's moves."""


@dataclass
class LinearSearcher:
    scorer: LinearScorer
    system: int
    allowed: NDArray
    window_words = 12_000

    def begin(self) -> Search:
        return self

    def prepare(self, tokens: Tokens) -> None:
        """A linear scorer has nothing to compute ahead."""

    def run(self, tokens: Tokens, width: int, narrowing: Narrowing, derivations: list[Derivation] | None) -> NDArray:
        def choose(step: LiveStates) -> tuple[NDArray, NDArray]:
            options, allowed = narrowing(step)
            moves, labels = self.scorer.choose(step._replace(options=options), tokens, allowed)
            if derivations is not None:
                for row, move, label in zip(step.rows, moves.tolist(), labels.tolist(), strict=True):
                    derivations[row].append((move, label))
            return moves, labels

        return follow(self.system, tokens.lengths, choose)


@dataclass
class NetworkSearcher:
    config: NetworkConfig
    weights: Arrays
    keys: Arrays
    vectors: PretrainedVectors
    system: int
    allowed: NDArray
    margin: float

    def __post_init__(self) -> None:
        self._check_shapes()
        self.network = Network(self.config, self.weights)
        # More words at once share more precomputed terms, but those are most of the memory used.
        self.window_words = 1_700_000 // max(self.config.hidden, 128)

    def begin(self) -> Search:
        return _BeamSearch(self)

    def _check_shapes(self) -> None:
        """Compiled loops check no index, so weights from a file must fit before they run."""
        config, label_count = self.config, self.allowed.shape[1]
        expected = {
            "word_embeddings": (sum(len(self.keys[name]) + 1 for name in config.word_attributes), config.word_width),
            "tag_embeddings": (len(self.keys["upos"]) + len(self.keys["xpos"]) + 2, config.tag_width),
            "vector_projection": (self.vectors.vectors.shape[1], config.word_width),
            "output_bias": (output_count(label_count),),
            "word_inputs": (config.word_width, len(config.word_positions) * config.hidden),
            "tag_inputs": (config.tag_width, len(config.word_positions) * config.hidden),
            "label_inputs": (config.label_width, len(config.label_positions) * config.hidden),
            "label_embeddings": (label_count + 1, config.label_width),
            "hidden_bias": (config.hidden,),
            "output": (config.hidden, output_count(label_count)),
        }
        for name, shape in expected.items():
            if self.weights[name].shape != shape or self.weights[name].dtype != np.float32:
                raise ValueError(f"{name} has the wrong shape or type")
        if not all(np.isfinite(weights).all() for weights in self.weights.values()):
            raise ValueError("a weight is not a number")


class _BeamSearch:
    def __init__(self, searcher: NetworkSearcher) -> None:
        self._searcher, self._scorer = searcher, NetworkScorer(searcher.network)

    def prepare(self, tokens: Tokens) -> None:
        searcher = self._searcher
        self._scorer.prepare(type_rows(searcher.config, searcher.keys, searcher.vectors, tokens))

    def run(self, tokens: Tokens, width: int, narrowing: Narrowing, derivations: list[Derivation] | None) -> NDArray:
        allowed = self._searcher.allowed
        beam = Beam(self._searcher.system, self._scorer, allowed, tokens, width, narrowing, self._searcher.margin)
        history = []
        while expansion := beam.advance():
            if derivations is not None:
                history.append(expansion)
        sentences, slots = np.arange(len(tokens.lengths)), np.zeros(len(tokens.lengths), int)
        for expansion in reversed(history):
            actions, slots = expansion.actions[sentences, slots], expansion.parents[sentences, slots]
            moves, labels = from_actions(actions, allowed.shape[1])
            for derivation, move, label in zip(derivations or [], moves.tolist(), labels.tolist(), strict=True):
                if move != NONE:
                    derivation.insert(0, (move, label))
        return beam.best_states()
