"""One training run from start to finish: treebanks in, a model folder out."""

from contextlib import nullcontext
from itertools import chain, compress
from typing import Any

import msgspec
import torch
from threadpoolctl import threadpool_limits

from iparse_cli.data.sentence import Sentence
from iparse_cli.devices import select_device
from iparse_cli.errors import UsageError
from iparse_cli.morphology.companions import companion_files
from iparse_cli.neural.config import Architecture, ChartRecipe
from iparse_cli.neural.files import pack_files
from iparse_cli.neural.training import ranks
from iparse_cli.neural.training.corpus import Corpus
from iparse_cli.neural.training.fine_tuning import continued_networks, open_start
from iparse_cli.neural.training.starting_point import Networks, new_networks
from iparse_cli.neural.training.trainer import Trainer
from iparse_cli.neural.training.treebanks import TreebankReader
from iparse_cli.scoring.calibration import fit_calibration, judged_confidences
from iparse_cli.storage.recipes import typed
from iparse_cli.storage.training_run import TrainingRun, log


def train(run: TrainingRun, settings: dict[str, Any]) -> None:
    recipe = typed(settings, ChartRecipe)
    # Before the folder is claimed, so that a refusal leaves it as it was.
    start = open_start(run.init, recipe) if run.init else None
    renames = recipe.data.rename_labels
    with (
        ranks.joined(select_device(run.device, run.threads)) as device,
        run.started() if ranks.rank() == 0 else nullcontext(),
        threadpool_limits(run.threads),
    ):
        reader = TreebankReader(run, renames)
        treebanks = reader.read(run.train)
        dev = list(chain.from_iterable(TreebankReader(run, renames).read(run.dev)))
        corpus = Corpus(treebanks, recipe.data.weights, recipe.training.batch_words, recipe.training.seed)
        torch.manual_seed(recipe.training.seed)
        sentences = corpus.sentences
        networks = continued_networks(recipe, sentences, start) if start else new_networks(recipe, sentences)
        del start  # Or a large encoder would be in memory twice.
        _check_dev(dev, networks.readout.architecture)
        trainer = Trainer(run, recipe, corpus, dev, networks, device)
        trainer.train()
        if ranks.rank() == 0:
            networks.readout.architecture.calibration = fit_calibration(judged_confidences(dev, trainer.parse_dev()))
            companions = companion_files(
                reader.first_conllu, run.init, features=not networks.readout.architecture.feats
            )
            _save(run, recipe, networks, companions, trainer.progress.best_summary)
            minutes = trainer.progress.seconds / 60
            log.info(f"saved {run.out} with dev {trainer.progress.best_summary}, after {minutes:.1f} minutes")


def _check_dev(dev: list[Sentence], architecture: Architecture) -> None:
    if not any(
        (sentence.tree and architecture.labels) or (sentence.arcs and architecture.relations) for sentence in dev
    ):
        kind = "brackets" if architecture.labels else "CoNLL-U"
        raise UsageError(f"--dev has no tree of the kind that is being trained: give it {kind}")


def _save(
    run: TrainingRun, recipe: ChartRecipe, networks: Networks, companions: dict[str, bytes], summary: str
) -> None:
    architecture = networks.readout.architecture
    config = msgspec.to_builtins({"architecture": architecture, "recipe": recipe})
    data = pack_files(networks.tokenizer_json, networks.word_vectors, networks.readout, recipe.training.store == "int8")
    kind = "An incremental" if architecture.is_incremental else "A neural"
    trees = " and ".join(compress(("brackets", "dependencies"), (architecture.labels, architecture.relations)))
    tags = f", with {architecture.tags} tags" if architecture.tags else ""
    encoder = "has no pretraining" if architecture.runner == "lexical" else f"is {recipe.encoder.pretrained}"
    scores = f"{summary}, from words alone" + ", before rounding to 8 bits" * (recipe.training.store == "int8")
    card = run.card(f"{kind} parser of {trees} for iparse{tags}. Its encoder {encoder}.", scores)
    run.save(recipe.parser, config, card, data | companions)
