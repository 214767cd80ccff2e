"""``iparse analyze incrementality``."""

from typing import Any

import click

import iparse_cli
from iparse_cli.commands import options
from iparse_cli.commands.analyze.reporting import report
from iparse_cli.commands.skipping import error_handler


@click.command("incrementality")
@options.files
@options.as_json
@options.input_format
@options.document_fields
@options.output
@options.keep_tags
@options.loading
@options.encoding
@options.skip_errors
def command(
    files: tuple[str, ...],
    as_json: bool,
    input_format: str | None,
    text_field: str,
    id_field: str,
    output: str | None,
    keep_tags: bool | None,
    encoding: str,
    skip_errors: bool,
    **loading: Any,
) -> None:
    """Count the unconnected pieces on a parser's stack (Nivre 2004).

    The trees are the files' own or, with --model, that model's parses of their words.

    \b
    Examples:
      iparse analyze incrementality dev.conllu
      iparse analyze incrementality --model en-transition sentences.txt
    """
    from iparse_cli.analysis.incrementality import count_components
    from iparse_cli.formats.reading import read_treebanks
    from iparse_cli.storage.output import open_output

    with error_handler(skip_errors) as on_error, open_output(output) as stream:
        if loading["model"]:
            parser = iparse_cli.load(**loading)
            reading: dict[str, Any] = {"segmenter": parser.segmenter, "text_field": text_field, "id_field": id_field}
            sentences = iparse_cli.read(*files, format=input_format, encoding=encoding, on_error=on_error, **reading)
            trees = parser.parse(sentences, on_error, keep_tags=keep_tags)
        else:
            trees = read_treebanks(files, input_format, encoding=encoding, on_error=on_error)
        table = count_components(iparse_cli.convert(trees, "conllu", on_error=on_error), on_error)
        report(table, as_json, stream)
