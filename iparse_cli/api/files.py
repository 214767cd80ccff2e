"""Reading and writing sentences."""

import io
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain, islice
from typing import Any, TextIO

from iparse_cli.api.conversion import convert
from iparse_cli.data.framing import with_token_ranges
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.windows import within_limit
from iparse_cli.errors import ErrorHandler, UsageError, stop
from iparse_cli.formats.lines import is_ready
from iparse_cli.formats.reading import read_sentences, read_source
from iparse_cli.formats.registry import FORMATS, OUTPUT_FORMATS, format_named_by
from iparse_cli.formats.settings import ReadSettings
from iparse_cli.formats.sources import File, StrPath, input_files, name_of, text_source
from iparse_cli.formats.writing import format_sentences
from iparse_cli.segmenting.segmenter import Segmenter
from iparse_cli.storage.output import open_output


def read(
    *paths: File,
    text: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    on_error: ErrorHandler = stop,
    segmenter: Segmenter | None = None,
    text_field: str = "text",
    id_field: str = "id",
    word_field: str | None = None,
) -> Iterator[Sentence]:
    """The sentences of paths, open files or standard input, or of the string ``text``, lazily.

    ``format`` is as for ``--input``. ``segmenter`` is a parser's, which splits text in its own language.
    """
    settings = ReadSettings(segmenter, text_field, id_field, word_field)
    if text is None:
        return read_sentences(paths, format, encoding=encoding, on_error=on_error, settings=settings)
    if paths:
        raise UsageError("read takes either files or text")
    return read_source(text_source(text), format, on_error, settings)


def write(
    sentences: Iterable[Sentence],
    path: StrPath | TextIO | None = None,
    format: str | None = None,
    *,
    on_error: ErrorHandler = stop,
    ranges: bool = False,
) -> None:
    """Write to standard output, to an open file, or to a path that is replaced only once all has gone well.

    The format is by default what the file's extension says, or else ``ptb``. A sentence with only the other kind of
    tree is converted, and a picture shows the trees that a sentence has. ``ranges`` adds ``TokenRange`` to CoNLL-U.
    """
    name = path if path is None or isinstance(path, str | os.PathLike) else name_of(path)
    format = format or format_named_by(name) or "ptb"
    if format not in OUTPUT_FORMATS:
        raise UsageError(f"unknown output format {format!r}; choose from {', '.join(OUTPUT_FORMATS)}")
    with open_output(path) if path is None or isinstance(path, str | os.PathLike) else nullcontext(path) as stream:
        if FORMATS[format].is_picture:
            from iparse_cli.render.writing import write_pictures

            write_pictures(sentences, stream, format, on_error)
        else:
            stream.writelines(as_texts(sentences, format, on_error, ranges=ranges))


def as_texts(
    sentences: Iterable[Sentence], format: str, on_error: ErrorHandler, *, ranges: bool = False
) -> Iterator[str]:
    """What is written for each sentence, in a format that is no picture."""
    if tree := FORMATS[format].tree:
        sentences = convert(sentences, tree, on_error=on_error)
    if ranges and tree == "conllu":
        sentences = map(with_token_ranges, sentences)
    return format_sentences(sentences, format)


def to_string(sentences: Iterable[Sentence], format: str = "ptb", **options: Any) -> str:
    """What ``write`` would write."""
    write(sentences, stream := io.StringIO(), format, **options)
    return stream.getvalue()


def read_for_parser(
    paths: Sequence[str], input_format: str | None, encoding: str, on_error: ErrorHandler, **options: Any
) -> Iterator[Sentence]:
    """As ``read``, but the first sentence is checked now, so that the wrong file does not wait for a model to load."""
    sentences = within_limit(
        read(*paths, format=input_format, encoding=encoding, on_error=on_error, **options), on_error
    )
    is_waiting = not is_ready(input_files(paths, encoding)[0])
    return sentences if is_waiting else chain(list(islice(sentences, 1)), sentences)
