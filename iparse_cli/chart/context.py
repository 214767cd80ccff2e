"""The two kinds of bidirectional self-attention that a read-out can use."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.chart.config import ReadOutConfig
from iparse_cli.chart.layers import TransformerLayer, attend
from iparse_cli.chart.packing import Packing
from iparse_cli.treebank.sentence import MAX_WORDS

_FARTHEST_OFFSET = 48


class RelativeContext(nn.Module):
    """Pre-norm layers whose heads learn a bias for each offset between two words."""

    def __init__(self, config: ReadOutConfig) -> None:
        super().__init__()
        self.input_width = config.width
        self.layers = nn.ModuleList(
            TransformerLayer(config.width, config.heads, config.feed_forward, config.dropout, pre_norm=True)
            for _ in range(config.layers)
        )
        self.offset_bias = nn.Parameter(_local_biases(config.heads).repeat(config.layers, 1, 1))
        self.norm = nn.LayerNorm(config.width)

    def forward(self, states: Tensor, packing: Packing) -> Tensor:
        steps = torch.arange(packing.longest, device=states.device)
        offsets = (steps - steps[:, None]).clamp(-_FARTHEST_OFFSET, _FARTHEST_OFFSET) + _FARTHEST_OFFSET
        for layer, biases in zip(self.layers, self.offset_bias, strict=True):
            bias = biases[None, :, offsets]
            states = layer(states, packing, bias + _padding_bias(packing) if packing.is_ragged else bias)
        return self.norm(states)


class FactoredContext(nn.Module):
    """Kitaev & Klein (2018): half of each state is content and half is position, and no weight mixes them."""

    def __init__(self, config: ReadOutConfig) -> None:
        super().__init__()
        self.input_width = config.width // 2
        self.positions = nn.Embedding(MAX_WORDS + 2, self.input_width)
        self.norm = nn.LayerNorm(config.width)
        self.layers = nn.ModuleList(_FactoredLayer(config) for _ in range(config.layers))

    def forward(self, content: Tensor, packing: Packing) -> Tensor:
        states = self.norm(torch.cat([content, self.positions(packing.positions)], dim=1))
        for layer in self.layers:
            states = layer(states, packing)
        return states


class _FactoredLayer(nn.Module):
    def __init__(self, config: ReadOutConfig) -> None:
        super().__init__()
        self.heads = config.heads
        half, inner = config.width // 2, config.feed_forward // 2
        # Each head gets width / (2 * heads) dimensions in all, half of them from each factor.
        head_half = max(half // config.heads // 2, 1)
        self.qkv = _BlockDiagonal(half, 3 * config.heads * head_half)
        self.merge = _BlockDiagonal(config.heads * head_half, half)
        self.attention_norm = nn.LayerNorm(config.width)
        self.expand = _BlockDiagonal(half, inner)
        self.contract = _BlockDiagonal(inner, half)
        self.feed_forward_norm = nn.LayerNorm(config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.inner_dropout = nn.Dropout(config.dropout / 2)

    def forward(self, states: Tensor, packing: Packing) -> Tensor:
        # Joining the factors within each head makes its logit the sum of their two dot products.
        qkv = self.qkv(states).unflatten(1, (2, 3, self.heads, -1)).permute(0, 2, 3, 1, 4).flatten(3)
        mixed = attend(qkv, packing, _padding_bias(packing), self.dropout.p if self.training else 0.0)
        mixed = mixed.unflatten(2, (2, -1)).transpose(1, 2).flatten(1)
        states = self.attention_norm(states + self.dropout(self.merge(mixed)))
        inner = self.inner_dropout(F.relu(self.expand(states)))
        return self.feed_forward_norm(states + self.dropout(self.contract(inner)))


class _BlockDiagonal(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.content = nn.Linear(inputs, outputs)
        self.position = nn.Linear(inputs, outputs)

    def forward(self, states: Tensor) -> Tensor:
        content, position = states.chunk(2, dim=1)
        return torch.cat([self.content(content), self.position(position)], dim=1)


def _padding_bias(packing: Packing) -> Tensor:
    return torch.where(packing.mask, 0.0, -torch.inf)[:, None, None, :]


def _local_biases(heads: int) -> Tensor:
    """Heads start out looking left and right in turn, ever farther, which saves learning word order."""
    offsets = torch.arange(-_FARTHEST_OFFSET, _FARTHEST_OFFSET + 1)
    head = torch.arange(heads)[:, None]
    toward = offsets * (head % 2 * 2 - 1)
    slope = 2.0 / 3.0 ** (head // 2)
    return (-slope * (toward - 1).abs() - 2.0 * (toward <= 0)).clamp(min=-8.0)
