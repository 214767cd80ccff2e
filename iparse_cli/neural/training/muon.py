"""Muon (Jordan et al. 2024): momentum, with each matrix's step made nearly orthogonal.

torch's own always computes in bfloat16, where a step takes half a minute on a CPU that lacks it. It also takes one
matrix at a time, which keeps a GPU waiting.
"""

from typing import Any

import torch
from torch import Tensor
from torch.optim import Optimizer

_MOMENTUM = 0.95
# An odd polynomial that, applied so many times, brings every singular value near to 1.
_COEFFICIENTS, _ROUNDS = (3.4445, -4.775, 2.0315), 5
# The size of a typical step of AdamW, so that one learning rate suits both (Liu et al. 2025).
_STEP_SIZE = 0.2


class Muon(Optimizer):
    """The matrices of a group all have one shape."""

    def __init__(self, groups: list[dict], precision: torch.dtype) -> None:
        super().__init__(groups, {"lr": 0.0, "weight_decay": 0.0})
        self._precision = precision

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            matrices, rate = group["params"], group["lr"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            momentum = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradients))
            momentum.lerp_(gradients, 1 - _MOMENTUM)
            steps = _orthogonalised(gradients.lerp_(momentum, _MOMENTUM).to(self._precision))
            size = rate * _STEP_SIZE * max(matrices[0].shape) ** 0.5
            for matrix, step in zip(matrices, steps, strict=True):
                matrix.mul_(1 - rate * group["weight_decay"]).sub_(step, alpha=size)


def _orthogonalised(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    linear, cubic, quintic = _COEFFICIENTS
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)
    for _ in range(_ROUNDS):
        square = matrices @ matrices.mT
        factor = torch.baddbmm(square, square, square, beta=cubic, alpha=quintic)
        matrices = torch.baddbmm(matrices, factor, matrices, beta=linear)
    return matrices
