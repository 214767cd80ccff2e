"""The two losses over labelled spans."""

from collections.abc import Sequence

import torch.nn.functional as F
from torch import Tensor

from iparse_cli.neural.decoders.cky import best_spans
from iparse_cli.neural.decoders.spans import Spans
from iparse_cli.neural.reading import Reading


def gold_labels(labelled: Sequence[Tensor], spans: Spans, reading: Reading) -> Tensor:
    """The label of each span, 0 where there is no phrase."""
    sentence, start, end, label = labelled
    size = reading.longest + 1
    chart = label.new_zeros(len(reading.lengths), size, size)
    return chart.index_put_((sentence, start, end), label)[tuple(spans)]


def cross_entropy_loss(scores: Tensor, gold: Tensor, spans: Spans, reading: Reading) -> Tensor:
    """Each span is classified by itself, so training needs no CKY. Averaged over words."""
    return F.cross_entropy(scores, gold, reduction="none").sum() / len(reading.words)


def margin_loss(scores: Tensor, gold: Tensor, spans: Spans, reading: Reading) -> Tensor:
    """Kitaev & Klein (2018): gold must beat each tree by its count of wrong spans. Averaged over sentences."""
    scores = scores - scores[:, :1]
    augmented = (scores + 1).scatter_add(1, gold[:, None], scores.new_full((len(gold), 1), -1)).amax(1)
    rival = best_spans(spans, augmented.detach(), reading.lengths, reading.longest)
    violation = scores.new_zeros(len(reading.lengths)).index_add(0, spans.sentence[rival], augmented[rival])
    violation = violation.index_add(0, spans.sentence, scores.gather(1, gold[:, None])[:, 0], alpha=-1)
    return violation.clamp(min=0).mean()


SPAN_LOSSES = {"cross-entropy": cross_entropy_loss, "margin": margin_loss}
