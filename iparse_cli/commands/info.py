"""``iparse info``."""

import click

from iparse_cli.commands import completion
from iparse_cli.version import VERSION

_LIBRARIES = ("torch", "transformers", "tokenizers", "numpy", "numba")


@click.command("info")
@click.argument("model", required=False, shell_complete=completion.models)
def command(model: str | None) -> None:
    """Show versions, devices and models, or one model's card.

    \b
    Example:
      iparse info en-incremental
    """
    click.echo(_describe_model(model) if model else _describe_installation())


def _describe_installation() -> str:
    from importlib.metadata import version
    from platform import python_version

    from iparse_cli.api.models import DEPENDENCY_MODEL, INCREMENTAL_MODEL, TRANSITION_MODEL
    from iparse_cli.devices import available_devices
    from iparse_cli.storage.model_folder import bundled_names, open_model
    from iparse_cli.storage.recipes import recipe_names
    from iparse_cli.tables import format_table

    facts = {"iparse": VERSION, "Python": python_version()} | {name: version(name) for name in _LIBRARIES}
    facts |= {"devices": ", ".join(available_devices()), "recipes": ", ".join(recipe_names())}
    facts["default model"] = (
        f"{INCREMENTAL_MODEL}; {DEPENDENCY_MODEL} for CoNLL-U and spaCy; {TRANSITION_MODEL} with --beam or --trace"
    )
    models = [f"{name} ({open_model(name).megabytes:.1f} MB)\n  {open_model(name).summary}" for name in bundled_names()]
    return "\n\n".join([format_table(facts.items()), *models, "`iparse info MODEL` shows a model's card."])


def _describe_model(name: str) -> str:
    from iparse_cli.storage.capabilities import Provides
    from iparse_cli.storage.model_folder import open_model
    from iparse_cli.tables import format_table, printable

    folder = open_model(name)
    facts = {
        "model": name,
        "folder": str(folder.path),
        "parser": folder.parser,
        "provides": ", ".join(capability for capability in Provides if capability in folder.provides),
        "language": "English" if folder.language.is_english else "not known to be English",
        "script": ", ".join(folder.language.scripts) or "not recorded",
        "size": f"{folder.megabytes:.1f} MB",
    }
    card = "\n".join(map(printable, folder.card.expandtabs().splitlines()))
    return f"{format_table(facts.items())}\n\n{card}".rstrip()
