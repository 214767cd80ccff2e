"""Reading and writing sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from iparse_cli.api.conversion import convert
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.windows import within_limit
from iparse_cli.errors import ErrorHandler, UsageError, stop
from iparse_cli.formats.lines import is_ready
from iparse_cli.formats.reading import read_sentences
from iparse_cli.formats.sources import StrPath, input_files
from iparse_cli.formats.writing import FORMATTERS, write_sentences
from iparse_cli.render.writing import PICTURE_FORMATS, write_pictures
from iparse_cli.storage.output import open_output

_TREE_KINDS = {"ptb": "ptb", "ptb-indented": "ptb", "conllu": "conllu"}


def read(
    *paths: StrPath, format: str | None = None, encoding: str = "utf-8", on_error: ErrorHandler = stop
) -> Iterator[Sentence]:
    """The sentences of files, folders or standard input, lazily. ``format`` is as for ``--input``."""
    return read_sentences(paths, format, encoding=encoding, on_error=on_error)


def write(
    sentences: Iterable[Sentence], path: StrPath | None = None, format: str = "ptb", *, on_error: ErrorHandler = stop
) -> None:
    """Write to standard output, or to a file that is replaced only once all has gone well.

    A sentence with only the other kind of tree is converted. A picture shows the trees that a sentence has.
    """
    if format not in (formats := [*FORMATTERS, *PICTURE_FORMATS]):
        raise UsageError(f"unknown output format {format!r}; choose from {', '.join(formats)}")
    if format in _TREE_KINDS:
        sentences = convert(sentences, _TREE_KINDS[format], on_error=on_error)
    with open_output(path) as stream:
        if format in PICTURE_FORMATS:
            write_pictures(sentences, stream, format, on_error)
        else:
            write_sentences(sentences, stream, format)


def read_for_parser(
    paths: Sequence[str], input_format: str | None, encoding: str, on_error: ErrorHandler
) -> Iterator[Sentence]:
    """As ``read``, but the first sentence is checked now, so that the wrong file does not wait for a model to load."""
    sentences = within_limit(read_sentences(paths, input_format, encoding=encoding, on_error=on_error), on_error)
    is_waiting = not is_ready(input_files(paths, encoding)[0])
    return sentences if is_waiting else chain(list(islice(sentences, 1)), sentences)
