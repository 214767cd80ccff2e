"""Telling what an input is from how it begins, so that nothing is parsed as what it is not."""

import logging
import re
from collections.abc import Iterator
from itertools import islice, pairwise

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler
from iparse_cli.formats.bracket_blocks import COMMENT_MARKS, MOST_TITLE_LINES
from iparse_cli.formats.conllu import DECLARES_COLUMNS
from iparse_cli.formats.lines import PAUSE, Lines, is_text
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
# Trees with bare words, and those after an id or a tag of markup, are known by their usual top labels.
_HOLDS_TREE = re.compile(r"(<[^<>]*+>|[^\s(]++\s)?\s*+(\(\s*+)?\((TOP|ROOT|SENT|S|[NVIC]P)(-[A-Z]++)*+\s*+\([A-Z]")
_OPENS_ROW = re.compile(r"\d[\d.-]*+(\t|( ++\S++){8} ++_$)")  # An editor may have turned its tabs into spaces.
_WORD_ROW = re.compile(r"\d[\d.-]*+(\t[^\t]*+){7}")
_SPACED_WORD_ROW = re.compile(r"1(-\d++)?(\s++\S++){5}\s++(\d++|_)\s++\S++\s++(_|\d\S*+)\s++(_|\S*=\S*+)\s*+$")
_JSON_RECORD = re.compile(r'\s*+\[?\s*+\{\s*+"[^"]*+"\s*+:')
_TABLE_HEADER = re.compile(r'"?[\w.-]*+"?(?:([,;\t])"?[\w.-]++"?)++\s*+')
_TEXT_FIELD = re.compile(r"(?<![a-z])(text|sentence|word|id|item)(?![a-z])", re.IGNORECASE)
# A short first cell. In prose, a space would follow the comma, unless it stood in a number.
_TABLE_ROWS = {
    "tsv": re.compile(r"\S[^\t]*+\t++\S"),
    "csv": re.compile(r'"?[\w .-]{1,40}+"?[,;](?!\s|$|(?<=\d,)\d{3}\b(?![,;]\S))', re.ASCII),
}
_FEWEST_TABLE_ROWS = 3

_LINES_SAMPLED = 50
_SHORTEST_WRAPPED_LINE = 30
# Abbreviations are mostly short and capitalised.
_INNER_STOP = re.compile(
    r"""(\b(?!etc|vs|al\b|cf|approx|viz)[a-z]{2,}|\w{5})[.!?]["”’)]?\s++["“‘(]?[A-Z][a-z ]|[。！？]\w"""
)
_FINAL_STOP = re.compile(r"""[.!?…:][\s"”’')]{0,5}$""")

log = logging.getLogger("iparse.read")


def treebank_format(source: Source) -> str:
    """``ptb`` or ``conllu``, by the first line of content, or else by the file's extension."""
    if source.format:
        return source.format
    _, line = source.peek(_tells_the_kind) or (0, "")
    return _treebank_kind(line) or ("conllu" if format_by_extension(source.name) == "conllu" else "ptb")


def _treebank_kind(line: str) -> str | None:
    if line.lstrip().startswith("("):
        return "ptb"
    return "conllu" if _OPENS_ROW.match(line) or DECLARES_COLUMNS.match(line) else None


def _tells_the_kind(line: str) -> bool:
    return _is_content(line) or bool(DECLARES_COLUMNS.match(line))


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(COMMENT_MARKS)


def advising(source: Source, chosen: str | None, for_plain_text: str, on_error: ErrorHandler) -> ErrorHandler:
    """A handler that adds what to do, if the first line of content fails for being in another format."""
    number, line = source.peek(_tells_the_kind) or (0, "")
    if (kind := _treebank_kind(line)) == chosen:
        return on_error
    advice = f"this looks like {kind}: use --input {kind}" if kind else f"if this is plain text, {for_plain_text}"

    def advised(error: DataError) -> None:
        is_about_format = error.line == number and "--encoding" not in error.cause
        on_error(DataError(f"{error.cause}; {advice}", error.source, number) if is_about_format else error)

    return advised


def plain_opening(arrivals: Lines, name: str) -> Lines:
    """The first few lines, which must not be a treebank's or a table's. Only a pause lets them out sooner."""

    def refusal(cause: str, number: int) -> DataError:
        return DataError(f"{cause}, or --input lines if it is plain text", name, number)

    held = []
    content: dict[int, str] = {}
    for number, line in islice(arrivals, MOST_HEADER_LINES):
        held.append((number, line))
        if cause := _why_not_plain(line):
            raise refusal(cause, number)
        if _is_content(line) and not line.startswith("<"):
            content[number] = line
        if len(content) > MOST_TITLE_LINES or (content and number == PAUSE):
            break
        if number == PAUSE:
            yield from held
            held.clear()
        elif not is_text(line):  # Its reader reports it at once, without waiting for its end.
            break
    if cause := _why_like_records(list(content.values())):
        raise refusal(cause, min(content))
    yield from held


def _why_like_records(lines: list[str]) -> str | None:
    if _JSON_RECORD.match("".join(lines[:3])):
        return "this looks like JSON: use --input jsonl, with one object on each line"
    for kind, row in _TABLE_ROWS.items():
        rows = sum(bool(row.match(line)) for line in lines)
        if rows >= _FEWEST_TABLE_ROWS and 4 * rows >= 3 * len(lines):
            return f"this looks like a table: use --input {kind}, with a header that names its fields"
    return None


def _why_not_plain(line: str) -> str | None:
    if line.startswith(HEADER_MARK):
        return "this is a tag file: use `iparse readout`"
    if _OPENS_TREE.match(line) or _HOLDS_TREE.match(line):
        return "this looks like a treebank: use --input ptb"
    if _WORD_ROW.match(line) or DECLARES_COLUMNS.match(line):
        return "this looks like a treebank: use --input conllu"
    if _SPACED_WORD_ROW.match(line):
        return "this looks like a treebank with spaces for its tabs: put the tabs back and use --input conllu"
    if (header := _TABLE_HEADER.fullmatch(line)) and _TEXT_FIELD.search(line):
        return "this looks like a table: use --input " + ("tsv" if header[1] == "\t" else "csv")
    return None


def noticing_prose(sentences: Iterator[Sentence], name: str) -> Iterator[Sentence]:
    """The same sentences, one to a line. The log says so once if the first lines seem to be running prose instead."""
    lines = []
    for sentence in islice(sentences, _LINES_SAMPLED):
        lines.append((sentence.text or "").strip())
        yield sentence
    if _looks_like_prose(lines):
        log.warning(f"{name} looks like running prose, but each line is read as one sentence: use --input text")
    yield from sentences


def _looks_like_prose(lines: list[str]) -> bool:
    """Whether a quarter of the lines hold the end of a sentence and the start of another, or break one off."""
    is_punctuated = any(map(_FINAL_STOP.search, lines)) and any(line[:1].isupper() for line in lines)
    suspect = 0
    for line, following in pairwise([*lines, ""]):
        is_broken_off = len(line) >= _SHORTEST_WRAPPED_LINE and following[:1].islower() and not _FINAL_STOP.search(line)
        suspect += bool((is_punctuated and is_broken_off) or _INNER_STOP.search(line))
    return suspect > 0 and 4 * suspect >= sum(map(bool, lines))
