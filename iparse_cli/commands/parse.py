"""``iparse parse``."""

from typing import Any

import click

import iparse_cli
from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler


@click.command("parse")
@options.files
@options.tree_format
@options.input_format
@options.output
@options.loading
@options.encoding
@options.skip_errors
def command(
    files: tuple[str, ...],
    output_format: str,
    input_format: str | None,
    output: str | None,
    encoding: str,
    skip_errors: bool,
    **loading: Any,
) -> None:
    """Parse sentences into trees.

    \b
    Example:
      echo "The otter cracked a shell." | iparse parse
    """
    with error_handler(skip_errors) as on_error:
        sentences = iparse_cli.read(*files, format=input_format, encoding=encoding, on_error=on_error)
        iparse_cli.write(iparse_cli.load(**loading).parse(sentences, on_error), output, output_format)
