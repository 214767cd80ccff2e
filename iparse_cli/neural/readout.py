"""The bidirectional half of the model. Under a bottleneck it is given tag vectors, and never words."""

from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn

from iparse_cli.neural.codebook import Codebook
from iparse_cli.neural.config import Architecture
from iparse_cli.neural.context import PositionalContext, RelativeContext
from iparse_cli.neural.heads.arcs import ArcHead
from iparse_cli.neural.heads.columns import ColumnHead
from iparse_cli.neural.heads.functions import FunctionHead
from iparse_cli.neural.heads.head import Head, Prediction, Request
from iparse_cli.neural.heads.prefixes import PrefixHead
from iparse_cli.neural.heads.spans import SpanHead
from iparse_cli.neural.packing import Lengths, Packing, on_device
from iparse_cli.neural.reading import Reading


class ReadOut(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        config = architecture.readout
        self.architecture = architecture
        self.codebook = Codebook(architecture.tags, architecture.tag_width)
        self.context = (RelativeContext if config.attention == "relative" else PositionalContext)(config)
        width = self.context.input_width
        self.embed = nn.Identity() if architecture.tag_width == width else nn.Linear(architecture.tag_width, width)
        # Unit vectors have small coordinates; the layers above expect about 1.
        self._gain = architecture.tag_width**0.5 if architecture.distance == "cosine" else 1.0
        # Constants, because an encoder's end-of-text state would carry the sentence past the tags.
        self.start_and_stop = nn.Parameter(torch.zeros(2, width))
        # Layers have dropout of their own.
        self.dropout = nn.Dropout(0.0 if config.layers else config.dropout)
        self.heads = nn.ModuleDict(_heads(architecture))
        self.prefix = PrefixHead(architecture, width) if architecture.prefix_labels else None

    @property
    def device(self) -> torch.device:
        return self.start_and_stop.device

    def named_heads(self, *, prefixes: bool = False) -> dict[str, Head]:
        """The heads for whole sentences, or for ``prefixes`` of sentences that go on, in the order that they decode."""
        heads = {name: head for name, head in self.heads.items() if isinstance(head, Head)}
        if prefixes and self.prefix:
            heads.pop("functions", None)
            heads["spans"] = self.prefix
        return heads

    def content(self, vectors: Tensor) -> Tensor:
        """Packed ``[words, tag_width]`` vectors, as the layers take them."""
        return self.embed(vectors * self._gain).float()

    @torch.no_grad()
    def tag_contents(self) -> Tensor:
        """The ``content`` of each tag, by way of float64 so that every processor has the same."""
        embed = deepcopy(self.embed).cpu().double()
        return embed(self.codebook.vectors.cpu().double() * self._gain).float().to(self.device)

    def forward(self, content: Tensor, lengths: Lengths, *, prefixes: bool = False) -> Reading:
        sizes = np.asarray(lengths)
        packing = Packing(sizes + 2, content.device)
        words = on_device(np.arange(len(content)) + np.repeat(2 * np.arange(len(sizes)) + 1, sizes), content.device)
        start, stop = (self.prefix if prefixes and self.prefix else self).start_and_stop
        states = torch.where(packing.positions[:, None] == 0, start, stop)
        states = self.dropout(self.context(states.index_copy(0, words, content), packing))
        return Reading(states, packing.starts, words, packing.lengths - 2, packing.longest - 2)

    def predict(self, content: Tensor, lengths: list[int], request: Request) -> list[Prediction]:
        reading = self(content, lengths, prefixes=request.prefixes)
        predictions = list(map(Prediction, lengths))
        for name, head in self.named_heads(prefixes=request.prefixes).items():
            if name not in request.without:
                head.decode(reading, predictions, request)
        return predictions


def _heads(architecture: Architecture) -> dict[str, Head]:
    heads: dict[str, Head] = {"columns": ColumnHead(architecture)}
    if architecture.labels:
        heads["spans"] = SpanHead(architecture, architecture.labels, architecture.forbidden_children)
    if architecture.functions:
        heads["functions"] = FunctionHead(architecture)
    if architecture.relations:
        heads["arcs"] = ArcHead(architecture)
    return heads
