"""The files of a chart model's folder."""

from pathlib import Path
from typing import TypeVar

import msgspec
import torch
from torch import nn

from iparse_cli.chart.config import Architecture
from iparse_cli.chart.pieces import PieceSplitter
from iparse_cli.chart.readout import ReadOut
from iparse_cli.chart.word_vectors import WordVectors
from iparse_cli.storage.model_folder import ModelFolder
from iparse_cli.storage.weights import pack_weights, read_weights

ENCODER_FILE = "encoder.safetensors"
READOUT_FILE = "readout.safetensors"
TOKENIZER_FILE = "tokenizer.json"

Network = TypeVar("Network", bound=nn.Module)


def pack_files(splitter: PieceSplitter, word_vectors: WordVectors, readout: ReadOut, int8: bool) -> dict[str, bytes]:
    def pack(network: nn.Module, int8: bool) -> bytes:
        return pack_weights({name: values.cpu().numpy() for name, values in network.state_dict().items()}, int8=int8)

    return {
        ENCODER_FILE: pack(word_vectors, int8),
        READOUT_FILE: pack(readout, int8),
        TOKENIZER_FILE: splitter.tokenizer_json.encode(),
    }


def load_readout(folder: ModelFolder, device: torch.device) -> ReadOut:
    with folder.loading():
        readout = _filled(ReadOut(_architecture(folder)), folder.path / READOUT_FILE)
    return readout.to(device)


def load_encoder(folder: ModelFolder, device: torch.device) -> tuple[PieceSplitter, WordVectors]:
    with folder.loading():
        architecture = _architecture(folder)
        splitter = PieceSplitter((folder.path / TOKENIZER_FILE).read_text("utf-8"), architecture.window)
        word_vectors = _filled(WordVectors(architecture), folder.path / ENCODER_FILE)
    return splitter, word_vectors.to(device)


def _architecture(folder: ModelFolder) -> Architecture:
    return msgspec.convert(folder.config["architecture"], Architecture)


def _filled(network: Network, path: Path) -> Network:
    weights = {name: torch.from_numpy(values) for name, values in read_weights(path).items()}
    network.load_state_dict(weights, assign=True)
    return network.eval()
