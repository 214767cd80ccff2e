"""Exact products of 8-bit matrices, by whichever kernels a device has."""

import platform
import warnings
from collections.abc import Callable

import torch
from torch import Tensor

Product = Callable[[Tensor], Tensor]
"""From int8 rows to their exact products with the weights, as int32 or float32."""
Kernel = Callable[[Tensor], Product]
"""Prepares ``[outputs, inputs]`` int8 weights."""

# Seven bits for activations, because AVX2 adds pairs of products in 16 bits, which eight would overflow.
LEVELS = 63


def _by_floats(weights: Tensor) -> Product:
    """float32 holds every whole number up to 2 ** 24, which these sums do not reach."""
    transposed = weights.float().T
    return lambda rows: rows.float() @ transposed


def _by_vnni(weights: Tensor) -> Product:
    transposed = weights.T
    return lambda rows: torch._int_mm(rows, transposed)


def _by_fbgemm(weights: Tensor) -> Product:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # torch has deprecated quantised tensors.
        packed = torch.ops.quantized.linear_prepack(
            torch.quantize_per_tensor(weights.float(), 1.0, 0, torch.qint8), None
        )
    product = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32.default
    return lambda rows: product(rows.float(), 1.0, LEVELS + 1, packed)


def kernels(device: torch.device) -> dict[str, Kernel]:
    """Those that this device has, fastest first."""
    is_x86 = device.type == "cpu" and platform.machine().lower() in ("x86_64", "amd64")
    found: dict[str, Kernel] = {}
    if is_x86 and torch.cpu._is_vnni_supported():
        found["vnni"] = _by_vnni
    if is_x86 and torch.backends.quantized.engine in ("x86", "fbgemm") and hasattr(torch, "quantize_per_tensor"):
        found["fbgemm"] = _by_fbgemm
    return found | {"floats": _by_floats}
