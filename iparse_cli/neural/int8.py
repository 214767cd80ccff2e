"""Matrix products in 8-bit integers. Rounding is part of the model, so every processor computes the same products.

Each row has its own scale, so no word depends on another.
"""

import platform
import warnings
from collections.abc import Callable

import torch
from torch import Tensor, nn

from iparse_cli.neural.heads.arcs import ArcHead
from iparse_cli.neural.heads.span_scorer import SpanScorer
from iparse_cli.neural.layers import TransformerLayer

Product = Callable[[Tensor], Tensor]
"""From rows of whole numbers to their exact products with the weights, both held as float32."""
Kernel = Callable[[Tensor], Product]
"""Prepares ``[outputs, inputs]`` int8 weights."""

# Seven bits for activations, because AVX2 adds pairs of products in 16 bits, which eight would overflow.
_LEVELS = 63


def _by_floats(weights: Tensor) -> Product:
    """float32 holds every whole number up to 2 ** 24, which these sums do not reach."""
    transposed = weights.float().T
    return lambda rows: rows @ transposed


def _by_vnni(weights: Tensor) -> Product:
    transposed = weights.T
    return lambda rows: torch._int_mm(rows.to(torch.int8), transposed).float()


def _by_fbgemm(weights: Tensor) -> Product:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # torch has deprecated quantised tensors.
        packed = torch.ops.quantized.linear_prepack(
            torch.quantize_per_tensor(weights.float(), 1.0, 0, torch.qint8), None
        )
    product = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default
    return lambda rows: product(rows, 1.0, _LEVELS + 1, packed)


def kernels(device: torch.device) -> dict[str, Kernel]:
    """Those that this device has, fastest first."""
    is_x86 = device.type == "cpu" and platform.machine().lower() in ("x86_64", "amd64")
    found: dict[str, Kernel] = {}
    if is_x86 and torch.cpu._is_vnni_supported():
        found["vnni"] = _by_vnni
    if is_x86 and torch.backends.quantized.engine in ("x86", "fbgemm") and hasattr(torch, "quantize_per_tensor"):
        found["fbgemm"] = _by_fbgemm
    return found | {"floats": _by_floats}


def convert(network: nn.Module, device: torch.device) -> None:
    """Replace the linear maps inside the transformer layers, which do nearly all the arithmetic.

    Attention's rounding varies with a sequence's length and with the processor, and quantising would amplify it
    until one tag in a thousand depended on later words. These layers therefore attend in float64.
    """
    kernel = next(iter(kernels(device).values()))
    for layer in network.modules():
        if isinstance(layer, TransformerLayer):
            layer.attends_in_float64, layer.activation = True, _gelu_in_place
            for name, child in layer.named_children():
                if isinstance(child, nn.Linear):
                    setattr(layer, name, _Int8Linear(child, kernel))


def convert_heads(readout: nn.Module, device: torch.device) -> None:
    """Replace the maps that run for every span, and the widest of those that run for every word."""
    kernel = next(iter(kernels(device).values()))
    for module in readout.modules():
        if isinstance(module, SpanScorer | ArcHead):
            for name, child in module.named_children():
                if isinstance(child, nn.Linear) and name in ("project", "labels"):
                    setattr(module, name, _Int8Linear(child, kernel))


def _gelu_in_place(rows: Tensor) -> Tensor:
    # A contiguous tensor would go to oneDNN, which keeps a kernel for each shape: some 100 MB in all.
    torch.ops.aten.gelu_(rows.view(2, -1).T)
    return rows


class _Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, kernel: Kernel) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self._bias = weight.new_zeros(len(weight)) if linear.bias is None else linear.bias.detach()
        scales = weight.abs().amax(1).clamp(min=1e-12) / 127
        self._product = kernel((weight / scales[:, None]).round_().to(torch.int8))
        self._scales = scales / _LEVELS

    def forward(self, rows: Tensor) -> Tensor:
        peaks = rows.abs().amax(1, keepdim=True).clamp_(min=1e-12)
        products = self._product((rows * (_LEVELS / peaks)).round_()).mul_(self._scales)
        return torch.addcmul(self._bias, products, peaks, out=products)
