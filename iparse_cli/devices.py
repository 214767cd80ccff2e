"""Choosing where torch computes, and in what precision."""

import torch

from iparse_cli.errors import UsageError


def available_devices() -> list[str]:
    """The devices of this machine, the preferred one first."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    return [name for name, is_present in present.items() if is_present]


def select_device(name: str = "auto", threads: int | None = None) -> torch.device:
    available = available_devices()
    if name != "auto" and name not in available:
        raise UsageError(f"device {name} is not available here; torch finds only {', '.join(available)}")
    if threads:
        torch.set_num_threads(threads)
    device = torch.device(available[0] if name == "auto" else name)
    if device.type == "cuda":
        # cuDNN's attention plans afresh for each shape, and hardly two batches share one.
        torch.backends.cuda.enable_cudnn_sdp(False)
    return device


def training_precision(device: torch.device) -> torch.dtype | None:
    """The type for mixed precision, or None for float32."""
    if device.type != "cuda":
        # Without the processor's own instructions, bfloat16 is ten times slower than float32.
        return torch.bfloat16 if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported() else None
    return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16


def parsing_precision(device: torch.device, *, may_overflow: bool) -> torch.dtype | None:
    """float16 rounds eight times more finely than bfloat16, but some hub models' states outgrow it."""
    half = training_precision(device) if device.type == "cuda" else None
    if may_overflow:
        return half if half is torch.bfloat16 else None
    return half and torch.float16
