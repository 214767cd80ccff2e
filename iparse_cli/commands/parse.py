"""``iparse parse``."""

from typing import Any

import click

from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler
from iparse_cli.commands.streaming import run_live, run_stream
from iparse_cli.formats.registry import format_named_by


@click.command("parse")
@options.files
@options.tree_format
@options.input_format
@options.document_fields
@options.output
@click.option("--out-dir", type=click.Path(file_okay=False), help="Write an output here for each unfinished FILE.")
@click.option("--ray", metavar="ADDRESS|local", help="Share the work among a Ray cluster's workers.")
@options.stream
@click.option("--live", is_flag=True, help="On a terminal, redraw the tree as you type.")
@options.keep_tags
@options.function_tags
@click.option("--k-best", type=click.IntRange(1), metavar="N", help="Write JSON with the N most probable bracketings.")
@click.option("--ranges", is_flag=True, help="Write CoNLL-U with each token's offsets, as TokenRange.")
@click.option("--beam", type=click.IntRange(1), metavar="N", help="The beam of a neural transition parser.")
@click.option("--trace", is_flag=True, help="Write a transition parser's steps in the place of its trees.")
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
    out_dir: str | None,
    ray: str | None,
    stream: bool,
    live: bool,
    trace: bool,
    **choices: Any,
) -> None:
    """Parse sentences into trees.

    With no --model, a bundled English model is chosen to suit the format: see `iparse info`.

    \b
    Examples:
      echo "The otter cracked a shell." | iparse parse
      iparse parse --input text story.txt -o story.conllu
      iparse parse --live
    """
    from iparse_cli.api.job import plan_job
    from iparse_cli.api.pipeline import Pipeline
    from iparse_cli.corpus.one_output import parse_together
    from iparse_cli.corpus.progress import progress

    if live:
        return run_live(choices)
    if stream:
        return run_stream(files, output, output_format, choices, trees=True)
    if trace and output_format:
        raise click.UsageError("--trace writes steps, not trees, so it takes no --format")
    if trace:
        format_named_by(output, ["trace"])  # It refuses a name that promises trees.
    if out_dir and output:
        raise click.UsageError("--out-dir takes the place of -o")
    pipeline = Pipeline(*plan_job(files, output, output_format="trace" if trace else output_format, **choices))
    job = pipeline.job
    with error_handler(job.skip_errors) as on_error, progress(files, output or out_dir, job.encoding) as tally:
        if out_dir:
            from iparse_cli.corpus.run import parse_files

            parse_files(files, out_dir, pipeline, on_error, tally, ray)
        else:
            parse_together(files, output, pipeline, on_error, tally, ray)
