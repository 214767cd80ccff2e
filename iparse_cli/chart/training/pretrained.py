"""Fetching a pretrained encoder, and making sure that it cannot see ahead."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from iparse_cli.chart.config import EncoderConfig
from iparse_cli.chart.native_encoder import NativeEncoder
from iparse_cli.chart.pieces import PieceSplitter
from iparse_cli.chart.word_vectors import WordVectors
from iparse_cli.errors import ModelError, UsageError


class Pretrained(NamedTuple):
    config: dict[str, Any]
    weights: dict[str, Tensor]
    tokenizer_json: str
    window: int


def fetch_pretrained(encoder: EncoderConfig) -> Pretrained:
    transformers_logging.disable_progress_bar()
    transformers_logging.set_verbosity_error()
    try:
        model = AutoModel.from_pretrained(
            encoder.pretrained, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        )
        tokenizer = AutoTokenizer.from_pretrained(encoder.pretrained, trust_remote_code=False).backend_tokenizer
    except (OSError, ValueError, AttributeError) as error:
        raise ModelError(f"cannot load the encoder {encoder.pretrained}: {str(error).strip()}") from error
    config = model.config.to_dict()
    config.pop("_name_or_path", None)
    if encoder.runner == "native" and (config["model_type"], config.get("hidden_act")) != ("bert", "gelu"):
        raise UsageError(f"{encoder.pretrained} is not a BERT model: add --set encoder.runner=transformers")
    # This puts BERT-type models under a causal mask; language models already have one.
    config["is_decoder"] = True
    # RoBERTa and its kin keep two positions for padding.
    positions = getattr(model.config, "max_position_embeddings", encoder.window + 2) - 2
    return Pretrained(config, model.state_dict(), tokenizer.to_str(), min(encoder.window, positions))


def start_from(pretrained: Pretrained, word_vectors: WordVectors, splitter: PieceSplitter) -> None:
    encoder = word_vectors.encoder
    if isinstance(encoder, NativeEncoder):
        encoder.load_bert(pretrained.weights)
    else:
        encoder.model.load_state_dict(pretrained.weights)
    sentences = [splitter.split(["we", "saw", *ending]) for ending in (["it"], ["the", "end", "."])]
    with torch.no_grad():
        one, other = (encoder.eval()(splitter.batch([words], torch.device("cpu")))[:2] for words in sentences)
    if (one - other).abs().max() > 1e-3 * one.abs().max():
        kind = pretrained.config["model_type"]
        raise UsageError(f"a {kind} encoder sees later words even as a decoder, so its tags would not be incremental")
