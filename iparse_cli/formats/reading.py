"""Choosing the reader for each input."""

from collections.abc import Iterable, Iterator
from itertools import chain

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler, UsageError, stop
from iparse_cli.formats.recognising import advising, noticing_prose, plain_opening, treebank_format
from iparse_cli.formats.registry import (
    FORMATS,
    INPUT_FORMATS,
    TREEBANK_FORMATS,
    extension_of,
    format_by_extension,
    is_foreign,
)
from iparse_cli.formats.settings import DEFAULTS, ReadSettings
from iparse_cli.formats.sources import File, Source, StrPath, input_files, open_sources

_RECORD_FORMATS = [name for name in INPUT_FORMATS if FORMATS[name].extensions and name not in TREEBANK_FORMATS]


def read_sentences(
    files: Iterable[File],
    input_format: str | None = None,
    *,
    encoding: str = "utf-8",
    on_error: ErrorHandler = stop,
    settings: ReadSettings = DEFAULTS,
) -> Iterator[Sentence]:
    """Sentences to be parsed. Unless a format is given, a file's extension chooses one, or it is ``lines``."""
    for source in open_sources(files, encoding):
        yield from read_source(source, input_format, on_error, settings)


def read_source(
    source: Source, input_format: str | None, on_error: ErrorHandler = stop, settings: ReadSettings = DEFAULTS
) -> Iterator[Sentence]:
    if input_format is not None and input_format not in INPUT_FORMATS:
        raise UsageError(f"unknown input format {input_format!r}; choose from {', '.join(INPUT_FORMATS)}")
    chosen = input_format or format_by_extension(source.name)
    fields = settings.text_field, settings.id_field, settings.word_field
    if chosen not in _RECORD_FORMATS and fields != (DEFAULTS.text_field, DEFAULTS.id_field, None):
        raise UsageError(f"{source.name} has no fields unless it is read with --input {'|'.join(_RECORD_FORMATS)}")
    if chosen is None:
        if is_foreign(source.name):
            advice = "save it as plain text or CSV, or name its format with --input"
            raise DataError(f"iparse cannot read {extension_of(source.name)} files; {advice}", source.name)
        source.arrivals = chain(plain_opening(source.arrivals, source.name), source.arrivals)
        return noticing_prose(FORMATS["lines"].read(source, on_error, settings), source.name)
    if chosen in TREEBANK_FORMATS:
        on_error = advising(source, chosen, "use --input lines", on_error)
    return FORMATS[chosen].read(source, on_error, settings)


def is_conllu(paths: Iterable[StrPath], input_format: str | None) -> bool:
    """Whether the input to be parsed is CoNLL-U, going by its first file."""
    return (input_format or format_by_extension(input_files(paths, "utf-8")[0])) == "conllu"


def read_treebanks(
    files: Iterable[File],
    input_format: str | None = None,
    *,
    encoding: str = "utf-8",
    on_error: ErrorHandler = stop,
    blank_lines: bool = False,
    bare_words: bool = False,
    closing_comments: bool = False,
) -> Iterator[Sentence]:
    """The sentences of files that must be treebanks, whatever their names. ``ReadSettings`` explains the flags."""
    settings = ReadSettings(blank_lines=blank_lines, bare_words=bare_words, closing_comments=closing_comments)
    for source in open_sources(files, encoding):
        yield from read_treebank(source, input_format, on_error, settings)


def read_treebank(
    source: Source, input_format: str | None, on_error: ErrorHandler, settings: ReadSettings
) -> Iterator[Sentence]:
    chosen = input_format or treebank_format(source)
    advised = advising(source, chosen, "run `iparse parse` on it first", on_error)
    return FORMATS[chosen].read(source, advised, settings)
