"""The files of a transition model's folder."""

import msgspec
import numpy as np
from numpy.typing import NDArray

from iparse_cli.morphology import load_morphology
from iparse_cli.storage.model_folder import ModelFolder
from iparse_cli.storage.weights import pack_weights, read_weights
from iparse_cli.transition.config import Inventory, TransitionRecipe
from iparse_cli.transition.linear import LinearScorer
from iparse_cli.transition.model import TransitionModel, label_masks
from iparse_cli.transition.network import Arrays
from iparse_cli.transition.searchers import LinearSearcher, NetworkSearcher
from iparse_cli.transition.systems import system_code
from iparse_cli.transition.tagger import PosTagger
from iparse_cli.transition.tokens import PretrainedVectors

TAGGER_FILE = "tagger.safetensors"
PARSER_FILE = "parser.safetensors"
VECTORS_FILE = "vectors.safetensors"

_KEYS = "keys."


def pack_files(model: TransitionModel) -> dict[str, bytes]:
    searcher = model.searcher
    if isinstance(searcher, LinearSearcher):
        parser = _sparse(searcher.scorer.weights)
    else:
        parser = {**searcher.weights, **{_KEYS + name: keys for name, keys in searcher.keys.items()}}
    return {
        TAGGER_FILE: pack_weights(_sparse(model.tagger.scorer.weights), int8=False),
        PARSER_FILE: pack_weights(parser, int8=True),
        VECTORS_FILE: pack_weights(vars(model.vectors), int8=True),
    }


def load_model(folder: ModelFolder) -> tuple[TransitionModel, TransitionRecipe]:
    with folder.loading():
        recipe = msgspec.convert(folder.config["recipe"], TransitionRecipe)
        inventory = msgspec.convert(folder.config["inventory"], Inventory)
        vectors = PretrainedVectors(**read_weights(folder.path / VECTORS_FILE))
        tagger_weights = _dense(read_weights(folder.path / TAGGER_FILE))
        tagger = PosTagger(LinearScorer(recipe.tagger.as_linear(), len(inventory.tags), tagger_weights), inventory.tags)
        arrays = read_weights(folder.path / PARSER_FILE)
        system, allowed = system_code(recipe.system, inventory.swaps), label_masks(inventory)
        if not allowed.any(axis=1).all():
            raise ValueError("its labels are inconsistent")
        searcher: LinearSearcher | NetworkSearcher
        if recipe.linear:
            searcher = LinearSearcher(
                LinearScorer(recipe.linear, len(inventory.labels), _dense(arrays)), system, allowed
            )
        elif recipe.network:
            keys = {name.removeprefix(_KEYS): arrays.pop(name) for name in list(arrays) if name.startswith(_KEYS)}
            searcher = NetworkSearcher(recipe.network, arrays, keys, vectors, system, allowed, recipe.beam_margin)
        return TransitionModel(inventory, vectors, tagger, searcher, load_morphology(folder.path)), recipe


def _sparse(weights: NDArray) -> dict[str, NDArray]:
    return {"size": np.array([len(weights)]), "is_set": np.packbits(weights != 0), "values": weights[weights != 0]}


def _dense(arrays: Arrays) -> NDArray:
    weights = np.zeros(arrays["size"][0], np.int16)
    weights[np.unpackbits(arrays["is_set"], count=len(weights)).view(bool)] = arrays["values"]
    return weights
