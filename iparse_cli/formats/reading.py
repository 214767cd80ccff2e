"""Choosing the reader for each input."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler, UsageError, stop
from iparse_cli.formats.brackets import COMMENT_MARKS, read_brackets
from iparse_cli.formats.conllu import read_conllu
from iparse_cli.formats.lines import PAUSE, Lines
from iparse_cli.formats.plain_text import read_lines, read_paragraphs, read_prose, read_tokens
from iparse_cli.formats.sources import MOST_HEADER_LINES, Source, StrPath, format_by_extension, open_sources
from iparse_cli.formats.tag_files import HEADER_MARK

READERS: dict[str, Callable[[Source, ErrorHandler], Iterator[Sentence]]] = {
    "lines": read_lines,
    "tokens": read_tokens,
    "text": read_prose,
    "paragraphs": read_paragraphs,
    "ptb": partial(read_brackets, blank_lines=False),
    "conllu": read_conllu,
}

# Plain text has brackets too, as in "((laughs))" or "(see (a) below)".
_OPENS_TREE = re.compile(
    r"""\s*+
    (?= \(\s*+$ | \([A-Z][^\sa-z()]*+([\s(]|$) | \(\s*+\([^\sa-z()]++([\s(]|$) | (\([^\s()]*+\s*+){3} )  # Like labels.
    ( (\([^\s()]*+\s*+)++$  # Either phrases open until the line ends,
    | (\([^\s()]*+\s*+){2,}+[^\s()]++\s*+\)[\s)]*+(\(|$) )  # or they reach a (POS word).
    """,
    re.VERBOSE,
)
_OPENS_ROW = re.compile(r"\d[\d.-]*+(\t|( ++\S++){8} ++_$)")  # An editor may have turned its tabs into spaces.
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
            source.arrivals = chain(plain_opening(source.arrivals, source.name), source.arrivals)
        is_treebank = chosen in ("ptb", "conllu")
        handler = _advising(source, chosen, "use --input lines", on_error) if is_treebank else on_error
        yield from READERS[chosen or "lines"](source, handler)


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
        chosen = input_format or treebank_format(source)
        read = read_brackets if blank_lines and chosen == "ptb" else READERS[chosen]
        yield from read(source, _advising(source, chosen, "run `iparse parse` on it first", on_error))


def treebank_format(source: Source) -> str:
    """``ptb`` or ``conllu``, by the first line of content, or else by the file's extension."""
    _, line = source.peek(_is_content) or (0, "")
    return _treebank_kind(line) or format_by_extension(source.name) or "ptb"


def _treebank_kind(line: str) -> str | None:
    return "ptb" if line.lstrip().startswith("(") else "conllu" if _OPENS_ROW.match(line) else None


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(COMMENT_MARKS)


def _advising(source: Source, chosen: str | None, for_plain_text: str, on_error: ErrorHandler) -> ErrorHandler:
    """A handler that adds what to do, if the first line of content fails for being in another format."""
    number, line = source.peek(_is_content) or (0, "")
    if (kind := _treebank_kind(line)) == chosen:
        return on_error
    advice = f"this looks like {kind}: use --input {kind}" if kind else f"if this is plain text, {for_plain_text}"

    def advised(error: DataError) -> None:
        is_about_format = error.line == number and "--encoding" not in error.cause
        on_error(DataError(f"{error.cause}; {advice}", error.source, number) if is_about_format else error)

    return advised


def plain_opening(arrivals: Lines, name: str) -> Lines:
    """The lines up to the first of content, which must not be a treebank's. Only a pause lets them out sooner."""
    held = []
    for number, line in islice(arrivals, MOST_HEADER_LINES):
        if line.startswith(HEADER_MARK):
            raise DataError(
                "this is a tag file: use `iparse readout`, or --input lines if it is plain text", name, number
            )
        held.append((number, line))
        if _is_content(line):
            if kind := "ptb" if _OPENS_TREE.match(line) else "conllu" if _WORD_ROW.match(line) else None:
                cause = f"this looks like a treebank: use --input {kind}, or --input lines if it is plain text"
                raise DataError(cause, name, number)
            break
        if number == PAUSE:
            yield from held
            held.clear()
    yield from held
