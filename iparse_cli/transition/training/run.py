"""One training run from start to finish: treebanks in, a model folder out."""

import time
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from threadpoolctl import threadpool_limits

from iparse_cli.storage.model_folder import open_model
from iparse_cli.storage.recipes import require_unchanged, typed
from iparse_cli.storage.training_run import TrainingRun, log
from iparse_cli.transition.config import TransitionRecipe
from iparse_cli.transition.files import load_model, pack_files
from iparse_cli.transition.linear import LinearScorer
from iparse_cli.transition.model import TransitionModel
from iparse_cli.transition.network import network_extractor
from iparse_cli.transition.searchers import LinearSearcher, NetworkSearcher
from iparse_cli.transition.tokens import WordVectors
from iparse_cli.transition.training.corpus import Corpus, unusable
from iparse_cli.transition.training.linear_parser import train_linear
from iparse_cli.transition.training.selection import DevCheck
from iparse_cli.transition.training.tagging import TaggedCorpus, train_tagger
from iparse_cli.transition.training.vectors import read_vectors

_FIXED_BY_THE_WEIGHTS = {
    "": ["system", "non_projective", "vectors"],
    "tagger": ["features", "bits"],
    "linear": ["move_features", "label_features", "bits"],
    "network": [
        *("word_positions", "label_positions", "word_attributes"),
        *("word_width", "tag_width", "label_width", "hidden", "activation"),
    ],
}


def train(run: TrainingRun, settings: dict[str, Any]) -> None:
    recipe = typed(settings, TransitionRecipe)
    _check_early(run, recipe)
    start = _start(run.init, recipe) if run.init else None
    started = time.monotonic()
    with run.started(), threadpool_limits(run.threads):
        sentences = [sentence for path in run.train for sentence in run.read(path, unusable)]
        dev_sentences = [sentence for path in run.dev for sentence in run.read(path, unusable)]
        vectors = start.vectors if start else _vectors(run, recipe)
        corpus = Corpus(sentences, recipe, vectors, start)
        if start:
            old, new = start.inventory, corpus.inventory
            added = f"{len(new.labels) - len(old.labels)} new labels and {len(new.tags) - len(old.tags)} new tags"
            log.info(f"starting from {run.init}, with {added}")
        tagger = train_tagger(corpus, np.arange(len(corpus)), recipe.tagger, recipe.seed)
        tagged = TaggedCorpus(corpus, recipe.tagger, recipe.seed)
        dev = DevCheck(dev_sentences, corpus.inventory, vectors, tagger, recipe.tagger.jackknifed_share)
        searcher: LinearSearcher | NetworkSearcher
        if recipe.linear:
            searcher = train_linear(recipe, recipe.linear, corpus, tagged, dev)
        elif recipe.network:
            from iparse_cli.transition.training.neural_parser import NeuralTrainer  # Only this needs torch.

            searcher = NeuralTrainer(run, recipe, recipe.network, corpus, tagged).train(dev)

        _, summary = dev.scores(searcher, recipe.beam.width if recipe.beam else 1)
        recorded = msgspec.structs.replace(recipe, vectors=Path(recipe.vectors).name)
        config = msgspec.to_builtins({"inventory": corpus.inventory, "recipe": recorded})
        kind = "linear" if recipe.linear else "neural, beam-search" if recipe.beam else "neural"
        card = run.card(f"A {kind} {recipe.system} dependency parser for iparse, with its tagger.", summary)
        run.save(recipe.parser, config, card, pack_files(dev.model(searcher)))
        log.info(f"saved {run.out} with dev {summary}, after {(time.monotonic() - started) / 60:.1f} minutes")


def _start(name: str, recipe: TransitionRecipe) -> TransitionModel:
    model, original = load_model(open_model(name))
    require_unchanged(_FIXED_BY_THE_WEIGHTS, recipe, original, name)
    return model


def _vectors(run: TrainingRun, recipe: TransitionRecipe) -> WordVectors:
    return read_vectors(recipe.vectors, run.encoding, recipe.seed) if recipe.vectors else WordVectors.none()


def _check_early(run: TrainingRun, recipe: TransitionRecipe) -> None:
    """Bad features or a missing device should not wait until the taggers are trained."""
    for linear in filter(None, (recipe.tagger.as_linear(), recipe.linear)):
        LinearScorer(linear, 0)
    if recipe.network:
        from iparse_cli.devices import select_device

        select_device(run.device)
        network_extractor(recipe.network)
