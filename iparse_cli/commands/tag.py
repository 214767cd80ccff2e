"""``iparse tag``."""

from typing import Any

import click

from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler
from iparse_cli.commands.streaming import run_stream
from iparse_cli.formats.registry import format_named_by


@click.command("tag")
@options.files
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["tagged", "ids", "json"]),
    help="WORD/TAG pairs, bare tags, or JSON Lines.  [default: as -o ends, or tagged]",
)
@options.input_format
@options.document_fields
@options.output
@options.stream
@options.loading
@options.encoding
@options.skip_errors
def command(
    files: tuple[str, ...], output_format: str | None, output: str | None, stream: bool, **choices: Any
) -> None:
    """Give each word a tag, from the words so far.

    \b
    Example:
      echo "The otter cracked a shell." | iparse tag
    """
    from iparse_cli.api.job import Job
    from iparse_cli.api.models import open_incremental
    from iparse_cli.api.pipeline import Pipeline
    from iparse_cli.corpus.progress import progress

    if stream:
        return run_stream(files, output, output_format, choices, trees=False)
    output_format = output_format or format_named_by(output, ["text", "json"]) or "tagged"
    folder = open_incremental(choices.pop("model"))
    pipeline = Pipeline(Job(folder.name, output_format, **choices), folder)
    with error_handler(pipeline.job.skip_errors) as on_error, progress(files, output, pipeline.job.encoding) as tally:
        pipeline.tag(pipeline.read(files, on_error), output, on_error, tally)
