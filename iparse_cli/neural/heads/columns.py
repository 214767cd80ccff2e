"""The head for word columns: parts of speech of both kinds, and bundles of features."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from operator import eq

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import Columns
from iparse_cli.neural.config import Architecture
from iparse_cli.neural.decoders.arrays import Indices
from iparse_cli.neural.heads.head import NO_TARGET, Head, Prediction, Request, cut_up, numbers_of
from iparse_cli.neural.reading import Reading
from iparse_cli.scoring.counts import percentage

_SCORE_NAMES = {"xpos": "POS", "upos": "UPOS", "feats": "features"}


class ColumnHead(Head):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self._architecture = architecture
        inventories = {"xpos": architecture.pos, "upos": architecture.upos, "feats": architecture.feats}
        self._inventories = {name: values for name, values in inventories.items() if values}
        self._numbers = {name: numbers_of(values) for name, values in self._inventories.items()}
        width = architecture.readout.width
        self.outputs = nn.ModuleDict(
            {name: nn.Linear(width, len(values)) for name, values in self._inventories.items()}
        )

    def targets(self, sentences: Sequence[Sentence]) -> list[Indices]:
        return [np.concatenate([self._target(name, sentence) for sentence in sentences]) for name in self.outputs]

    def _target(self, name: str, sentence: Sentence) -> Indices:
        values, numbers = getattr(sentence.columns, name), self._numbers[name]
        if values is None:
            return np.full(len(sentence.words), NO_TARGET)
        return np.array([numbers.get(value, NO_TARGET) for value in values])

    def loss(self, reading: Reading, *targets: Tensor) -> Tensor:
        states = reading.word_states
        losses = [
            F.cross_entropy(output(states).float(), target, reduction="sum")
            for output, target in zip(self.outputs.values(), targets, strict=True)
        ]
        return torch.stack(losses).sum() / len(states)

    def decode(self, reading: Reading, predictions: Sequence[Prediction], request: Request) -> None:
        states = reading.word_states
        best: dict[str, Tensor] = {}
        for name, output in self.outputs.items():
            if name in request.without:
                continue
            scores = output(states)
            if name == "feats":
                scores = scores.masked_fill(self._unfit_features[best["upos"]], -torch.inf)
            best[name] = scores.argmax(1)
        lengths = [prediction.length for prediction in predictions]
        columns = {
            name: cut_up(map(self._inventories[name].__getitem__, numbers.tolist()), lengths)
            for name, numbers in best.items()
        }
        for prediction in predictions:
            prediction.columns = Columns(**{name: next(values) for name, values in columns.items()})

    @cached_property
    def _unfit_features(self) -> Tensor:
        """``[upos, feats]``: the bundles that no word with that part of speech had in training."""
        architecture = self._architecture
        seen = (set(architecture.feats_of_upos.get(upos, ())) for upos in architecture.upos)
        unfit = [[bundle not in bundles for bundle in architecture.feats] for bundles in seen]
        return torch.tensor(unfit, device=next(self.parameters()).device)

    def scores(self, gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> dict[str, float]:
        scores = {}
        for name in self.outputs:
            pairs = [(getattr(a.columns, name), getattr(b.columns, name)) for a, b in zip(gold, parsed, strict=True)]
            by_sentence = (map(eq, truth, guess, strict=True) for truth, guess in pairs if truth)
            if matches := list(chain.from_iterable(by_sentence)):
                scores[_SCORE_NAMES[name]] = percentage(sum(matches), len(matches))
        return scores

    def output_layers(self) -> list[nn.Module]:
        return [self.outputs]
