from collections.abc import Iterable

from iparse_cli.storage.recipes import read_recipe
from iparse_cli.storage.training_run import TrainingRun


def train(run: TrainingRun, recipe: str | None = None, overrides: Iterable[str] = ()) -> None:
    from iparse_cli.chart.training.run import train

    train(run, read_recipe(recipe or "incremental", overrides))
