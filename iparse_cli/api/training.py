"""Training a model of any kind."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from iparse_cli.errors import UsageError
from iparse_cli.storage.recipes import read_recipe
from iparse_cli.storage.training_run import TrainingRun
from iparse_cli.treebank.reading import treebank_format
from iparse_cli.treebank.sources import STDIN, open_sources

_DEFAULT_RECIPES = {"ptb": "incremental", "conllu": "chen-manning"}
_PARSERS = ("chart", "transition")


def train(run: TrainingRun, recipe: str | None = None, overrides: Iterable[str] = ()) -> None:
    """Train by a recipe, or else by the one that suits the first treebank's format."""
    settings = read_recipe(recipe or _default_recipe(run), overrides)
    if settings.get("parser") not in _PARSERS:
        raise UsageError(f"bad recipe: it needs `extends`, or `parser` set to {' or '.join(_PARSERS)}")
    import_module(f"iparse_cli.{settings['parser']}.training.run").train(run, settings)


def _default_recipe(run: TrainingRun) -> str:
    first = run.train[0]
    # Looking into a pipe would use up its first lines.
    if first == STDIN or Path(first).is_fifo():
        raise UsageError("name a --recipe when the treebank comes through a pipe")
    return _DEFAULT_RECIPES[treebank_format(next(open_sources([first], run.encoding)))]
