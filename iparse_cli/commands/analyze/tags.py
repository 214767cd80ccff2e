"""``iparse analyze tags``."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

import iparse_cli
from iparse_cli.commands import options
from iparse_cli.commands.analyze.reporting import plot_option, report
from iparse_cli.commands.skipping import error_handler
from iparse_cli.errors import ModelError

if TYPE_CHECKING:
    from iparse_cli.parser import Parser


@click.command("tags")
@options.files
@click.option("--compare", nargs=2, metavar="SENTENCE SENTENCE", help="Show where two sentences' tags part.")
@options.as_json
@plot_option
@options.input_format
@options.document_fields
@options.output
@options.loading
@options.encoding
@options.skip_errors
def command(
    files: tuple[str, ...],
    compare: tuple[str, str] | None,
    as_json: bool,
    plot: Path | None,
    input_format: str | None,
    text_field: str,
    id_field: str,
    output: str | None,
    encoding: str,
    skip_errors: bool,
    **loading: Any,
) -> None:
    """Show what each tag is used for, and the tags' entropy.

    Parts of speech and phrases are a bracketed file's own, or else the model's.

    \b
    Examples:
      iparse analyze tags dev.mrg --plot tags.png
      iparse analyze tags --compare "They approved the proposal on Monday." "They approved the proposal on taxes."
    """
    from iparse_cli.analysis.tag_comparison import compare_tags
    from iparse_cli.analysis.tag_usage import count_tag_usage
    from iparse_cli.neural.parser import NeuralParser
    from iparse_cli.storage.capabilities import Provides
    from iparse_cli.storage.output import open_output

    if compare and (files or input_format not in (None, "lines", "tokens")):
        raise click.UsageError("--compare takes no FILE, and no --input but lines or tokens")
    parser = cast(NeuralParser, iparse_cli.load(**loading))
    if Provides.TAGS not in parser.provides:
        raise ModelError(f"{loading['model']} has no tags: it is not a chart model with a bottleneck")
    with error_handler(skip_errors) as on_error, open_output(output) as stream:
        if compare:
            comparison = compare_tags(*parser.parse(_sentence(text, input_format, parser) for text in compare))
            report(comparison, as_json, stream)
        else:
            sentences = iparse_cli.read(
                *files,
                format=input_format,
                encoding=encoding,
                on_error=on_error,
                segmenter=parser.segmenter,
                text_field=text_field,
                id_field=id_field,
            )
            report(usage := count_tag_usage(parser, sentences, on_error), as_json, stream)
    if plot:
        from iparse_cli.analysis import plots

        if compare:
            plots.save_plot(plots.draw_tag_comparison, comparison, plot)
        else:
            plots.save_plot(plots.draw_tag_usage, usage, plot)


def _sentence(text: str, input_format: str | None, parser: Parser) -> iparse_cli.Sentence:
    read = iparse_cli.read(text=text.replace("\n", " "), format=input_format or "lines", segmenter=parser.segmenter)
    sentence = next(read, None)
    if not (sentence and sentence.words):
        raise click.UsageError("each sentence of --compare needs a word")
    return replace(sentence, source="--compare")
