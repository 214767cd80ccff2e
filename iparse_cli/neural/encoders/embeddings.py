"""The lexicon baseline's encoder, which gives a word the same vector wherever it stands."""

from collections.abc import Callable, Mapping
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from iparse_cli.neural.encoders.encoder import Encoder
from iparse_cli.neural.encoders.pieces import PieceBatch


class EmbeddingEncoder(Encoder):
    pieces: Tensor

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        self.width = config["width"]
        self.register_buffer("pieces", torch.empty(config["vocab_size"], self.width))

    def forward(self, batch: PieceBatch) -> Tensor:
        """``[words, width]``: the mean of the pretrained embeddings of each word's pieces."""
        ids, shapes, word_ends = batch.tensors(self.pieces.device)
        is_inner = shapes % 2 == 1
        starts = F.pad((~is_inner).nonzero()[:-1, 0] + 1, (1, 0))
        means = F.embedding_bag(ids, self.pieces, starts, mode="mean")
        return means[torch.searchsorted(starts, word_ends, right=True) - 1]

    def stream(self) -> Callable[[PieceBatch], Tensor]:
        return self
