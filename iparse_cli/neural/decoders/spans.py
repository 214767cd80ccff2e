"""The spans of a batch of sentences."""

from typing import NamedTuple

import torch
from torch import Tensor


class Spans(NamedTuple):
    """Parallel vectors: each span's sentence in the batch, its first word and its end (exclusive)."""

    sentence: Tensor
    start: Tensor
    end: Tensor

    def select(self, which: Tensor | slice) -> Spans:
        return Spans(self.sentence[which], self.start[which], self.end[which])


def all_spans(lengths: Tensor, longest: int) -> Spans:
    posts = torch.arange(longest + 1, device=lengths.device)
    return Spans(*((posts[:, None] < posts) & (posts <= lengths[:, None, None])).nonzero().unbind(1))
