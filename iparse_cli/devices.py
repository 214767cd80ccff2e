"""Choosing where torch computes, and in what precision."""

from contextlib import AbstractContextManager, nullcontext

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from iparse_cli.errors import UsageError

# A process's CUDA context, with a bundled model and its largest batch.
_GPU_BYTES_A_PROCESS = 4 << 30
# More would only queue for the GPU.
_MOST_PROCESSES_A_GPU = 10


def available_devices() -> list[str]:
    """The devices of this machine, the preferred one first."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    return [name for name, is_present in present.items() if is_present]


def select_device(name: str = "auto", threads: int | None = None) -> torch.device:
    """``threads`` changes the whole process, so only training passes it."""
    available = available_devices()
    if name != "auto" and name not in available:
        raise UsageError(f"device {name} is not available here; torch finds only {', '.join(available)}")
    if threads:
        torch.set_num_threads(threads)
    return torch.device(available[0] if name == "auto" else name)


def processes_that_fit(name: str) -> int:
    """How many more could parse on this device, if it is a CUDA GPU."""
    if select_device(name).type != "cuda":
        return 0
    free_bytes, _ = torch.cuda.mem_get_info()
    return min(free_bytes // _GPU_BYTES_A_PROCESS - 1, _MOST_PROCESSES_A_GPU)


def claim_gpu() -> None:
    torch.zeros(1, device="cuda")


def attention_kernels(device: torch.device) -> AbstractContextManager[object]:
    """All but cuDNN's, which plans afresh for each shape, where hardly two batches share one."""
    if device.type != "cuda":
        return nullcontext()
    return sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH])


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
