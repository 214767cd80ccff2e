"""What every head does."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

from iparse_cli.data.sentence import Alternative, Sentence
from iparse_cli.data.tree import TOP, Phrase, Tree
from iparse_cli.data.words import NO_COLUMNS, Arcs, Columns
from iparse_cli.neural.decoders.arrays import Indices
from iparse_cli.neural.reading import Reading

NO_TARGET = -100
"""What torch's losses pass over."""


class Request(NamedTuple):
    """What is wanted of the heads."""

    without: Collection[str] = ()
    """The names of those that need not run, and of word columns that are not wanted."""
    prefixes: bool = False
    """The sentences go on."""
    k_best: int = 0
    marginals: bool = False


class Marginals(NamedTuple):
    """Parallel vectors, for each phrase that is not negligible: how many times it is expected in the tree."""

    label: Indices
    start: Indices
    end: Indices
    probability: NDArray[np.float64]


@dataclass(slots=True)
class Prediction:
    """What the heads make of one sentence. They run in order, so each can use what the earlier ones found."""

    length: int
    columns: Columns = NO_COLUMNS
    phrases: list[Phrase] | None = None
    confidences: list[float] | None = None
    is_open: list[bool] | None = None
    functions: list[str] | None = None
    arcs: Arcs | None = None
    alternatives: list[tuple[list[Phrase], float]] | None = None
    """The best bracketings, with their log probabilities."""
    marginals: Marginals | None = None

    def tree(self, words: list[str]) -> Tree:
        return Tree(
            words, self.columns.xpos or [], self.phrases or [], TOP, self.confidences, self.is_open, self.functions
        )

    def added_to(self, sentence: Sentence) -> Sentence:
        tree = None if self.phrases is None else self.tree(sentence.words)
        alternatives = [
            Alternative(Tree(sentence.words, self.columns.xpos or [], phrases), log_probability)
            for phrases, log_probability in self.alternatives or ()
        ]
        return replace(sentence, columns=self.columns, tree=tree, arcs=self.arcs, alternatives=alternatives or None)


class Head(nn.Module):
    def targets(self, sentences: Sequence[Sentence]) -> list[Indices] | None:
        """The arrays that ``loss`` needs, or None if no sentence is annotated for this head. Uses no device."""
        raise NotImplementedError

    def loss(self, reading: Reading, *targets: Tensor) -> Tensor:
        """Summed over the annotated words, and divided by all the words of the batch."""
        raise NotImplementedError

    def decode(self, reading: Reading, predictions: Sequence[Prediction], request: Request) -> None:
        """Add this head's part to each sentence's prediction."""
        raise NotImplementedError

    def scores(self, gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> dict[str, float]:
        """Named percentages, over the gold sentences that are annotated for this head."""
        raise NotImplementedError

    def output_layers(self) -> list[nn.Module]:
        """The layers with a row for each label, which fine-tuning extends."""
        raise NotImplementedError


def numbers_of[Value](inventory: Iterable[Value]) -> dict[Value, int]:
    return {entry: number for number, entry in enumerate(inventory)}


def as_columns(rows: Sequence[tuple[int, ...]], width: int) -> list[Indices]:
    return list(np.array(rows, dtype=np.int64).reshape(-1, width).T.copy())


def cut_up[Value](values: Iterable[Value], lengths: Iterable[int]) -> Iterator[list[Value]]:
    """Values that were laid end to end, as a list for each sentence."""
    remaining = iter(values)
    return (list(islice(remaining, length)) for length in lengths)
