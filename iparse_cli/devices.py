"""Choosing where torch computes."""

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
    return torch.device(available[0] if name == "auto" else name)
