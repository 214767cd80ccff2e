"""The networks that training starts from: a pretrained encoder or nothing at all, under a new read-out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import UsageError
from iparse_cli.neural.config import Architecture, ChartRecipe
from iparse_cli.neural.encoders.lexical import lexical_config
from iparse_cli.neural.encoders.splitting import Splitter
from iparse_cli.neural.readout import ReadOut
from iparse_cli.neural.training.inventories import inventories
from iparse_cli.neural.training.pretrained import Pretrained, fetch_pretrained
from iparse_cli.neural.word_vectors import WordVectors, make_splitter


class Networks(NamedTuple):
    tokenizer_json: str
    splitter: Splitter
    word_vectors: WordVectors
    readout: ReadOut
    has_codebook: bool = False
    added_heads: Sequence[str] = ()
    """Those that the model which is being fine-tuned lacked."""


def new_networks(recipe: ChartRecipe, sentences: Sequence[Sentence]) -> Networks:
    encoder = recipe.encoder
    if encoder.runner == "lexical":
        pretrained = Pretrained(lexical_config(sentences, encoder, recipe.bottleneck.width), {}, "", encoder.window)
    else:
        pretrained = fetch_pretrained(encoder)
    architecture = Architecture(
        encoder=pretrained.config,
        runner=encoder.runner,
        window=pretrained.window,
        output_scale=encoder.output_scale,
        tag_width=pretrained.config["width"] if encoder.runner == "embeddings" else recipe.bottleneck.width,
        distance=recipe.bottleneck.distance,
        causal=encoder.causal,
        start_token=encoder.start_token,
        **above_the_encoder(recipe, sentences, None),
    )
    networks = untrained_networks(architecture, pretrained.tokenizer_json)
    if pretrained.weights:
        networks.word_vectors.encoder.load_state_dict(pretrained.weights)
    if encoder.causal and _sees_ahead(networks):
        raise UsageError(f"{encoder.pretrained} sees later words even as a decoder, so it needs encoder.causal=false")
    return networks


def above_the_encoder(recipe: ChartRecipe, sentences: Sequence[Sentence], old: Architecture | None) -> dict[str, Any]:
    is_incremental = recipe.bottleneck.tags > 0 and recipe.encoder.causal
    if is_incremental and recipe.encoder.runner == "lexical" and "pos" in recipe.encoder.inputs:
        raise UsageError("incremental tags depend on the words alone: take pos out of encoder.inputs")
    return {
        "tags": recipe.bottleneck.tags,
        "readout": recipe.readout,
        "loss": recipe.training.loss,
        "forbidden_children": recipe.data.forbidden_children,
        "predicts_next_tag": is_incremental,
        # A frozen encoder keeps its arithmetic, and so its tags.
        "int8": recipe.training.store == "int8" and (old is None or old.int8 or recipe.training.encoder_rate > 0),
        "int8_heads": recipe.training.store == "int8",
        **inventories(recipe, sentences, old, prefixes=is_incremental and recipe.data.prefixes > 0),
    }


def untrained_networks(architecture: Architecture, tokenizer_json: str) -> Networks:
    readout = ReadOut(architecture)
    return Networks(tokenizer_json, make_splitter(architecture, tokenizer_json), WordVectors(architecture), readout)


@torch.no_grad()
def _sees_ahead(networks: Networks) -> bool:
    splitter, encoder = networks.splitter, networks.word_vectors.encoder.eval()
    sentences = [splitter.split(["we", "saw", *ending]) for ending in (["it"], ["the", "end", "."])]
    one, other = (encoder(splitter.batch([words]))[:2] for words in sentences)
    return bool((one - other).abs().max() > 1e-3 * one.abs().max())
