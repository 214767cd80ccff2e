"""The bottleneck: one vector for each tag."""

import hashlib

import torch
from torch import Tensor, nn


class Codebook(nn.Module):
    vectors: Tensor

    def __init__(self, tags: int, width: int) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.zeros(tags, width))

    @torch.no_grad()
    def nearest(self, words: Tensor) -> Tensor:
        """The tag of each row of ``words``. On vectors of unit length this is also the nearest by cosine."""
        with torch.autocast(words.device.type, enabled=False):
            return (self.vectors.square().sum(1) - 2 * words @ self.vectors.T).argmin(1)

    def fingerprint(self) -> str:
        """Identifies the tag inventory: tags mean the same in two models only if this is equal."""
        return hashlib.sha256(self.vectors.cpu().numpy().astype("<f4").tobytes()).hexdigest()[:12]
