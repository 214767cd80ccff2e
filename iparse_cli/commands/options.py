"""Options that mean the same in every subcommand."""

from collections.abc import Callable

import click

files = click.argument("files", nargs=-1, type=click.Path(allow_dash=True), metavar="[FILE]...")
output = click.option(
    "-o", "--output", type=click.Path(dir_okay=False), help="Write to this file instead of standard output."
)
input_format = click.option(
    "--input",
    "input_format",
    type=click.Choice(["lines", "tokens", "text", "ptb", "conllu"]),
    help="A sentence a line (the default), the same already tokenised, running prose, or a treebank.",
)
encoding = click.option("--encoding", default="utf-8", show_default=True, help="The encoding of the input.")
skip_errors = click.option("--skip-errors", is_flag=True, help="Report each bad sentence and carry on.")
as_json = click.option("--json", "as_json", is_flag=True, help="Write one JSON object.")
keep_tags = click.option(
    "--keep-tags/--retag",
    default=None,
    help="Keep the input's parts of speech, or predict them.  [default: keep those of unparsed CoNLL-U]",
)
model = click.option("--model", metavar="NAME|DIR|HUB_ID", help="A bundled model, a folder or a Hub id.")
device = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda", "mps"]),
    default="auto",
    show_default=True,
    help="Where to compute; auto takes a GPU when there is one.",
)
threads = click.option("--threads", type=click.IntRange(1, 1024), metavar="N", help="CPU threads.  [default: all]")
batch_size = click.option(
    "--batch-size", type=click.IntRange(1), metavar="N", help="The most sentences to compute at once."
)
tree_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["ptb", "conllu", "json"]),
    help="How to write the trees.  [default: ptb, or conllu for CoNLL-U input]",
)


def loading(command: Callable[..., None]) -> Callable[..., None]:
    """The options that become the arguments of ``iparse_cli.load``."""
    return model(device(threads(batch_size(command))))
