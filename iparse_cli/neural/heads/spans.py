"""The head for brackets: a chain of labels, or none, for every span."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from iparse_cli.data.normalise import Chain, unary_chains
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import SHARED_PHRASES
from iparse_cli.neural.config import Architecture
from iparse_cli.neural.decoders.cky import best_spans
from iparse_cli.neural.heads.head import Head, Indices, Prediction, as_columns, cut_up, numbers_of
from iparse_cli.neural.heads.span_losses import SPAN_LOSSES, gold_labels
from iparse_cli.neural.heads.span_scorer import Fenceposts, Spans, SpanScorer, all_spans
from iparse_cli.neural.reading import Reading
from iparse_cli.scoring.brackets import BracketScore

# Spans are scored a slice at a time: small enough for a CPU's cache, large enough to fill a GPU.
_SPANS_AT_ONCE = {"cpu": 1024}
_SPANS_AT_ONCE_ON_GPU = 1 << 19
# Margins are about 1, which a plain softmax over all labels would take for near ignorance.
_SHARPNESS = {"cross-entropy": 1.0, "margin": 5.0}
# Nearly all spans are empty; starting there spares the first steps a huge loss.
_EMPTY_LABEL_BIAS = 7.0


class SpanHead(Head):
    _members: Tensor
    _holds: Tensor

    def __init__(self, architecture: Architecture, chains: Sequence[Chain]) -> None:
        super().__init__()
        self._architecture = architecture
        self._numbers = numbers_of(chains)
        self.scorer = SpanScorer(architecture.readout, len(chains))
        if architecture.loss == "cross-entropy":
            nn.init.constant_(self.scorer.labels.bias[:1], _EMPTY_LABEL_BIAS)
        # A phrase is right under any chain that holds its label (as many times, if it repeats).
        phrases = numbers_of(sorted({phrase for labels in chains for phrase in _numbered(labels)}))
        self._names = [label for label, _ in phrases]
        members = np.full((len(chains), max(map(len, chains))), -1)
        holds = np.zeros((len(chains), len(phrases)), np.float32)
        for row, labels in enumerate(chains):
            columns = [phrases[phrase] for phrase in _numbered(labels)]
            members[row, : len(columns)] = columns
            holds[row, columns] = 1
        self.register_buffer("_members", torch.from_numpy(members), persistent=False)
        self.register_buffer("_holds", torch.from_numpy(holds), persistent=False)

    def targets(self, sentences: Sequence[Sentence]) -> list[Indices] | None:
        trees = {row: sentence.tree for row, sentence in enumerate(sentences) if sentence.tree}
        labelled = [
            # A rare chain is learnt as its outermost label.
            (index, start, end, self._numbers.get(labels) or self._numbers[labels[:1]])
            for index, tree in enumerate(trees.values())
            for (start, end), labels in unary_chains(tree).items()
        ]
        return [np.array(list(trees)), *as_columns(labelled, 4)] if trees else None

    def loss(self, reading: Reading, *targets: Tensor) -> Tensor:
        sentences, *labelled = targets
        reading = reading.only(sentences)
        spans = all_spans(reading.lengths, reading.longest)
        scores = self.scorer(self.scorer.fenceposts(reading), spans)
        return SPAN_LOSSES[self._architecture.loss](scores, gold_labels(labelled, spans, reading), spans, reading)

    def decode(self, reading: Reading, predictions: Sequence[Prediction]) -> None:
        self.find_phrases(reading, predictions)

    def find_phrases(self, reading: Reading, predictions: Sequence[Prediction]) -> tuple[Spans, Tensor]:
        """Decode, and also give each phrase's span and its depth in that span's chain."""
        posts = self.scorer.fenceposts(reading)
        spans = self._phrase_spans(reading, posts)
        probabilities = (self.scorer(posts, spans) * _SHARPNESS[self._architecture.loss]).softmax(1)
        members = self._members[probabilities.index_fill(1, spans.start.new_zeros(1), -1).argmax(1)]
        row, depth = (members >= 0).nonzero().unbind(1)
        spans, columns = spans.select(row), members[row, depth]

        names = map(self._names.__getitem__, columns.tolist())
        fields = zip(names, spans.start.tolist(), spans.end.tolist(), strict=True)
        counts = spans.sentence.bincount(minlength=len(predictions)).tolist()
        phrases = cut_up(map(SHARED_PHRASES.__getitem__, fields), counts)
        confidences = cut_up(self._confidences(probabilities, row, columns), counts)
        for prediction in predictions:
            prediction.phrases, prediction.confidences = next(phrases), next(confidences)
        return spans, depth

    def _phrase_spans(self, reading: Reading, posts: Fenceposts) -> Spans:
        """The spans of the best trees that have a label, by sentence and in bracket order."""
        spans = all_spans(reading.lengths, reading.longest)
        step = _SPANS_AT_ONCE.get(spans.start.device.type, _SPANS_AT_ONCE_ON_GPU)
        slices = (spans.select(slice(at, at + step)) for at in range(0, len(spans.start), step))
        gains = torch.cat([self._gain(self.scorer(posts, part)) for part in slices])
        chosen = best_spans(spans, gains, reading.lengths, reading.longest)
        spans = spans.select(chosen[gains[chosen] > 0])
        size = reading.longest + 1
        return spans.select(((spans.sentence * size + spans.start) * size - spans.end).argsort())

    def _gain(self, scores: Tensor) -> Tensor:
        """How much better each span is with its best label than with none."""
        if self._architecture.loss == "cross-entropy":
            scores = scores.softmax(1)
        return scores.amax(1) - scores[:, 0]

    def _confidences(self, probabilities: Tensor, rows: Tensor, columns: Tensor) -> list[float]:
        slope, intercept = self._architecture.calibration
        with torch.autocast(rows.device.type, enabled=False):
            raw = (probabilities @ self._holds)[rows, columns]
        return (slope * raw.logit(1e-6) + intercept).sigmoid().tolist()

    def scores(self, gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> dict[str, float]:
        pairs = [(truth, guess) for truth, guess in zip(gold, parsed, strict=True) if truth.tree]
        return {"F1": BracketScore(*zip(*pairs, strict=True)).f1} if pairs else {}

    def output_layers(self) -> list[nn.Module]:
        return [self.scorer.labels]


def _numbered(labels: Sequence[str]) -> list[tuple[str, int]]:
    return [(label, labels[:index].count(label)) for index, label in enumerate(labels)]
