"""One training run from start to finish: treebanks in, a model folder out."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from iparse_cli.chart.config import ChartRecipe
from iparse_cli.chart.files import pack_files
from iparse_cli.chart.training.examples import Corpus, prepared_tree, unusable
from iparse_cli.chart.training.trainer import Trainer
from iparse_cli.devices import select_device
from iparse_cli.storage.model_folder import write_model
from iparse_cli.storage.recipes import typed
from iparse_cli.storage.training_run import TrainingRun, log


def train(run: TrainingRun, settings: dict[str, Any]) -> None:
    recipe = typed(settings, ChartRecipe)
    device = select_device(run.device, run.threads)
    renames = recipe.data.rename_labels
    with run.started():
        treebanks = [[prepared_tree(s.tree, renames) for s in run.read(path, unusable) if s.tree] for path in run.train]
        dev = [replace(s, tree=prepared_tree(s.tree, renames)) for s in run.read(run.dev, unusable) if s.tree]
        corpus = Corpus(treebanks, recipe.data, recipe.training.batch_words, recipe.training.seed)
        trainer = Trainer(run, recipe, corpus, dev, device)
        trainer.train()

        learner = trainer.learner
        config = msgspec.to_builtins({"architecture": learner.architecture, "recipe": recipe})
        data = pack_files(learner.splitter, learner.word_vectors, learner.readout, recipe.training.store == "int8")
        write_model(run.out, recipe.parser, config, _card(run, recipe, trainer), data)
        minutes = trainer.progress.seconds / 60
        log.info(f"saved {run.out} with dev F1 {trainer.progress.best_f1:.2f}, after {minutes:.1f} minutes")


def _card(run: TrainingRun, recipe: ChartRecipe, trainer: Trainer) -> str:
    return (
        f"# {run.out.resolve().name}\n\n"
        f"An incremental constituency parser for iparse, with {recipe.bottleneck.tags} tags.\n\n"
        f"- Encoder: {recipe.encoder.pretrained}\n"
        f"- Trained on: {', '.join(Path(path).name for path in run.train)}\n"
        f"- F1 on {Path(run.dev).name}, from words alone: {trainer.progress.best_f1:.2f}\n\n"
        "`config.json` holds the full recipe.\n"
    )
