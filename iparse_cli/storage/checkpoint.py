"""A training run's state in one safetensors file, so that it is replaced in one step and holds no pickle."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from iparse_cli.errors import ModelError, UsageError
from iparse_cli.storage.atomic import replacing

TensorGroups = dict[str, dict[str, Tensor]]


def run_identity(*parts: Any) -> str:
    """A digest of the recipe and data, which a resumed run must share with its checkpoint."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


def save_checkpoint(path: Path, identity: str, progress: Mapping[str, Any], groups: TensorGroups) -> None:
    tensors = {f"{group}/{name}": t.contiguous() for group, named in groups.items() for name, t in named.items()}
    with replacing(path) as scratch:
        try:
            save_file(tensors, scratch, {"identity": identity, "progress": json.dumps(progress)})
        except SafetensorError as error:
            raise ModelError(f"{path}: the checkpoint cannot be written: {error}") from error


def load_checkpoint(path: Path, identity: str) -> tuple[dict[str, Any], TensorGroups]:
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
        tensors = load_file(path)
    except SafetensorError as error:
        raise ModelError(f"{path}: this checkpoint is damaged ({error}); --overwrite starts again") from error
    if metadata.get("identity") != identity:
        raise UsageError(f"{path} was made with another recipe or other trees: repeat the original command")
    return json.loads(metadata["progress"]), _grouped((name, tensor.clone()) for name, tensor in tensors.items())


def optimiser_tensors(optimiser: torch.optim.Optimizer) -> dict[str, Tensor]:
    state = optimiser.state_dict()["state"]
    return {f"{index}/{name}": tensor for index, named in state.items() for name, tensor in named.items()}


def restore_optimiser(optimiser: torch.optim.Optimizer, tensors: Mapping[str, Tensor]) -> None:
    state = {int(index): named for index, named in _grouped(tensors.items()).items()}
    optimiser.load_state_dict({**optimiser.state_dict(), "state": state})


def _grouped(tensors: Iterable[tuple[str, Tensor]]) -> TensorGroups:
    groups: TensorGroups = {}
    for key, tensor in tensors:
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor
    return groups
