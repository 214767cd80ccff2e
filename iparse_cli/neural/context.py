"""The kinds of bidirectional self-attention that a read-out can use."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.data.sentence import MAX_WORDS
from iparse_cli.neural.config import ReadOutConfig
from iparse_cli.neural.layers import PackedAttention, TransformerLayer
from iparse_cli.neural.packing import Packing

_FARTHEST_OFFSET = 48


class RelativeContext(nn.Module):
    """Pre-norm layers whose heads learn a bias for each offset between two words."""

    def __init__(self, config: ReadOutConfig) -> None:
        super().__init__()
        self.config = config
        self.input_width = config.width
        self.layers = nn.ModuleList(
            TransformerLayer(config.width, config.heads, config.feed_forward, config.dropout, pre_norm=True)
            for _ in range(config.layers)
        )
        self.offset_bias = nn.Parameter(_local_biases(config.heads).repeat(config.layers, 1, 1))
        self.norm = nn.LayerNorm(config.width)

    def forward(self, states: Tensor, packing: Packing) -> Tensor:
        if not self.layers:
            return self.norm(states)
        steps = torch.arange(packing.longest, device=states.device)
        offsets = ((steps - steps[:, None]).clamp(-_FARTHEST_OFFSET, _FARTHEST_OFFSET) + _FARTHEST_OFFSET).flatten()
        hidden = _window_bias(packing, self.config)
        for layer, biases in zip(self.layers, self.offset_bias, strict=True):
            bias = biases.index_select(1, offsets).view(1, -1, packing.longest, packing.longest)
            states = layer(states, PackedAttention(packing, bias if hidden is None else bias + hidden))
        return self.norm(states)


class PositionalContext(nn.Module):
    """Kitaev & Klein (2018). Factored, half of each state is content and half is position, and no weight mixes them."""

    def __init__(self, config: ReadOutConfig) -> None:
        super().__init__()
        self.config = config
        self._is_factored = config.attention == "factored"
        self.input_width = config.width // 2 if self._is_factored else config.width
        self.positions = nn.Embedding(MAX_WORDS + 2, self.input_width)
        self.norm = nn.LayerNorm(config.width)
        self.layers = nn.ModuleList(PositionalLayer(config) for _ in range(config.layers))

    def forward(self, content: Tensor, packing: Packing) -> Tensor:
        positions = self.positions(packing.positions)
        states = self.norm(torch.cat([content, positions], dim=1) if self._is_factored else content + positions)
        dropout = self.config.dropout * self.training
        attend = PackedAttention(packing, _window_bias(packing, self.config), dropout=dropout)
        for layer in self.layers:
            states = layer(states, attend)
        return states


class PositionalLayer(nn.Module):
    def __init__(self, config: ReadOutConfig) -> None:
        super().__init__()
        self.heads = config.heads
        self.factors = 2 if config.attention == "factored" else 1
        self.silenced_factor: int | None = None
        """For analysis: 0 switches off attention by content, and 1 attention by position."""
        linear = _BlockDiagonal if self.factors == 2 else nn.Linear
        # Each head gets width / (2 * heads) dimensions in all, half of them from each factor.
        all_heads = 2 * config.heads * max(config.width // config.heads // 4, 1)
        self.qkv = linear(config.width, 3 * all_heads)
        self.merge = linear(all_heads, config.width)
        self.attention_norm = nn.LayerNorm(config.width)
        self.expand = linear(config.width, config.feed_forward)
        self.contract = linear(config.feed_forward, config.width)
        self.feed_forward_norm = nn.LayerNorm(config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.inner_dropout = nn.Dropout(config.dropout / 2)

    def forward(self, states: Tensor, attend: PackedAttention) -> Tensor:
        qkv = self.qkv(states).unflatten(1, (self.factors, 3, self.heads, -1))
        if self.silenced_factor is not None:
            qkv[:, self.silenced_factor, 0] = 0
        # Joining the factors within each head makes its logit the sum of their two dot products.
        mixed = attend(qkv.permute(0, 2, 3, 1, 4).flatten(3))
        mixed = mixed.unflatten(2, (self.factors, -1)).transpose(1, 2).flatten(1)
        states = self.attention_norm(states + self.dropout(self.merge(mixed)))
        inner = self.inner_dropout(F.relu(self.expand(states)))
        return self.feed_forward_norm(states + self.dropout(self.contract(inner)))


class _BlockDiagonal(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.content = nn.Linear(inputs // 2, outputs // 2)
        self.position = nn.Linear(inputs // 2, outputs // 2)

    def forward(self, states: Tensor) -> Tensor:
        content, position = states.chunk(2, dim=1)
        return torch.cat([self.content(content), self.position(position)], dim=1)


def _window_bias(packing: Packing, config: ReadOutConfig) -> Tensor | None:
    """Hides whatever lies outside the window, if there is one."""
    if not config.window:
        return None
    steps = torch.arange(packing.longest, device=packing.mask.device)
    seen = ((steps - steps[:, None]).abs() <= config.window)[None]
    if config.window_kind == "relaxed":
        # The start and stop positions and the first and last words see, and are seen by, everything.
        is_edge = (steps < 2) | (steps >= packing.lengths[:, None] - 2)
        seen = seen | is_edge[:, :, None] | is_edge[:, None, :]
    # Padding must see something too, or its softmax would divide by zero.
    return torch.where(seen | ~packing.mask[:, :, None], 0.0, -torch.inf)[:, None]


def _local_biases(heads: int) -> Tensor:
    """Heads start out looking left and right in turn, ever farther, which saves learning word order."""
    offsets = torch.arange(-_FARTHEST_OFFSET, _FARTHEST_OFFSET + 1)
    head = torch.arange(heads)[:, None]
    toward = offsets * (head % 2 * 2 - 1)
    slope = 2.0 / 3.0 ** (head // 2)
    return (-slope * (toward - 1).abs() - 2.0 * (toward <= 0)).clamp(min=-8.0)
