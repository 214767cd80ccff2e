"""``iparse tag``."""

from typing import Any

import click

import iparse_cli
from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler
from iparse_cli.commands.streaming import run_stream


@click.command("tag")
@options.files
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["tagged", "ids", "json"]),
    default="tagged",
    show_default=True,
    help="WORD/TAG pairs, bare tags, or JSON Lines.",
)
@options.input_format
@options.output
@options.stream
@options.loading
@options.encoding
@options.skip_errors
def command(
    files: tuple[str, ...],
    output_format: str,
    input_format: str | None,
    output: str | None,
    stream: bool,
    encoding: str,
    skip_errors: bool,
    **loading: Any,
) -> None:
    """Give each word a tag, from the words so far.

    \b
    Example:
      echo "The otter cracked a shell." | iparse tag
    """
    from iparse_cli.api.files import read_for_parser
    from iparse_cli.api.models import load_incremental
    from iparse_cli.formats.tag_files import write_tags
    from iparse_cli.storage.output import open_output

    if stream:
        return run_stream(files, input_format, output, encoding, skip_errors, trees=False, **loading)
    with error_handler(skip_errors) as on_error:
        sentences = read_for_parser(files, input_format, encoding, on_error)
        parser = load_incremental(**loading)
        tagged = parser.tag(sentences, on_error)
        if output_format == "json":
            iparse_cli.write(tagged, output, "json")
        else:
            with open_output(output) as written:
                write_tags(tagged, written, parser.header, with_words=output_format == "tagged")
