"""The transformer layer that the native encoder and the read-out share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import call

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.neural.packing import Packing

Attention = Callable[[Tensor], Tensor]
"""From queries, keys and values ``[tokens, 3, heads, size]`` to their mixtures ``[tokens, heads, size]``."""


@dataclass
class PackedAttention:
    """Self-attention within each sequence of a batch."""

    packing: Packing
    bias: Tensor | None = None
    """``[sequences or 1, heads or 1, longest, longest]``, added to the logits."""
    causal: bool = False
    dropout: float = 0.0

    def __call__(self, qkv: Tensor) -> Tensor:
        packing, bias = self.packing, self.bias
        if qkv.is_cpu:
            # On sequences as short as sentences, a CPU's bfloat16 attention is several times slower than float32's.
            with torch.autocast("cpu", enabled=False):
                widened = qkv.float() if qkv.dtype == torch.bfloat16 else qkv
                parts = list(self._without_padding(widened))
                return (parts[0] if len(parts) == 1 else torch.cat(parts)).to(qkv.dtype)
        if packing.is_ragged and not self.causal:
            bias = packing.padding_bias if bias is None else bias + packing.padding_bias
        return packing.unpad(self._attend(packing.pad(qkv), bias))

    def _without_padding(self, qkv: Tensor) -> Iterator[Tensor]:
        """Sequences of one length at a time, so that not even rounding depends on what else is in the batch."""
        runs = [(len(list(run)), length) for length, run in groupby(self.packing.sizes)]
        row = 0
        for (count, length), part in zip(runs, qkv.split([count * length for count, length in runs]), strict=True):
            bias = self.bias
            if bias is not None:
                bias = (bias if len(bias) == 1 else bias[row : row + count])[:, :, :length, :length]
            yield self._attend(part.unflatten(0, (count, length)), bias).flatten(0, 1)
            row += count

    def _attend(self, qkv: Tensor, bias: Tensor | None) -> Tensor:
        query, key, value = qkv.permute(2, 0, 3, 1, 4)
        mask = None if bias is None else bias.to(query.dtype)
        return F.scaled_dot_product_attention(query, key, value, mask, self.dropout, self.causal).transpose(1, 2)


class CachedAttention:
    """Causal self-attention over one sequence that arrives a few tokens at a time."""

    def __init__(self) -> None:
        self._past: Tensor | None = None

    def __call__(self, qkv: Tensor) -> Tensor:
        new = qkv.permute(1, 2, 0, 3)[:, None]
        self._past = new[1:] if self._past is None else torch.cat([self._past, new[1:]], dim=3)
        count, total = len(qkv), self._past.shape[3]
        mask = qkv.new_ones(count, total, dtype=torch.bool).tril(total - count) if count > 1 else None
        return F.scaled_dot_product_attention(new[0], self._past[0], self._past[1], mask)[0].transpose(0, 1)


class TransformerLayer(nn.Module):
    """Normalises after each residual sum, as BERT does, or before each branch if ``pre_norm``."""

    def __init__(
        self, width: int, heads: int, feed_forward: int, dropout: float, *, pre_norm: bool, eps: float = 1e-5
    ) -> None:
        super().__init__()
        self.heads = heads
        self.pre_norm = pre_norm
        self.attended: Callable[[Attention, Tensor], Tensor] = call
        self.activation: Callable[[Tensor], Tensor] = F.gelu
        self.qkv = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, eps)
        self.expand = nn.Linear(width, feed_forward)
        self.contract = nn.Linear(feed_forward, width)
        self.feed_forward_norm = nn.LayerNorm(width, eps)
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, attend: Attention, keep: Tensor | None = None) -> Tensor:
        """New ``[tokens, width]`` states, or only those of the tokens that ``keep`` indexes."""
        qkv = self.qkv(self.attention_norm(states) if self.pre_norm else states)
        mixed = self.attended(attend, qkv.unflatten(1, (3, self.heads, -1))).flatten(1)
        if keep is not None:
            states, mixed = states.index_select(0, keep), mixed.index_select(0, keep)
        states = states + self.dropout(self.merge(mixed))
        if self.pre_norm:
            return states + self._feed_forward(self.feed_forward_norm(states))
        states = self.attention_norm(states)
        return self.feed_forward_norm(states + self._feed_forward(states))

    def _feed_forward(self, states: Tensor) -> Tensor:
        return self.dropout(self.contract(self.activation(self.expand(states))))
