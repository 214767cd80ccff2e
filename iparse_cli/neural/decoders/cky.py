"""Exact CKY over a batch, with no grammar: the binary tree whose spans score most."""

import torch
from torch import Tensor

from iparse_cli.neural.decoders.spans import Spans


@torch.no_grad()
def best_spans(spans: Spans, scores: Tensor, lengths: Tensor, longest: int) -> Tensor:
    """The indices, in ``spans``, of the ``2n - 1`` spans of each sentence's best tree.

    ``spans`` holds every span of every sentence, and ``scores`` the score of its best label.
    """
    shape = (len(lengths), longest + 1, longest + 1)
    cells = (spans.sentence, spans.start, spans.end - spans.start)
    chart = scores.new_zeros(shape).index_put_(cells, scores)
    indices = lengths.new_zeros(shape).index_put_(cells, torch.arange(len(scores), device=scores.device))
    left_widths = _fill(chart)

    chosen = []
    sentence, start, width = torch.arange(len(lengths), device=scores.device), torch.zeros_like(lengths), lengths
    while len(sentence):
        chosen.append(indices[sentence, start, width])
        branching = (width > 1).nonzero()[:, 0]
        sentence, start, width = sentence[branching], start[branching], width[branching]
        left = left_widths[sentence, start, width]
        sentence, start, width = sentence.repeat(2), torch.cat([start, start + left]), torch.cat([left, width - left])
    return torch.cat(chosen)


def _fill(by_start: Tensor) -> Tensor:
    """Turn ``[batch, start, width]`` span scores into best subtree scores, and return the best splits."""
    n = by_start.shape[1] - 1
    left_widths = torch.zeros_like(by_start, dtype=torch.long)
    # The same chart by [batch, end, n - width], so that both children of all splits are plain slices.
    by_end = torch.zeros_like(by_start)
    by_end[:, 1:, n - 1] = by_start[:, :n, 1]
    for width in range(2, n + 1):
        starts = n - width + 1
        best, split = (by_start[:, :starts, 1:width] + by_end[:, width:, starts:n]).max(dim=2)
        by_start[:, :starts, width] += best
        by_end[:, width:, n - width] = by_start[:, :starts, width]
        left_widths[:, :starts, width] = split + 1
    return left_widths
