"""A BERT-type encoder, run by iparse's own layers so that parsing needs no transformers."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from iparse_cli.neural.encoders.encoder import Encoder
from iparse_cli.neural.encoders.pieces import SHAPE_COUNT, PieceBatch
from iparse_cli.neural.layers import Attention, CachedAttention, PackedAttention, TransformerLayer
from iparse_cli.neural.packing import Packing


class NativeEncoder(Encoder):
    def __init__(self, bert: Mapping[str, Any], window: int, causal: bool) -> None:
        super().__init__()
        self._causal = causal
        self.width = width = bert["hidden_size"]
        dropout, eps = bert["hidden_dropout_prob"], bert["layer_norm_eps"]
        self.pieces = nn.Embedding.from_pretrained(torch.empty(bert["vocab_size"], width))
        self.piece_dropout = nn.Dropout1d(bert.get("piece_dropout", 0.0))
        self.positions = nn.Embedding(window, width)
        # Letter case, which an uncased model would lose, and whether a piece ends its word.
        self.shapes = nn.Embedding(SHAPE_COUNT, width)
        self.norm = nn.LayerNorm(width, eps)
        self.dropout = nn.Dropout(dropout)
        heads, feed_forward = bert["num_attention_heads"], bert["intermediate_size"]
        self.layers = nn.ModuleList(
            TransformerLayer(width, heads, feed_forward, dropout, pre_norm=False, eps=eps)
            for _ in range(bert["num_hidden_layers"])
        )

    def added_layers(self) -> list[nn.Module]:
        return [self.shapes]

    def freeze_below(self, layer: int) -> None:
        """Train nothing under that layer, which spares the lower ones the backward pass."""
        for part in (self.pieces, self.positions, self.shapes, self.norm, *self.layers[:layer]):
            part.requires_grad_(False)

    def forward(self, batch: PieceBatch) -> Tensor:
        """``[words, width]``: the top state of each word's last piece."""
        packing = Packing(batch.row_lengths, self.positions.weight.device)
        attend = PackedAttention(packing, causal=self._causal)
        return self._encode(batch, packing.positions, [attend] * len(self.layers))

    def stream(self) -> Callable[[PieceBatch], Tensor]:
        """As ``forward``, for successive parts of one row."""
        caches = [CachedAttention() for _ in self.layers]
        seen = 0

        def encode(part: PieceBatch) -> Tensor:
            nonlocal seen
            positions = torch.arange(seen, seen + len(part.pieces), device=self.positions.weight.device)
            seen += len(positions)
            return self._encode(part, positions, caches)

        return encode

    def _encode(self, batch: PieceBatch, positions: Tensor, attentions: Sequence[Attention]) -> Tensor:
        ids, shapes, word_ends = batch.tensors(positions.device)
        states = self.piece_dropout(self.pieces(ids)) + self.positions(positions) + self.shapes(shapes)
        states = self.dropout(self.norm(states))
        for number, (layer, attend) in enumerate(zip(self.layers, attentions, strict=True), 1):
            states = layer(states, attend, word_ends if number == len(attentions) else None)
        return states
