"""The head for function tags, such as the SBJ of NP-SBJ. It labels the phrases that the span head has found."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Phrase
from iparse_cli.neural.config import Architecture
from iparse_cli.neural.decoders.arrays import Indices
from iparse_cli.neural.decoders.spans import Spans
from iparse_cli.neural.heads.head import NO_TARGET, Head, Prediction, Request, as_columns, cut_up, numbers_of
from iparse_cli.neural.heads.span_scorer import SpanScorer
from iparse_cli.neural.reading import Reading
from iparse_cli.scoring.function_tags import function_tag_counts


class FunctionHead(Head):
    _mistakes: Tensor

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self._bundles = architecture.functions
        self._numbers = numbers_of(self._bundles)
        # In order of first appearance, so that fine-tuning leaves each label's row in place.
        self._labels = numbers_of(dict.fromkeys(label for chain in architecture.labels for label in chain))
        self.scorer = SpanScorer(architecture.readout, len(self._bundles))
        # Phrases over the same words differ only in their labels.
        self.labels = nn.Embedding(len(self._labels), architecture.readout.span_width)
        nn.init.normal_(self.labels.weight, std=0.3)
        tags = [set(bundle.split("-")) - {""} for bundle in self._bundles]
        mistakes = np.array([[len(truth ^ guess) for guess in tags] for truth in tags], np.float32)
        self.register_buffer("_mistakes", torch.from_numpy(mistakes), persistent=False)

    def targets(self, sentences: Sequence[Sentence]) -> list[Indices] | None:
        rows = [
            (*self._describe(row, phrase), self._numbers.get(bundle, NO_TARGET))
            for row, sentence in enumerate(sentences)
            if sentence.tree and sentence.tree.functions
            for phrase, bundle in zip(sentence.tree.phrases, sentence.tree.functions, strict=True)
            if phrase.label in self._labels
        ]
        return as_columns(rows, 5) if rows else None

    def loss(self, reading: Reading, *targets: Tensor) -> Tensor:
        *phrases, bundles = targets
        return F.cross_entropy(self._scores(reading, *phrases), bundles, reduction="sum") / len(reading.words)

    def decode(self, reading: Reading, predictions: Sequence[Prediction], request: Request) -> None:
        found = [prediction.phrases or [] for prediction in predictions]
        rows = [self._describe(row, phrase) for row, phrases in enumerate(found) for phrase in phrases]
        columns = (torch.from_numpy(column).to(reading.states.device) for column in as_columns(rows, 4))
        bundles = map(self._bundles.__getitem__, self.safest(self._scores(reading, *columns)).tolist())
        for prediction, functions in zip(predictions, cut_up(bundles, map(len, found)), strict=True):
            prediction.functions = functions

    def safest(self, scores: Tensor) -> Tensor:
        """The bundles with the fewest wrong tags expected. The likeliest would miss what PRD and LOC-PRD share."""
        with torch.autocast(scores.device.type, enabled=False):
            return (scores.softmax(1) @ self._mistakes).argmin(1)

    def _describe(self, row: int, phrase: Phrase) -> tuple[int, int, int, int]:
        return row, phrase.start, phrase.end, self._labels[phrase.label]

    def _scores(self, reading: Reading, *phrases: Tensor) -> Tensor:
        *spans, labels = phrases
        return self.scorer(self.scorer.fenceposts(reading), Spans(*spans), self.labels(labels))

    def scores(self, gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> dict[str, float]:
        counts = function_tag_counts(gold, parsed)
        return {"function tags": counts.f1} if counts.gold else {}

    def output_layers(self) -> list[nn.Module]:
        return [self.scorer.labels]
