"""``iparse convert``."""

import click

import iparse_cli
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
@options.encoding
@options.skip_errors
def command(
    files: tuple[str, ...],
    to: str | None,
    head_rules: str | None,
    strip_traces: bool,
    strip_function_tags: bool,
    indent: bool,
    comments: bool | None,
    input_format: str | None,
    output: str | None,
    encoding: str,
    skip_errors: bool,
) -> None:
    """Convert between brackets and CoNLL-U, tidy either, or write it as JSON.

    \b
    Example:
      iparse convert gold.mrg --to conllu -o gold.conllu
    """
    from iparse_cli.api.conversion import normalised, with_comments
    from iparse_cli.formats.reading import read_treebanks

    if not (to := to or format_named_by(output, _TARGETS)):
        raise click.UsageError("name the format to write with --to")
    if head_rules and to != "conllu":
        raise click.UsageError("--head-rules goes with --to conllu")
    if indent and to != "ptb":
        raise click.UsageError("--indent goes with --to ptb")
    if comments is not None and to != "ptb":
        raise click.UsageError("--comments and --no-comments go with --to ptb")
    with error_handler(skip_errors) as on_error:
        sentences = read_treebanks(
            files, input_format, encoding=encoding, on_error=on_error, closing_comments=to == "ptb"
        )
        if comments is not None:
            sentences = with_comments(sentences, comments)
        if to == "ptb" or strip_traces or strip_function_tags:
            sentences = normalised(sentences, keep_traces=not strip_traces, keep_function_tags=not strip_function_tags)
        if head_rules:
            sentences = iparse_cli.convert(sentences, to, head_rules=head_rules, on_error=on_error)
        iparse_cli.write(sentences, output, "ptb-indented" if indent else to, on_error=on_error)
