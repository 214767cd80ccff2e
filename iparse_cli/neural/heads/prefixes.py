"""The head for a sentence that is not over yet: its phrases so far, and which of them are still open."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.data.sentence import Sentence
from iparse_cli.neural.config import Architecture
from iparse_cli.neural.decoders.arrays import Indices
from iparse_cli.neural.decoders.spans import Spans
from iparse_cli.neural.heads.head import Prediction, Request, as_columns, cut_up
from iparse_cli.neural.heads.span_scorer import SpanScorer
from iparse_cli.neural.heads.spans import SpanHead
from iparse_cli.neural.reading import Reading

# Of a chain of phrases that reaches the end of a prefix, the outer 0 to 3 are still open, or else all are.
_ALL_OPEN = 4


class PrefixHead(SpanHead):
    def __init__(self, architecture: Architecture, input_width: int) -> None:
        super().__init__(architecture, architecture.prefix_labels, {})
        # These tell the read-out that the sentence goes on.
        self.start_and_stop = nn.Parameter(torch.empty(2, input_width).normal_())
        self.open_counts = SpanScorer(architecture.readout, _ALL_OPEN + 1)

    def targets(self, sentences: Sequence[Sentence]) -> list[Indices] | None:
        """The sentences are prefixes, whose trees have been cut."""
        counts: dict[tuple[int, int, int], int] = {}
        for row, sentence in enumerate(sentences):
            if tree := sentence.tree:
                for (_, start, end), is_open in zip(tree.phrases, tree.is_open or [], strict=True):
                    if end == len(tree.words):
                        counts[row, start, end] = min(counts.get((row, start, end), 0) + is_open, _ALL_OPEN)
        labelled = super().targets(sentences)
        return labelled and [*as_columns([(*span, count) for span, count in counts.items()], 4), *labelled]

    def loss(self, reading: Reading, *targets: Tensor) -> Tensor:
        sentence, start, end, counts, *labelled = targets
        open_loss = F.cross_entropy(self._open_scores(reading, Spans(sentence, start, end)), counts, reduction="sum")
        return super().loss(reading, *labelled) + open_loss / len(reading.words)

    def decode(self, reading: Reading, predictions: Sequence[Prediction], request: Request) -> None:
        spans, depth = self.find_phrases(reading, predictions, request)
        counts = self._open_scores(reading, spans).softmax(1)
        is_open = counts.cumsum(1).gather(1, depth.clamp(max=_ALL_OPEN - 1)[:, None])[:, 0] < 0.5
        at_edge = spans.end == reading.lengths[spans.sentence]
        states = (state if edge else None for state, edge in zip(is_open.tolist(), at_edge.tolist(), strict=True))
        sizes = (len(prediction.phrases or ()) for prediction in predictions)
        for prediction, own in zip(predictions, cut_up(states, sizes), strict=True):
            prediction.is_open = _nested(own)

    def _open_scores(self, reading: Reading, spans: Spans) -> Tensor:
        return self.open_counts(self.open_counts.fenceposts(reading), spans)


def _nested(is_open: list[bool | None]) -> list[bool]:
    """A phrase around an open one is open too. None is for one that ended before the last word."""
    innermost = max((index for index, state in enumerate(is_open) if state), default=-1)
    return [state is not None and index <= innermost for index, state in enumerate(is_open)]
