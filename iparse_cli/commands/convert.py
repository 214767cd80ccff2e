"""``iparse convert``."""

from typing import Any

import click

from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler
from iparse_cli.formats.registry import format_named_by

_TARGETS = ["ptb", "conllu", "json", "text"]


@click.command("convert")
@options.files
@click.option("--to", type=click.Choice(_TARGETS), help="The format to write.  [default: as -o ends]")
@click.option(
    "--head-rules",
    type=click.Path(),
    metavar="FILE|collins",
    help="Find heads by a table, not by the English rules for UD.",
)
@click.option("--strip-traces", is_flag=True, help="Remove empty elements and the phrases that they leave empty.")
@click.option("--strip-function-tags", is_flag=True, help="Make NP of NP-SBJ-1.")
@click.option("--indent", is_flag=True, help="Spread each bracketed tree over several lines.")
@click.option(
    "--comments/--no-comments",
    default=None,
    help="Write comments and ids above bracketed trees.  [default: those of bracketed input]",
)
@options.treebank_format
@options.output
@options.threads
@options.encoding
@options.skip_errors
def command(
    files: tuple[str, ...],
    to: str | None,
    head_rules: str | None,
    output: str | None,
    threads: int | None,
    encoding: str,
    skip_errors: bool,
    **choices: Any,
) -> None:
    """Convert between brackets and CoNLL-U, tidy either, or write it as JSON.

    \b
    Example:
      iparse convert gold.mrg --to conllu -o gold.conllu
    """
    from iparse_cli.api.conversion_job import ConversionJob
    from iparse_cli.corpus.every_core import converted
    from iparse_cli.corpus.progress import progress
    from iparse_cli.formats.sources import open_sources
    from iparse_cli.storage.output import open_output

    if not (to := to or format_named_by(output, _TARGETS)):
        raise click.UsageError("name the format to write with --to")
    if head_rules and to != "conllu":
        raise click.UsageError("--head-rules goes with --to conllu")
    table = None
    if head_rules:
        from iparse_cli.conversion.head_table import read_head_table

        table = read_head_table(head_rules)
    job = ConversionJob(to, head_table=table, **choices)
    with (
        error_handler(skip_errors) as on_error,
        progress(files, output, encoding) as tally,
        open_output(output) as stream,
    ):
        stream.writelines(converted(job, open_sources(files, encoding), threads, on_error, tally))
