"""The two losses over labelled spans."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor

from iparse_cli.chart.cky import best_spans
from iparse_cli.chart.readout import Reading
from iparse_cli.chart.spans import Spans
from iparse_cli.chart.training.examples import Example


def gold_labels(batch: Sequence[Example], spans: Spans, longest: int) -> Tensor:
    """The label of each span, 0 where there is no phrase."""
    cells = [(row, *span, label) for row, example in enumerate(batch) for span, label in example.labels.items()]
    sentence, start, end, label = torch.tensor(cells, dtype=torch.long, device=spans.start.device).view(-1, 4).T
    chart = label.new_zeros(len(batch), longest + 1, longest + 1)
    return chart.index_put_((sentence, start, end), label)[tuple(spans)]


def cross_entropy_loss(scores: Tensor, gold: Tensor, spans: Spans, reading: Reading) -> Tensor:
    """Each span is classified by itself, so training needs no CKY. Averaged over words."""
    return F.cross_entropy(scores, gold, reduction="sum") / len(reading.word_states)


def margin_loss(scores: Tensor, gold: Tensor, spans: Spans, reading: Reading) -> Tensor:
    """Kitaev & Klein (2018): gold must beat each tree by its count of wrong spans. Averaged over sentences."""
    scores = scores - scores[:, :1]
    augmented = (scores + 1).scatter_add(1, gold[:, None], scores.new_full((len(gold), 1), -1)).amax(1)
    rival = best_spans(spans, augmented.detach(), reading.lengths, reading.longest)
    violation = scores.new_zeros(len(reading.lengths)).index_add(0, spans.sentence[rival], augmented[rival])
    violation = violation.index_add(0, spans.sentence, scores.gather(1, gold[:, None])[:, 0], alpha=-1)
    return violation.clamp(min=0).mean()


SPAN_LOSSES = {"cross-entropy": cross_entropy_loss, "margin": margin_loss}
