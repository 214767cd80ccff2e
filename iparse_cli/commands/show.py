"""``iparse show``."""

import click

import iparse_cli
from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler
from iparse_cli.formats.registry import PICTURE_FORMATS, format_named_by


@click.command("show")
@options.files
@click.option(
    "--format",
    "picture_format",
    type=click.Choice(PICTURE_FORMATS),
    help="For a terminal, an image, a web page or a paper.  [default: tree, or as -o ends]",
)
@options.prefixes
@options.no_pos
@options.treebank_format
@options.output
@options.encoding
@options.skip_errors
def command(
    files: tuple[str, ...],
    picture_format: str | None,
    prefixes: bool,
    no_pos: bool,
    input_format: str | None,
    output: str | None,
    encoding: str,
    skip_errors: bool,
) -> None:
    """Draw the trees of a treebank.

    \b
    Examples:
      iparse show gold.mrg
      iparse show gold.conllu --format html -o gold.html
    """
    from iparse_cli.api.drawing import Drawing
    from iparse_cli.corpus.progress import progress
    from iparse_cli.formats.reading import read_treebanks

    picture_format = picture_format or format_named_by(output, PICTURE_FORMATS) or "tree"
    drawing = Drawing(picture_format, prefixes, no_pos=no_pos)
    with error_handler(skip_errors) as on_error, progress(files, output, encoding) as tally:
        sentences = read_treebanks(files, input_format, encoding=encoding, on_error=on_error, bare_words=True)
        if prefixes:
            sentences = iparse_cli.with_cut_prefixes(sentences, on_error)
        iparse_cli.write(drawing.pruned(tally.counting(sentences)), output, picture_format, on_error=on_error)
