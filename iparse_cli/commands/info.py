"""``iparse info``."""

import click

from iparse_cli.version import VERSION

_LIBRARIES = ("torch", "transformers", "tokenizers", "numpy")


@click.command("info")
@click.argument("model", required=False)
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

    from iparse_cli.devices import available_devices
    from iparse_cli.storage.model_folder import bundled_names, open_model
    from iparse_cli.storage.recipes import recipe_names

    facts = {"iparse": VERSION, "Python": python_version()} | {name: version(name) for name in _LIBRARIES}
    facts |= {"devices": ", ".join(available_devices()), "recipes": ", ".join(recipe_names())}
    models = [f"{name} ({open_model(name).megabytes:.1f} MB)\n  {open_model(name).summary}" for name in bundled_names()]
    return "\n\n".join([_aligned(facts), *models, "`iparse info MODEL` shows a model's card."])


def _describe_model(name: str) -> str:
    from iparse_cli.storage.model_folder import open_model

    folder = open_model(name)
    facts = {"model": name, "folder": str(folder.path), "parser": folder.parser, "size": f"{folder.megabytes:.1f} MB"}
    # A card may come from anyone, so it gets no say over the terminal.
    card = "".join(character for character in folder.card if character.isprintable() or character in "\n\t")
    return f"{_aligned(facts)}\n\n{card}".rstrip()


def _aligned(facts: dict[str, str]) -> str:
    return "\n".join(f"{name:<14}{value}" for name, value in facts.items())
