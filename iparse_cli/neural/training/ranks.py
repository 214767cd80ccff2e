"""Data-parallel training, for when torchrun or accelerate launch starts several processes."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, distributed, nn


@contextmanager
def joined(device: torch.device) -> Iterator[torch.device]:
    """Join the launcher's other processes, if there are any, and give this one's device."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield device
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield device
    finally:
        distributed.destroy_process_group()


def rank() -> int:
    return distributed.get_rank() if _is_parallel() else 0


def rank_count() -> int:
    return distributed.get_world_size() if _is_parallel() else 1


def with_averaged_gradients(model: nn.Module) -> nn.Module:
    if not _is_parallel():
        return model
    # Some heads see no example in some batches; the codebook is kept in step by `summed`.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # Older torch lacks the new keyword.
        return nn.parallel.DistributedDataParallel(model, find_unused_parameters=True, broadcast_buffers=False)


def summed(tensor: Tensor) -> Tensor:
    if _is_parallel():
        distributed.all_reduce(tensor)
    return tensor


def agreed(tensor: Tensor) -> Tensor:
    """The first rank's value, on every rank."""
    if _is_parallel():
        distributed.broadcast(tensor, 0)
    return tensor


def agreed_number(number: float, device: torch.device) -> float:
    return agreed(torch.tensor(number, dtype=torch.float64, device=device)).item() if _is_parallel() else number


def _is_parallel() -> bool:
    return distributed.is_available() and distributed.is_initialized()
