"""Telling what an input is from how it begins, so that nothing is parsed as what it is not."""

import re
from itertools import islice

from iparse_cli.errors import DataError, ErrorHandler
from iparse_cli.formats.brackets import COMMENT_MARKS
from iparse_cli.formats.lines import PAUSE, Lines
from iparse_cli.formats.registry import format_by_extension
from iparse_cli.formats.sources import MOST_HEADER_LINES, Source
from iparse_cli.formats.tag_files import HEADER_MARK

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


def treebank_format(source: Source) -> str:
    """``ptb`` or ``conllu``, by the first line of content, or else by the file's extension."""
    _, line = source.peek(_is_content) or (0, "")
    named = format_by_extension(source.name)
    return _treebank_kind(line) or ("conllu" if named == "conllu" else "ptb")


def _treebank_kind(line: str) -> str | None:
    return "ptb" if line.lstrip().startswith("(") else "conllu" if _OPENS_ROW.match(line) else None


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(COMMENT_MARKS)


def advising(source: Source, chosen: str | None, for_plain_text: str, on_error: ErrorHandler) -> ErrorHandler:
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
