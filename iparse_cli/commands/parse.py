"""``iparse parse``."""

from typing import Any

import click

import iparse_cli
from iparse_cli.commands import options
from iparse_cli.commands.many_files import parse_to_folder
from iparse_cli.commands.skipping import error_handler
from iparse_cli.commands.streaming import run_live, run_stream


@click.command("parse")
@options.files
@options.tree_format
@options.input_format
@options.output
@click.option("--out-dir", type=click.Path(file_okay=False), help="Write an output here for each unfinished FILE.")
@click.option("--ray", metavar="ADDRESS|local", help="Share the files of --out-dir among a Ray cluster's workers.")
@options.stream
@click.option("--live", is_flag=True, help="On a terminal, redraw the tree as you type.")
@options.keep_tags
@click.option("--beam", type=click.IntRange(1), metavar="N", help="The beam of a neural transition parser.")
@click.option("--trace", is_flag=True, help="Write a transition parser's steps in the place of its trees.")
@options.loading
@options.encoding
@options.skip_errors
def command(
    files: tuple[str, ...],
    output_format: str | None,
    input_format: str | None,
    output: str | None,
    out_dir: str | None,
    ray: str | None,
    stream: bool,
    live: bool,
    keep_tags: bool | None,
    beam: int | None,
    trace: bool,
    model: str | None,
    encoding: str,
    skip_errors: bool,
    **loading: Any,
) -> None:
    """Parse sentences into trees.

    With no --model, en-transition writes CoNLL-U and en-incremental writes the rest.

    \b
    Examples:
      echo "The otter cracked a shell." | iparse parse
      iparse parse --input text --format conllu story.txt
      iparse parse --live
    """
    from iparse_cli.api.files import read_for_parser
    from iparse_cli.api.models import TRANSITION_MODEL
    from iparse_cli.api.parsing import parse_for
    from iparse_cli.formats.reading import is_conllu

    if live:
        return run_live(model=model, **loading)
    if stream:
        return run_stream(files, input_format, output, encoding, skip_errors, trees=True, model=model, **loading)
    if trace and output_format:
        raise click.UsageError("--trace writes steps, not trees, so it takes no --format")
    output_format = "trace" if trace else output_format or options.picture_named_by(output)
    output_format = output_format or ("conllu" if is_conllu(files, input_format) else "ptb")
    model = model or (TRANSITION_MODEL if output_format in ("conllu", "trace") or beam else None)
    if out_dir or ray:
        chosen: dict[str, Any] = {"model": model, "output_format": output_format}
        return parse_to_folder(**click.get_current_context().params | chosen)
    with error_handler(skip_errors) as on_error:
        sentences = read_for_parser(files, input_format, encoding, on_error)
        parsed = parse_for(output_format, iparse_cli.load(model, **loading), sentences, on_error, keep_tags, beam)
        iparse_cli.write(parsed, output, output_format, on_error=on_error)
