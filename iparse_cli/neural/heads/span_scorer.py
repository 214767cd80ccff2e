"""Scoring every label on every span."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.neural.config import ReadOutConfig
from iparse_cli.neural.decoders.spans import Spans
from iparse_cli.neural.reading import Reading

_WIDEST = 64


class Fenceposts(NamedTuple):
    """What a span's hidden layer is summed from."""

    terms: Tensor
    """A row for each width. Then two for each gap between words: for a span that starts there, and one that ends."""
    first: Tensor
    """The number of each sentence's first gap."""


class SpanScorer(nn.Module):
    """A span's hidden layer is a sum over its two fenceposts, so each is projected only once.

    ``difference`` is the span of Kitaev & Klein (2018). ``boundaries`` gives the two ends their own
    weights, shows each both of its neighbours in full, and adds the span's width.
    """

    def __init__(self, config: ReadOutConfig, label_count: int) -> None:
        super().__init__()
        self._by_difference = config.spans == "difference"
        if self._by_difference:
            self.project = nn.Linear(config.width, config.span_width, bias=False)
        else:
            self.project = nn.Linear(2 * config.width, 2 * config.span_width, bias=False)
        self.widths = nn.Embedding(1 if self._by_difference else _WIDEST, config.span_width)
        nn.init.zeros_(self.widths.weight)
        self.norm = nn.LayerNorm(config.span_width)
        self.labels = nn.Linear(config.span_width, label_count)

    def fenceposts(self, reading: Reading) -> Fenceposts:
        states = reading.styled_states
        before, after = states[:-1], states[1:]
        if self._by_difference:
            posts = self.project(torch.cat([before[:, 0::2], after[:, 1::2]], dim=1))
            pairs = torch.cat([-posts, posts], dim=1)
        else:
            pairs = self.project(torch.cat([before, after], dim=1))
        return Fenceposts(torch.cat([self.widths.weight, pairs.view(2 * len(pairs), -1)]), reading.starts)

    def forward(self, posts: Fenceposts, spans: Spans, hints: Tensor | None = None) -> Tensor:
        """``[spans, labels]``. ``hints`` has a vector for whatever else is known of each span."""
        widths = self.widths.num_embeddings
        first = widths + 2 * posts.first[spans.sentence]
        rows = [first + 2 * spans.start, first + 2 * spans.end + 1, (spans.end - spans.start).clamp(max=widths) - 1]
        hidden = F.embedding_bag(torch.stack(rows, dim=1), posts.terms, mode="sum")
        if hints is not None:
            hidden += hints
        return self.labels(self.norm(hidden).relu_()).float()
