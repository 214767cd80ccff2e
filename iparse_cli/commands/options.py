"""Options that mean the same in every subcommand."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from iparse_cli.commands import completion
from iparse_cli.formats.registry import INPUT_FORMATS, PICTURE_FORMATS, TREEBANK_FORMATS, format_named_by

_OTHER_INPUTS = ("gold", "pred", "pred2", "params", "head_rules")

files = click.argument("files", nargs=-1, type=click.Path(allow_dash=True), metavar="[FILE]...")
input_format = click.option(
    "--input",
    "input_format",
    type=click.Choice(INPUT_FORMATS),
    help="A sentence a line, the same as tokens, running prose, a paragraph a line, a document in each record, or a"
    " treebank.  [default: as FILE ends, or lines]",
)
treebank_format = click.option(
    "--input", "input_format", type=click.Choice(TREEBANK_FORMATS), help="[default: as the file begins]"
)
encoding = click.option("--encoding", default="utf-8", show_default=True, help="The encoding of the input.")
skip_errors = click.option("--skip-errors", is_flag=True, help="Report each bad sentence and carry on.")
keep_tags = click.option(
    "--keep-tags/--retag",
    default=None,
    help="Keep the input's parts of speech, or predict them.  [default: keep those of unparsed CoNLL-U]",
)
function_tags = click.option("--function-tags", is_flag=True, help="Label phrases with their functions, as in NP-SBJ.")
prefixes = click.option("--prefixes", is_flag=True, help="In svg, latex or html, draw the tree after each word too.")
no_tags = click.option("--no-tags", is_flag=True, help="Leave an incremental model's tags off a picture.")
no_pos = click.option("--no-pos", is_flag=True, help="Leave the parts of speech off a picture.")
model = click.option(
    "--model",
    metavar="NAME|DIR|HUB_ID",
    help="A bundled model, a folder or a Hub id.",
    shell_complete=completion.models,
)
device = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda", "mps"]),
    default="auto",
    show_default=True,
    help="Where to compute; auto takes a GPU when there is one.",
)
threads = click.option(
    "--threads", type=click.IntRange(1, 1024), metavar="N", help="How many CPU cores to use.  [default: all]"
)
batch_size = click.option(
    "--batch-size", type=click.IntRange(1), metavar="N", help="The most sentences to compute at once."
)
float32 = click.option("--float32", is_flag=True, help="Compute in full precision, which is slower.")
stream = click.option("--stream", is_flag=True, help="Answer each word at once, with a line of JSON.")
tree_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["ptb", "conllu", "json", *PICTURE_FORMATS]),
    help="How to write the trees.  [default: as -o ends, or ptb, or conllu for CoNLL-U input]",
)


def output(command: Callable[..., None]) -> Callable[..., None]:
    """``-o FILE``, which is refused if the command also reads that file."""

    @wraps(command)
    def guarded(**arguments: Any) -> None:
        from iparse_cli.formats.sources import files_in

        if (target := arguments["output"]) and Path(target).is_file():
            read = [*arguments.get("files", ()), *(arguments.get(name) for name in _OTHER_INPUTS)]
            inputs = [file for path in read if path and Path(path).exists() for file in files_in(path, quiet=True)]
            if any(Path(file).samefile(target) for file in inputs):
                raise click.UsageError(f"{target} is also an input; write to another file")
        command(**arguments)

    explanation = "Write to this file instead of standard output."
    return click.option("-o", "--output", type=click.Path(dir_okay=False), help=explanation)(guarded)


def as_json(command: Callable[..., None]) -> Callable[..., None]:
    """``--json`` for a report, which the name after ``-o`` can also ask for."""

    @wraps(command)
    def choosing(as_json: bool, **arguments: Any) -> None:
        command(as_json=as_json or format_named_by(arguments["output"], ["text", "json"]) == "json", **arguments)

    explanation = "Write one JSON object.  [default: as -o ends]"
    return click.option("--json", "as_json", is_flag=True, help=explanation)(choosing)


def document_fields(command: Callable[..., None]) -> Callable[..., None]:
    """``--text-field`` and ``--id-field``, for the records of jsonl, csv and tsv."""
    named: dict[str, Any] = {"metavar": "NAME", "show_default": True}
    text_field = click.option("--text-field", default="text", help="The field with a record's text.", **named)
    id_field = click.option("--id-field", default="id", help="The field with its id, else its number.", **named)
    return text_field(id_field(command))


def loading(command: Callable[..., None]) -> Callable[..., None]:
    """The options that become the arguments of ``iparse_cli.load``."""
    return model(device(threads(batch_size(float32(command)))))
