"""Training a model of any kind."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from iparse_cli.errors import ModelError, UsageError
from iparse_cli.formats.reading import treebank_format
from iparse_cli.formats.sources import STDIN, open_sources
from iparse_cli.storage.model_folder import PARSER_PACKAGES, ModelFolder, open_model
from iparse_cli.storage.recipes import merged, overridden, read_recipe
from iparse_cli.storage.training_run import TrainingRun
from iparse_cli.storage.treebanks import Treebank

_DEFAULT_RECIPES = {"ptb": "incremental", "conllu": "chen-manning"}
_RECIPE_FOR_BOTH = "joint"


def train(run: TrainingRun, recipe: str | None = None, overrides: Iterable[str] = ()) -> None:
    """Train by a recipe; or else by that of the model to start from, or the one that suits the treebanks."""
    start = open_model(run.init) if run.init else None
    settings = _fine_tuning_recipe(start) if start and not recipe else read_recipe(recipe or _default_recipe(run))
    settings = overridden(settings, overrides)
    _check(settings, start and start.parser)
    if start:
        start.verify()
    if settings["parser"] == "transition":
        run = replace(run, train=_without_spare_brackets(run.train), dev=_without_spare_brackets(run.dev))
    import_module(f"iparse_cli.{PARSER_PACKAGES[settings['parser']]}.training.run").train(run, settings)


def _fine_tuning_recipe(start: ModelFolder) -> dict[str, Any]:
    if start.parser not in PARSER_PACKAGES:
        raise ModelError(f"{start.name}: its parser, {start.parser!r}, needs a newer iparse")
    changes = read_recipe(f"_fine-tune-{start.parser}")
    with start.loading():
        own = start.config["recipe"]
        # A greedy model, say, has no [beam] to change.
        return merged(own, {table: values for table, values in changes.items() if own[table]})


def _check(settings: dict[str, Any], parser_of_start: object) -> None:
    parser = settings.get("parser")
    if parser not in PARSER_PACKAGES:
        raise UsageError(f"bad recipe: it needs `extends`, or `parser` set to {' or '.join(PARSER_PACKAGES)}")
    if parser_of_start not in (None, parser):
        raise ModelError(f"--init names a {parser_of_start} parser, but the recipe trains a {parser} parser")
    if parser != "chart" and int(os.environ.get("WORLD_SIZE", "1")) > 1:
        raise UsageError("transition parsers train in one process: run iparse without a launcher")


def _default_recipe(run: TrainingRun) -> str:
    files = [treebank.files[0] for treebank in run.train]
    # Looking into a pipe would use up its first lines.
    files = [file for file in files if file != STDIN and not Path(file).is_fifo()]
    if not files:
        raise UsageError("name a --recipe when the treebank comes through a pipe")
    formats = set(map(treebank_format, open_sources(files, run.encoding)))
    return _DEFAULT_RECIPES[formats.pop()] if len(formats) == 1 else _RECIPE_FOR_BOTH


def _without_spare_brackets(treebanks: Sequence[Treebank]) -> Sequence[Treebank]:
    """A folder may hold its sentences in both formats."""
    return [treebank for treebank in treebanks if treebank.format != "ptb"] or treebanks
