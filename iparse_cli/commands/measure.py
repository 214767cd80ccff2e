"""``iparse measure``."""

from typing import TYPE_CHECKING, Any

import click

import iparse_cli
from iparse_cli.commands import options
from iparse_cli.commands.skipping import error_handler
from iparse_cli.formats.registry import TREEBANK_FORMATS, format_by_extension, format_named_by

if TYPE_CHECKING:
    from iparse_cli.analysis.columns import Unit
    from iparse_cli.storage.model_folder import ModelFolder


@click.command("measure")
@options.files
@click.option(
    "--rows",
    type=click.Choice(["tokens", "words", "sentences", "documents"]),
    help="What each row is. Whitespace separates words.  [default: tokens, or words with --word-field]",
)
@click.option("--lm", metavar="DIR|HUB_ID", help="Add word surprisal from this causal language model, such as gpt2.")
@click.option(
    "--without",
    type=click.Choice(["reanalysis", "dep"]),
    multiple=True,
    help="Save time on these columns. May be repeated.",
)
@options.input_format
@options.document_fields
@click.option("--word-field", metavar="NAME", help="Each record is one word, in this field. Its rows come back.")
@options.output
@options.loading
@options.encoding
@options.skip_errors
def command(
    files: tuple[str, ...],
    rows: Unit | None,
    lm: str | None,
    without: tuple[str, ...],
    input_format: str | None,
    text_field: str,
    id_field: str,
    word_field: str | None,
    output: str | None,
    encoding: str,
    skip_errors: bool,
    **loading: Any,
) -> None:
    """Measure words, sentences or documents, in a table for R or pandas.

    Columns named prefix_ come from the words so far, and those named tree_ and dep_ from the finished tree. Sentences
    and documents get indices of complexity. A treebank is measured on its own trees, unless --model is given.

    \b
    Examples:
      iparse measure --input text --rows words story.txt -o story.tsv
      iparse measure times.csv --word-field word --id-field item --lm gpt2
      iparse measure --input text --rows documents essays/*.txt
    """
    from iparse_cli.analysis.columns import Place
    from iparse_cli.analysis.tsv import write_tsv
    from iparse_cli.api.measures import starts_with_tree
    from iparse_cli.corpus.progress import progress
    from iparse_cli.formats.sources import input_files
    from iparse_cli.storage.output import open_output

    format_named_by(output, among=["tsv"])
    formats = [input_format or format_by_extension(file) for file in input_files(files, encoding)]
    with (
        error_handler(skip_errors) as on_error,
        progress(files, output, encoding) as tally,
        open_output(output) as stream,
    ):
        sentences = iparse_cli.read(
            *files,
            format=input_format,
            encoding=encoding,
            on_error=on_error,
            segmenter=None if set(formats) <= set(TREEBANK_FORMATS) else _folder(loading["model"]).segmenter(),
            text_field=text_field,
            id_field=id_field,
            word_field=word_field,
        )
        is_treebank, sentences = starts_with_tree(tally.counting(sentences))
        language_model = None
        if lm is not None:
            from iparse_cli.analysis.language_model import LanguageModel

            language_model = LanguageModel(lm, loading["device"], loading["threads"])
        parser = None
        if loading["model"] or not is_treebank:
            from iparse_cli.api.script_watch import ScriptWatch

            sentences = ScriptWatch(_folder(loading["model"]))(sentences)
            parser = iparse_cli.load(**loading)
        write_tsv(
            iparse_cli.measure(sentences, parser, rows=rows, lm=language_model, without=without, on_error=on_error),
            stream,
            ["file", "line", "document"] if rows in ("sentences", "documents") else Place.__annotations__,
            is_word_column=lambda name: _holds_words(name, word_field),
            ragged=_may_differ_in_fields(formats),
        )


def _folder(model: str | None) -> ModelFolder:
    from iparse_cli.api.models import INCREMENTAL_MODEL
    from iparse_cli.storage.model_folder import open_model

    return open_model(model or INCREMENTAL_MODEL)


def _holds_words(column: str, word_field: str | None) -> bool:
    """In the user's other columns, ``NA`` does mean that a value is missing."""
    from iparse_cli.analysis.documents import OUR_PREFIX

    is_theirs = word_field is not None and column.casefold() == word_field.casefold()
    return is_theirs or column.removeprefix(OUR_PREFIX) in ("word", "token", "text")


def _may_differ_in_fields(formats: list[str | None]) -> bool:
    if len(formats) > 1 and not {"csv", "tsv"}.isdisjoint(formats):
        return True
    return "jsonl" in formats
