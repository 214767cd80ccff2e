"""``iparse readout``."""

from functools import partial
from typing import Any

import click

import iparse_cli
from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler
from iparse_cli.formats.registry import format_named_by


@click.command("readout")
@options.files
@options.tree_format
@options.output
@options.function_tags
@options.prefixes
@options.no_tags
@options.no_pos
@options.loading
@options.encoding
@options.skip_errors
def command(
    files: tuple[str, ...],
    output_format: str | None,
    output: str | None,
    function_tags: bool,
    prefixes: bool,
    no_tags: bool,
    no_pos: bool,
    model: str | None,
    encoding: str,
    skip_errors: bool,
    **loading: Any,
) -> None:
    """Build trees from tags alone.

    The model is the one that the file's header names, unless --model is given.

    \b
    Example:
      echo "The otter cracked a shell." | iparse tag | iparse readout
    """
    from iparse_cli.api.drawing import Drawing
    from iparse_cli.api.job import TREE_FORMATS
    from iparse_cli.api.models import load_incremental
    from iparse_cli.api.tags import default_format, open_tag_files, read_out
    from iparse_cli.corpus.progress import progress

    output_format = output_format or format_named_by(output, TREE_FORMATS)
    tag_files = open_tag_files(files, model, partial(load_incremental, **loading), encoding)
    if not output_format:
        output_format, tag_files = default_format(tag_files)
    with error_handler(skip_errors) as on_error, progress(files, output, encoding) as tally:
        trees = read_out(tag_files, Drawing(output_format, prefixes, no_tags, no_pos), function_tags, on_error)
        iparse_cli.write(tally.counting(trees), output, output_format, on_error=on_error)
