"""One training run from start to finish: treebanks in, a model folder out."""

from dataclasses import replace
from typing import Any

import msgspec
from threadpoolctl import threadpool_limits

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
    with run.started(), threadpool_limits(run.threads):
        treebanks = [[prepared_tree(s.tree, renames) for s in run.read(path, unusable) if s.tree] for path in run.train]
        dev = [replace(s, tree=prepared_tree(s.tree, renames)) for s in run.read(run.dev, unusable) if s.tree]
        corpus = Corpus(treebanks, recipe.data, recipe.training.batch_words, recipe.training.seed)
        trainer = Trainer(run, recipe, corpus, dev, device)
        trainer.train()

        learner = trainer.learner
        config = msgspec.to_builtins({"architecture": learner.architecture, "recipe": recipe})
        data = pack_files(learner.splitter, learner.word_vectors, learner.readout, recipe.training.store == "int8")
        tags, encoder = recipe.bottleneck.tags, recipe.encoder.pretrained
        description = f"An incremental constituency parser for iparse, with {tags} tags. Its encoder is {encoder}."
        card = run.card(description, f"F1 {trainer.progress.best_f1:.2f}, from words alone")
        write_model(run.out, recipe.parser, config, card, data)
        minutes = trainer.progress.seconds / 60
        log.info(f"saved {run.out} with dev F1 {trainer.progress.best_f1:.2f}, after {minutes:.1f} minutes")
