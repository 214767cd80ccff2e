"""Sequences laid end to end, so that only attention ever sees padding."""

from collections.abc import Sequence

import torch
from torch import Tensor


class Packing:
    """Moves between ``[tokens, ...]`` and ``[sequences, longest, ...]``."""

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.sizes = list(lengths)
        self.longest = max(lengths)
        self.is_ragged = min(lengths) < self.longest
        self.lengths = torch.tensor(lengths, device=device)
        self.starts = self.lengths.cumsum(0) - self.lengths
        steps = torch.arange(self.longest, device=device)
        self.mask = steps < self.lengths[:, None]
        self._slots = self.mask.flatten().nonzero()[:, 0]
        self._sources = (self.starts[:, None] + steps * self.mask).flatten()
        self.positions = self._slots % self.longest

    def pad(self, packed: Tensor) -> Tensor:
        """Padding repeats a sequence's first token; attention must mask it."""
        padded = packed.index_select(0, self._sources) if self.is_ragged else packed
        return padded.unflatten(0, (-1, self.longest))

    def unpad(self, padded: Tensor) -> Tensor:
        flat = padded.flatten(0, 1)
        return flat.index_select(0, self._slots) if self.is_ragged else flat
