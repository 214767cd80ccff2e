"""Matrix products in 8-bit integers on a CPU. Each row has its own scale, so no word depends on another."""

import platform
import warnings

import torch
from torch import Tensor, nn

from iparse_cli.neural.layers import TransformerLayer

# Seven bits for activations, because AVX2 adds pairs of products in 16 bits, which eight would overflow.
_LEVELS = 63


def is_available(device: torch.device) -> bool:
    # torch has deprecated its quantised tensors; without them, parsing goes on in float32.
    has_kernels = "fbgemm" in torch.backends.quantized.supported_engines and hasattr(torch, "quantize_per_channel")
    return device.type == "cpu" and platform.machine().lower() in ("x86_64", "amd64") and has_kernels


def convert(network: nn.Module, *, causal: bool) -> None:
    """Replace the linear maps inside the transformer layers, which do nearly all the arithmetic.

    Attention's rounding varies with a sequence's length, and quantising would amplify it until one tag in a
    thousand depended on later words. A ``causal`` network therefore attends in float64.
    """
    for layer in network.modules():
        if isinstance(layer, TransformerLayer):
            layer.attends_in_float64, layer.activation = causal, _gelu_in_place
            for name, child in layer.named_children():
                if isinstance(child, nn.Linear):
                    setattr(layer, name, _Int8Linear(child))


def _gelu_in_place(rows: Tensor) -> Tensor:
    # A contiguous tensor would go to oneDNN, which keeps a kernel for each shape: some 100 MB in all.
    torch.ops.aten.gelu_(rows.view(2, -1).T)
    return rows


class _Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, self._bias = linear.weight.detach(), linear.bias.detach()
        scales = weight.abs().amax(1).clamp(min=1e-12) / 127
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            quantised = torch.quantize_per_channel(weight, scales, torch.zeros_like(scales).long(), 0, torch.qint8)
        self._packed = torch.ops.quantized.linear_prepack(quantised, None)
        self._product = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default

    def forward(self, rows: Tensor) -> Tensor:
        scales = rows.abs().amax(1, keepdim=True).clamp_(min=1e-12)
        products = self._product(rows / scales, 1 / _LEVELS, _LEVELS + 1, self._packed)
        return torch.addcmul(self._bias, products, scales, out=products)
