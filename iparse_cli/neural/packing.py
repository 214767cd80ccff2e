"""Sequences laid end to end, so that only attention ever sees padding."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Lengths = Sequence[int] | NDArray[np.int64]


def on_device(values: NDArray, device: torch.device) -> Tensor:
    """Indices are worked out in numpy and then copied, so that a GPU is never waited for."""
    return torch.from_numpy(values).to(device, non_blocking=device.type == "cuda")


class Packing:
    """Moves between ``[tokens, ...]`` and ``[sequences, longest, ...]``."""

    def __init__(self, lengths: Lengths, device: torch.device) -> None:
        sizes = np.asarray(lengths)
        self.sizes: list[int] = sizes.tolist()
        self.longest = int(sizes.max())
        self.is_ragged = bool(sizes.min() < self.longest)
        starts = sizes.cumsum() - sizes
        steps = np.arange(self.longest)
        mask = steps < sizes[:, None]
        slots = np.flatnonzero(mask)
        parts = [sizes, starts, slots, slots % self.longest, (starts[:, None] + steps * mask).ravel()]
        moved = on_device(np.concatenate(parts), device).split([len(part) for part in parts])
        self.lengths, self.starts, self._slots, self.positions, self._sources = moved
        self.mask = on_device(mask, device)

    def pad(self, packed: Tensor) -> Tensor:
        """Padding repeats a sequence's first token; attention must mask it."""
        padded = packed.index_select(0, self._sources) if self.is_ragged else packed
        return padded.unflatten(0, (-1, self.longest))

    def unpad(self, padded: Tensor) -> Tensor:
        flat = padded.flatten(0, 1)
        return flat.index_select(0, self._slots) if self.is_ragged else flat

    @cached_property
    def padding_bias(self) -> Tensor:
        """What to add to attention logits so that no token sees padding."""
        return torch.where(self.mask, 0.0, -torch.inf)[:, None, None, :]
