"""The transformer layer that the native encoder and the read-out share."""

from typing import Literal

import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.chart.packing import Packing


def attend(qkv: Tensor, packing: Packing, bias: Tensor | Literal["causal"], dropout: float = 0.0) -> Tensor:
    """Self-attention within each sequence: ``[tokens, 3, heads, size]`` to ``[tokens, heads, size]``."""
    query, key, value = packing.pad(qkv).permute(2, 0, 3, 1, 4)
    mask = bias.to(query.dtype) if isinstance(bias, Tensor) else None
    mixed = F.scaled_dot_product_attention(query, key, value, mask, dropout, is_causal=mask is None)
    return packing.unpad(mixed.transpose(1, 2))


class TransformerLayer(nn.Module):
    """Normalises after each residual sum, as BERT does, or before each branch if ``pre_norm``."""

    def __init__(
        self, width: int, heads: int, feed_forward: int, dropout: float, *, pre_norm: bool, eps: float = 1e-5
    ) -> None:
        super().__init__()
        self.heads = heads
        self.pre_norm = pre_norm
        self.qkv = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, eps)
        self.expand = nn.Linear(width, feed_forward)
        self.contract = nn.Linear(feed_forward, width)
        self.feed_forward_norm = nn.LayerNorm(width, eps)
        self.dropout = nn.Dropout(dropout)

    def forward(
        self, states: Tensor, packing: Packing, bias: Tensor | Literal["causal"], keep: Tensor | None = None
    ) -> Tensor:
        """New ``[tokens, width]`` states, or only those of the tokens that ``keep`` indexes."""
        qkv = self.qkv(self.attention_norm(states) if self.pre_norm else states)
        mixed = attend(qkv.unflatten(1, (3, self.heads, -1)), packing, bias).flatten(1)
        if keep is not None:
            states, mixed = states.index_select(0, keep), mixed.index_select(0, keep)
        states = states + self.dropout(self.merge(mixed))
        if self.pre_norm:
            return states + self._feed_forward(self.feed_forward_norm(states))
        states = self.attention_norm(states)
        return self.feed_forward_norm(states + self._feed_forward(states))

    def _feed_forward(self, states: Tensor) -> Tensor:
        return self.dropout(self.contract(F.gelu(self.expand(states))))
