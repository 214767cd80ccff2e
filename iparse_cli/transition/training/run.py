"""One training run from start to finish: treebanks in, a model folder out."""

import time
from pathlib import Path
from typing import Any

import msgspec
from threadpoolctl import threadpool_limits

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import UsageError
from iparse_cli.morphology.companions import companion_files
from iparse_cli.storage.model_folder import open_model
from iparse_cli.storage.recipes import require_unchanged, typed
from iparse_cli.storage.training_run import TrainingRun, log
from iparse_cli.transition.config import DataConfig, TransitionRecipe
from iparse_cli.transition.files import load_model, pack_files
from iparse_cli.transition.linear import LinearScorer
from iparse_cli.transition.model import TransitionModel
from iparse_cli.transition.network import network_extractor
from iparse_cli.transition.rules import rules_followed
from iparse_cli.transition.searchers import LinearSearcher, NetworkSearcher
from iparse_cli.transition.tokens import PretrainedVectors
from iparse_cli.transition.training.corpus import Corpus
from iparse_cli.transition.training.linear_parser import train_linear
from iparse_cli.transition.training.selection import DevCheck
from iparse_cli.transition.training.tagging import TaggedCorpus, train_tagger
from iparse_cli.transition.training.treebanks import read_training_data, unusable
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
        annotated, labelled = read_training_data(run, recipe.data)
        sentences = [sentence for treebank in annotated for sentence in treebank]
        dev_sentences = [sentence for path in run.dev for sentence in run.read(path, unusable)]
        vectors = start.vectors if start else _vectors(run, recipe)
        corpus = Corpus([*annotated, *labelled], recipe, vectors, start, _rules(recipe, sentences))
        companions = companion_files(sentences, run.init, features=True)
        if start:
            old, new = start.inventory, corpus.inventory
            added = f"{len(new.labels) - len(old.labels)} new labels and {len(new.tags) - len(old.tags)} new tags"
            log.info(f"starting from {run.init}, with {added}")
        tagger = train_tagger(corpus, recipe.tagger, recipe.seed)
        tagged = TaggedCorpus(corpus, recipe.tagger, recipe.seed)
        dev = DevCheck(dev_sentences, corpus.inventory, vectors, tagger, recipe.tagger.jackknifed_share)
        searcher: LinearSearcher | NetworkSearcher
        if recipe.linear:
            searcher = train_linear(recipe, recipe.linear, corpus, tagged, dev)
        elif recipe.network:
            from iparse_cli.transition.training.neural_parser import NeuralTrainer  # Only this needs torch.

            searcher = NeuralTrainer(run, recipe, recipe.network, corpus, tagged).train(dev)

        _, summary = dev.scores(searcher, recipe.beam.width if recipe.beam else 1)
        # [data] describes this run's files, so --init must not inherit it. The card has it instead.
        recorded = msgspec.structs.replace(recipe, vectors=Path(recipe.vectors).name, data=DataConfig())
        config = msgspec.to_builtins({"inventory": corpus.inventory, "recipe": recorded})
        card = run.card(_description(recipe), summary)
        run.save(recipe.parser, config, card, pack_files(dev.model(searcher)) | companions)
        log.info(f"saved {run.out} with dev {summary}, after {(time.monotonic() - started) / 60:.1f} minutes")


def _start(name: str, recipe: TransitionRecipe) -> TransitionModel:
    model, original = load_model(open_model(name))
    require_unchanged(_FIXED_BY_THE_WEIGHTS, recipe, original, name)
    return model


def _description(recipe: TransitionRecipe) -> str:
    kind = "linear" if recipe.linear else "neural, beam-search" if recipe.beam else "neural"
    text = f"A {kind} {recipe.system} dependency parser for iparse, with its tagger."
    if recipe.data != DataConfig():
        text += f" It was trained with `data` set to `{msgspec.json.encode(recipe.data).decode()}`."
    return text


def _rules(recipe: TransitionRecipe, sentences: list[Sentence]) -> list[str]:
    rules = rules_followed(sentences) if recipe.constrained else []
    log.info(f"every parse will follow these rules of UD: {', '.join(rules) or 'none'}")
    return rules


def _vectors(run: TrainingRun, recipe: TransitionRecipe) -> PretrainedVectors:
    return read_vectors(recipe.vectors, run.encoding, recipe.seed) if recipe.vectors else PretrainedVectors.none()


def _check_early(run: TrainingRun, recipe: TransitionRecipe) -> None:
    """Bad features or a missing device should not wait until the taggers are trained."""
    if recipe.data.weights and len(recipe.data.weights) != len(run.train):
        raise UsageError(f"data.weights has {len(recipe.data.weights)} numbers for {len(run.train)} treebanks")
    if recipe.data.model_labelled >= len(run.train):
        raise UsageError("data.model_labelled must leave at least the first treebank as annotated by people")
    for linear in filter(None, (recipe.tagger.as_linear(), recipe.linear)):
        LinearScorer(linear, 0)
    if recipe.network:
        from iparse_cli.devices import select_device

        select_device(run.device)
        network_extractor(recipe.network)
