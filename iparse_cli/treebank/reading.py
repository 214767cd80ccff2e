"""Choosing the reader for each input."""

import re
from collections.abc import Callable, Iterable, Iterator

from iparse_cli.errors import DataError, ErrorHandler, UsageError, stop
from iparse_cli.treebank.brackets import COMMENT_MARKS, read_brackets
from iparse_cli.treebank.conllu import read_conllu
from iparse_cli.treebank.plain_text import read_lines, read_prose, read_tokens
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.sources import Source, StrPath, format_by_extension, open_sources

READERS: dict[str, Callable[[Source, ErrorHandler], Iterator[Sentence]]] = {
    "lines": read_lines,
    "tokens": read_tokens,
    "text": read_prose,
    "ptb": read_brackets,
    "conllu": read_conllu,
}

_OPENS_TREE = re.compile(r"\s*\((\s*\(|[A-Z][A-Z0-9-]*\s*\([A-Z]|(TOP|ROOT)\s*$)\S*(\s+\(|\s\S+\)\S*(\s\(|$)|$)")
_WORD_ROW = re.compile(r"\d[\d.-]*(\t[^\t]*){9}$")


def read_sentences(
    paths: Iterable[StrPath],
    input_format: str | None = None,
    *,
    encoding: str = "utf-8",
    on_error: ErrorHandler = stop,
) -> Iterator[Sentence]:
    """Sentences to be parsed. Unless a format is given, a file is a treebank by its extension, or ``lines``."""
    if input_format is not None and input_format not in READERS:
        raise UsageError(f"unknown input format {input_format!r}; choose from {', '.join(READERS)}")
    for source in open_sources(paths, encoding):
        chosen = input_format or format_by_extension(source.name)
        if chosen is None:
            _refuse_treebank(source)
        sentences = READERS[chosen or "lines"](source, on_error)
        yield from _without_blank_lines(sentences) if chosen == "ptb" else sentences


def is_conllu(paths: Iterable[StrPath], input_format: str | None) -> bool:
    """Whether the input to be parsed is CoNLL-U, going by its first file."""
    return (input_format or format_by_extension(next(open_sources(paths)).name)) == "conllu"


def read_treebanks(
    paths: Iterable[StrPath],
    input_format: str | None = None,
    *,
    encoding: str = "utf-8",
    on_error: ErrorHandler = stop,
    blank_lines: bool = False,
) -> Iterator[Sentence]:
    """The sentences of files that must be treebanks, whatever their names."""
    for source in open_sources(paths, encoding):
        sentences = READERS[input_format or treebank_format(source)](source, on_error)
        yield from sentences if blank_lines else _without_blank_lines(sentences)


def treebank_format(source: Source) -> str:
    """``ptb`` or ``conllu``, by the first line of content, or else by the file's extension."""
    _, line = source.peek(_is_content) or (0, "")
    if line.lstrip().startswith("("):
        return "ptb"
    return "conllu" if re.match(r"\d[\d.-]*\t", line) else format_by_extension(source.name) or "ptb"


def _without_blank_lines(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
    return (sentence for sentence in sentences if not sentence.is_blank_line)


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(COMMENT_MARKS)


def _refuse_treebank(source: Source) -> None:
    number, line = source.peek(_is_content) or (0, "")
    for name, pattern in (("ptb", _OPENS_TREE), ("conllu", _WORD_ROW)):
        if pattern.match(line):
            cause = f"this looks like a treebank: use --input {name}, or --input lines if it is plain text"
            raise DataError(cause, source.name, number)
