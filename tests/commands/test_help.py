"""What the command says about itself: help, and completion in a shell."""

import shlex

import click
import pytest
from click.shell_completion import ShellComplete

from iparse_cli.commands.main import main


def command_paths(command=main, path=()):
    yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_paths(command.get_command(context, name), (*path, name))


@pytest.mark.parametrize("path", list(command_paths()), ids=" ".join)
def test_every_help_has_an_example_of_its_own_command(iparse, path):
    examples = iparse(*path, "--help").stdout.partition("  Example")[2].partition("\n\n")[0]
    assert shlex.join(["iparse", *path]) in examples


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("t", ["tag", "train"]),
        ("analyze in", ["incrementality"]),
        ("parse --format co", ["conllu"]),
        ("parse --model en", ["en-accurate", "en-incremental", "en-transition"]),
        ("info en-t", ["en-transition"]),
        ("train --init en-i", ["en-incremental"]),
        ("train --recipe mal", ["malt", "malt-classic"]),
        ("parse --model my", ["<dir>"]),
        ("train --recipe my", ["<file>"]),
        ("analyze tags my", ["<file>"]),
        ("convert --head-rules my", ["<file>"]),
    ],
)
def test_completion(line, offered):
    *before, typed = line.split()
    items = ShellComplete(main, {}, "iparse", "_IPARSE_COMPLETE").get_completions(before, typed)
    assert [item.value if item.type == "plain" else f"<{item.type}>" for item in items] == offered
