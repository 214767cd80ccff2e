"""The files of a chart model's folder."""

from pathlib import Path
from typing import Any

import msgspec
import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from iparse_cli.errors import ModelError
from iparse_cli.neural.config import Architecture
from iparse_cli.neural.encoders.splitting import Splitter
from iparse_cli.neural.readout import ReadOut
from iparse_cli.neural.word_vectors import WordVectors, make_splitter
from iparse_cli.storage.model_folder import RETIRED_MODELS, ModelFolder
from iparse_cli.storage.weights import pack_weights, read_weights

ENCODER_FILE = "encoder.safetensors"
READOUT_FILE = "readout.safetensors"
TOKENIZER_FILE = "tokenizer.json"

_FORMAT_1_NAMES = {
    "spans.": "heads.spans.scorer.",
    "pos.": "heads.columns.outputs.xpos.",
    "prefix.spans.": "prefix.scorer.",
}


class _WithoutRandomWeights(TorchFunctionMode):
    """Weights that are about to be replaced need no values, and drawing them would move the program's generator."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if func.__name__ in ("normal_", "uniform_", "kaiming_uniform_"):
            return args[0] if args else kwargs["tensor"]
        return func(*args, **kwargs)


def pack_files(tokenizer_json: str, word_vectors: WordVectors, readout: ReadOut, int8: bool) -> dict[str, bytes]:
    def pack(network: nn.Module) -> bytes:
        weights = {name: values.cpu().numpy() for name, values in network.state_dict().items()}
        # Rounding the tags' vectors would change which is nearest.
        return pack_weights(weights, int8=int8, exact={"codebook.vectors"})

    tokenizer = {TOKENIZER_FILE: tokenizer_json.encode()} if tokenizer_json else {}
    return {ENCODER_FILE: pack(word_vectors), READOUT_FILE: pack(readout), **tokenizer}


def read_architecture(folder: ModelFolder) -> Architecture:
    with folder.loading():
        return msgspec.convert(folder.config["architecture"], Architecture)


def read_tokenizer(folder: ModelFolder) -> str:
    """The tokenizer's JSON, or nothing for a model that spells words out."""
    with folder.loading():
        return (
            "" if read_architecture(folder).runner == "lexical" else (folder.path / TOKENIZER_FILE).read_text("utf-8")
        )


def load_readout(folder: ModelFolder, device: torch.device) -> ReadOut:
    with folder.loading(), _WithoutRandomWeights():
        readout = _filled(ReadOut(read_architecture(folder)), folder.path / READOUT_FILE)
    return readout.to(device)


def load_encoder(folder: ModelFolder, device: torch.device) -> tuple[Splitter, WordVectors]:
    if folder.path.parent == RETIRED_MODELS:
        raise ModelError(f"{folder.name} is only a read-out, kept for `iparse readout` on old tag files")
    architecture = read_architecture(folder)
    with folder.loading(), _WithoutRandomWeights():
        splitter = make_splitter(architecture, read_tokenizer(folder))
        word_vectors = _filled(WordVectors(architecture), folder.path / ENCODER_FILE)
    return splitter, word_vectors.to(device)


def _filled[Network: nn.Module](network: Network, path: Path) -> Network:
    weights = {_current_name(name): torch.from_numpy(values) for name, values in read_weights(path).items()}
    if any(values.dtype == torch.int8 for values in weights.values()):
        raise ValueError(f"{path.name} has 8-bit weights without their scales")
    network.load_state_dict(weights, assign=True)
    return network.eval()


def _current_name(name: str) -> str:
    for old, new in _FORMAT_1_NAMES.items():
        if name.startswith(old):
            return new + name.removeprefix(old)
    return name
