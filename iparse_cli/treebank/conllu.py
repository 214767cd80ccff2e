"""Reading and writing CoNLL-U (https://universaldependencies.org/format.html)."""

import re
from collections.abc import Iterator

from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.sources import Block, Lines, Source
from iparse_cli.treebank.table import COLUMN_COUNT, FORM, HEAD, ID, UNSET, Row, Table

MAX_SENTENCE_LINES = 20_000

_RANGE_OR_EMPTY_NODE = re.compile(r"([1-9]\d{0,8})-([1-9]\d{0,8})|\d+\.[1-9]\d*", re.ASCII)
_NUMERALS = [str(number) for number in range(MAX_SENTENCE_LINES + 2)]
_HEAD_VALUES = {UNSET: 0} | {numeral: number for number, numeral in enumerate(_NUMERALS)}


def read_conllu(source: Source, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """Each sentence, with its IDs in order and its heads in range. Other columns are not checked."""
    return source.sentences(_sentence_blocks(source.lines), _parse_block, on_error)


def format_conllu(table: Table) -> str:
    """The sentence's lines, each ended, without the blank line that follows them in a file."""
    return "\n".join([*table.comments, *map("\t".join, table.rows), ""])


def _sentence_blocks(lines: Lines) -> Iterator[Block]:
    block: list[str] = []
    first = 0
    has_rows = False
    for number, line in lines:
        if line and not line.isspace():
            if not block:
                first = number
            if len(block) <= MAX_SENTENCE_LINES:
                block.append(line)
            has_rows = has_rows or line[0] != "#"
        elif has_rows:
            yield Block(first, block)
            block, has_rows = [], False
        elif block and len(block) <= MAX_SENTENCE_LINES:
            block.append("")  # A header of comments belongs to the sentence below it.
    if has_rows:
        yield Block(first, block)


def _parse_block(block: Block) -> list[Sentence]:
    if len(block.lines) > MAX_SENTENCE_LINES:
        raise DataError(f"this sentence has over {MAX_SENTENCE_LINES:,} lines; is a blank line missing?")
    comments: list[str] = []
    rows: list[Row] = []
    words: list[str] = []
    for number, line in enumerate(block.lines, block.line):
        if not rows and line[:1] in "#":
            comments += [line] if line else []
            continue
        row = line.split("\t")
        if len(row) == COLUMN_COUNT and row[ID] == _NUMERALS[len(words) + 1] and row[FORM]:
            words.append(row[FORM])
        elif cause := _fault(row, len(words) + 1):
            raise DataError(cause, line=number)
        rows.append(row)
    if not words:
        raise DataError("this sentence has no words")
    first_row_line = block.line + len(block.lines) - len(rows)
    for number, row in enumerate(rows, first_row_line):
        if _HEAD_VALUES.get(row[HEAD], MAX_SENTENCE_LINES + 1) > len(words):
            raise DataError(f"HEAD {row[HEAD][:40]!r} is not _, 0 or one of the {len(words)} words", line=number)
        if "-" in row[ID] and int(row[ID].partition("-")[2]) > len(words):
            raise DataError(f"the range {row[ID]} runs past the last word", line=number)
    return [Sentence(words, table=Table(comments, rows))]


def _fault(row: Row, next_id: int) -> str | None:
    """What is wrong with a row that is not the next word, unless it is a range or an empty node."""
    if row[ID].startswith("#"):
        return "a comment stands inside a sentence; is a blank line missing above it?"
    if len(row) != COLUMN_COUNT:
        return f"expected {COLUMN_COUNT} tab-separated columns, found {len(row)}"
    if not row[FORM]:
        return "FORM is empty"
    match = _RANGE_OR_EMPTY_NODE.fullmatch(row[ID])
    if not match:
        advice = "; is a blank line missing above it?" if row[ID] == "1" else ""
        return f"expected ID {next_id}, found {row[ID][:40]!r}{advice}"
    if match[1] and not next_id == int(match[1]) < int(match[2]):
        return f"the range {row[ID]} should start at the next word, {next_id}, and end after it"
    return None
