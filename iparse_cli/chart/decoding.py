"""From the tags of a batch of sentences to their phrases and parts of speech."""

from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

import torch
from torch import Tensor

from iparse_cli.chart.cky import best_spans
from iparse_cli.chart.readout import Reading, ReadOut
from iparse_cli.chart.spans import Spans, all_spans
from iparse_cli.treebank.tree import Phrase

# Spans are scored a slice at a time: small enough for a CPU's cache, large enough to fill a GPU.
_SPANS_AT_ONCE = {"cpu": 2048}
_SPANS_AT_ONCE_ON_GPU = 1 << 18


class Bracketing(NamedTuple):
    pos: list[str]
    phrases: list[Phrase]
    confidences: list[float]


class Decoder:
    def __init__(self, readout: ReadOut) -> None:
        self._readout = readout
        self._chains = readout.architecture.labels
        # A phrase is right under any chain that holds its label (as many times, if it repeats).
        self._phrases = sorted({phrase for labels in self._chains for phrase in _numbered(labels)})
        self._columns = [[self._phrases.index(phrase) for phrase in _numbered(labels)] for labels in self._chains]
        self._holds = torch.zeros(len(self._chains), len(self._phrases))
        for row, columns in enumerate(self._columns):
            self._holds[row, columns] = 1
        self._holds = self._holds.to(readout.codebook.vectors.device)

    @torch.inference_mode()
    def decode(self, sentences: Sequence[Sequence[int]]) -> list[Bracketing]:
        readout = self._readout
        vectors = readout.codebook.vectors
        tags = torch.tensor(list(chain.from_iterable(sentences)), device=vectors.device)
        reading = readout(vectors[tags], [len(sentence) for sentence in sentences])
        pos = map(readout.architecture.pos.__getitem__, readout.pos(reading.word_states).argmax(1).tolist())
        bracketings = [Bracketing(list(islice(pos, len(sentence))), [], []) for sentence in sentences]

        spans = self._phrase_spans(reading)
        scores = readout.spans(reading.fenceposts, spans)
        labels = scores[:, 1:].argmax(1) + 1 if len(self._chains) > 1 else spans.start
        confidences = (scores.softmax(1) @ self._holds).tolist()
        for sentence, start, end, label, row in zip(*(c.tolist() for c in (*spans, labels)), confidences, strict=True):
            bracketing = bracketings[sentence]
            for name, column in zip(self._chains[label], self._columns[label], strict=True):
                bracketing.phrases.append(Phrase(name, start, end))
                bracketing.confidences.append(row[column])
        return bracketings

    def _phrase_spans(self, reading: Reading) -> Spans:
        """The spans of the best trees that have a label, in bracket order."""
        spans = all_spans(reading.lengths, reading.longest)
        step = _SPANS_AT_ONCE.get(spans.start.device.type, _SPANS_AT_ONCE_ON_GPU)
        slices = (spans.select(slice(at, at + step)) for at in range(0, len(spans.start), step))
        gains = torch.cat([self._gain(self._readout.spans(reading.fenceposts, part)) for part in slices])
        chosen = best_spans(spans, gains, reading.lengths, reading.longest)
        spans = spans.select(chosen[gains[chosen] > 0])
        return spans.select((spans.start * (reading.longest + 1) - spans.end).argsort())

    def _gain(self, scores: Tensor) -> Tensor:
        """How much better each span is with its best label than with none."""
        if self._readout.architecture.loss == "cross-entropy":
            scores = scores.softmax(1)
        return scores.amax(1) - scores[:, 0]


def _numbered(labels: Sequence[str]) -> list[tuple[str, int]]:
    return [(label, labels[:index].count(label)) for index, label in enumerate(labels)]
