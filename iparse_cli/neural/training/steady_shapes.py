"""Linear layers for training in bfloat16 on a CPU, which compiles a kernel for each shape of matrix that it meets.

Hardly two batches have the same number of rows. Rounding it up lets a few kernels serve them all.
"""

from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

# The rows are rounded up by at most one part in this many.
_SIZES_IN_AN_OCTAVE = 16
_SMALLEST_STEP = 16


def use_steady_shapes(network: nn.Module) -> None:
    for module in network.modules():
        if type(module) is nn.Linear:
            module.forward = partial(_forward, module)  # type: ignore[method-assign]


def _forward(linear: nn.Linear, rows: Tensor) -> Tensor:
    if rows.ndim == 2 and torch.is_grad_enabled() and torch.is_autocast_enabled("cpu"):
        return _PaddedLinear.apply(rows, linear.weight, linear.bias)
    return F.linear(rows, linear.weight, linear.bias)


class _PaddedLinear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padded, weight = _padded(rows), weight.bfloat16()
        context.save_for_backward(padded, weight)
        # Detached, since callers may add to the result in place, which a view would not allow.
        return F.linear(padded, weight, None if bias is None else bias.bfloat16())[: len(rows)].detach()

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (gradient,), (rows, weight) = gradients, context.saved_tensors
        padded, (of_rows, of_weight, of_bias) = _padded(gradient), context.needs_input_grad
        return (
            (padded @ weight)[: len(gradient)] if of_rows else None,
            padded.T @ rows if of_weight else None,
            gradient.sum(0) if of_bias else None,
        )


def _padded(rows: Tensor) -> Tensor:
    count = len(rows)
    step = max((1 << count.bit_length()) // (2 * _SIZES_IN_AN_OCTAVE), _SMALLEST_STEP)
    padded = rows.new_empty(count + -count % step, rows.shape[1], dtype=torch.bfloat16)
    padded[:count], padded[count:] = rows, 0
    return padded
