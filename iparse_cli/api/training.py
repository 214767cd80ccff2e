"""Training a model of any kind."""

from collections.abc import Iterable

from iparse_cli.storage.recipes import read_recipe
from iparse_cli.storage.training_run import TrainingRun


def train(run: TrainingRun, recipe: str | None = None, overrides: Iterable[str] = ()) -> None:
    settings = read_recipe(recipe or "incremental", overrides)
    from iparse_cli.chart.training.run import train

    train(run, settings)
