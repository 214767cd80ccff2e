"""Fetching a pretrained encoder, and fitting it to the runner that a recipe asks for."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor

from iparse_cli.errors import ModelError, UsageError
from iparse_cli.neural.config import EncoderConfig
from iparse_cli.neural.encoders.hub import encoder_of
from iparse_cli.neural.encoders.pieces import SHAPE_COUNT

_NATIVE_KINDS = ("bert", "roberta", "xlm-roberta")
_BERT_LAYER_NAMES = {
    "merge": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "feed_forward_norm": "output.LayerNorm",
}
# As BERT, DistilBERT (and the lexical encoder), T5 and GPT-2 name it.
_DROPOUT_KEYS = ("hidden_dropout_prob", "dropout", "dropout_rate", "resid_pdrop", "embd_pdrop")


class Pretrained(NamedTuple):
    config: dict[str, Any]
    weights: dict[str, Tensor]
    """Under the names that the runner gives them."""
    tokenizer_json: str
    window: int


def with_dropouts(config: dict[str, Any], encoder: EncoderConfig) -> dict[str, Any]:
    """An encoder's configuration under the recipe's dropout rates."""
    rates = {key: encoder.dropout for key in _DROPOUT_KEYS if key in config}
    return config | rates | ({"piece_dropout": encoder.piece_dropout} if encoder.runner == "native" else {})


def fetch_pretrained(encoder: EncoderConfig) -> Pretrained:
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging as transformers_logging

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
    # RoBERTa and its kin keep two positions for padding. T5 states no limit, and XLNet states -1.
    positions = getattr(model.config, "max_position_embeddings", -1)
    window = min(encoder.window, positions - 2) if positions > 0 else encoder.window
    if encoder.runner == "embeddings":
        pieces = model.get_input_embeddings().weight.detach()
        config, weights = {"vocab_size": len(pieces), "width": pieces.shape[1]}, {"pieces": pieces}
    elif encoder.runner == "native":
        if config["model_type"] not in _NATIVE_KINDS or config.get("hidden_act") != "gelu":
            advice = "add --set encoder.runner=transformers"
            raise UsageError(f"{encoder.pretrained} is not a BERT or RoBERTa model: {advice}")
        for key, wanted in (("num_hidden_layers", encoder.layers), ("intermediate_size", encoder.feed_forward)):
            config[key] = min(config[key], wanted or config[key])
        weights = native_weights(model.state_dict(), config, window)
    else:
        # This puts BERT-type models under a causal mask; language models already have one.
        config |= {"use_cache": False} | ({"is_decoder": True} if encoder.causal else {})
        weights = {f"model.{name}": tensor for name, tensor in encoder_of(model).state_dict().items()}
        if tokenizer.encode("A").ids == tokenizer.encode("a").ids:
            config["adds_shapes"] = True
            weights["shapes.weight"] = torch.zeros(SHAPE_COUNT, model.get_input_embeddings().embedding_dim)
    return Pretrained(with_dropouts(config, encoder), weights, tokenizer.to_str(), window)


def native_weights(bert: Mapping[str, Tensor], config: Mapping[str, Any], window: int) -> dict[str, Tensor]:
    """A transformers ``BertModel``'s lowest layers, and in each its weightiest feed-forward units."""
    # RoBERTa's positions count from after the padding token's number.
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    weights = {
        "pieces.weight": bert["embeddings.word_embeddings.weight"],
        "positions.weight": bert["embeddings.position_embeddings.weight"][first : first + window],
        "shapes.weight": bert["embeddings.token_type_embeddings.weight"][:1].expand(SHAPE_COUNT, -1),
        "norm.weight": bert["embeddings.LayerNorm.weight"],
        "norm.bias": bert["embeddings.LayerNorm.bias"],
    }
    for index in range(config["num_hidden_layers"]):
        layer, theirs = {}, f"encoder.layer.{index}"
        for kind in ("weight", "bias"):
            parts = [bert[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            layer[f"qkv.{kind}"] = torch.cat(parts)
            layer |= {f"{ours}.{kind}": bert[f"{theirs}.{name}.{kind}"] for ours, name in _BERT_LAYER_NAMES.items()}
        weight = layer["expand.weight"].norm(dim=1) * layer["contract.weight"].norm(dim=0)
        kept = weight.topk(config["intermediate_size"]).indices.sort().values
        for name, dimension in (("expand.weight", 0), ("expand.bias", 0), ("contract.weight", 1)):
            layer[name] = layer[name].index_select(dimension, kept)
        weights |= {f"layers.{index}.{name}": tensor for name, tensor in layer.items()}
    return weights
