"""``iparse train``."""

from pathlib import Path
from typing import Any

import click

from iparse_cli.commands import completion, options


@click.command("train")
@click.argument("train", nargs=-1, required=True, type=click.Path())
@click.option(
    "--dev",
    required=True,
    multiple=True,
    type=click.Path(),
    help="A treebank that chooses the best weights; repeatable.",
)
@click.option("--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="The model's folder.")
@click.option(
    "--recipe",
    metavar="NAME|FILE.toml",
    help="[default: incremental for brackets, chen-manning for CoNLL-U, joint for both]",
    shell_complete=completion.recipes,
)
@click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="Change one setting of the recipe.")
@click.option(
    "--init",
    metavar="NAME|DIR|HUB_ID",
    help="Fine-tune this model; new labels are added to it.",
    shell_complete=completion.models,
)
@click.option("--resume", is_flag=True, help="Continue from the checkpoint in DIR.")
@click.option("--overwrite", is_flag=True, help="Replace the model or unfinished run in DIR.")
@options.device
@options.threads
@options.encoding
@options.skip_errors
def command(
    train: tuple[str, ...], dev: tuple[str, ...], recipe: str | None, overrides: tuple[str, ...], **run: Any
) -> None:
    """Train a parser on treebanks.

    A folder with train, dev and test files, as in UD, stands for its train files, and after --dev for its dev files.

    \b
    Example:
      iparse train train.mrg --dev dev.mrg --out my-model --set training.epochs=3
    """
    from iparse_cli.api import training
    from iparse_cli.storage.training_run import TrainingRun
    from iparse_cli.storage.treebanks import choose_treebanks

    training.train(TrainingRun(*choose_treebanks(train, dev), **run), recipe, overrides)
