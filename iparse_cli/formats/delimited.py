"""CSV and TSV, as programs and spreadsheets save them.

The ``csv`` module will not do: its limit on a cell's size is set for the whole process, and it cannot tell a quoted
cell from the quotation mark that begins a line of dialogue in a TSV file.
"""

import re
from collections import Counter, deque
from collections.abc import Collection, Generator, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from iparse_cli.errors import DataError
from iparse_cli.formats.lines import DROPPED, MAX_LINE_CHARACTERS, PAUSE, check_lines
from iparse_cli.formats.sources import Source

_MOST_TITLE_LINES = 100
_FIELDS_NAMED = 30
_ONE_COLUMN = "\0"  # As a separator, it is in no text.
_SEPARATOR_HINT = re.compile(r'"?sep=([,;|\t])"?\s*')
_REASON_TO_QUOTE = re.compile(r'[",;\t\r\n]')


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]


class _Header(NamedTuple):
    names: list[str]
    text_at: int
    separator: str
    may_be_plain: bool
    """Many TSV files know nothing of quoting, so that a quotation mark in them is the user's own."""


class _Lines(Iterator[tuple[int, str]]):
    """Lines as they are written, which can be put back after a look ahead."""

    def __init__(self, source: Source) -> None:
        self.name = source.name
        self._ahead: deque[tuple[int, str]] = deque()
        self._lines = (numbered for numbered in source.as_written() if numbered[0] != DROPPED)

    def __next__(self) -> tuple[int, str]:
        return self._ahead.popleft() if self._ahead else next(self._lines)

    def put_back(self, lines: list[tuple[int, str]]) -> None:
        self._ahead.extendleft(reversed(lines))


def field_named(names: Collection[str], wanted: str) -> str | None:
    """The name itself, or else one that differs from it only in letter case."""
    if wanted in names:
        return wanted
    return next((name for name in names if name.casefold() == wanted.casefold()), None)


def missing_field(names: Collection[str], wanted: Mapping[str, str]) -> str | None:
    """What to say, if one of the fields that the options name is not there."""
    for option, name in wanted.items():
        if field_named(names, name) is None:
            existing = ", ".join(repr(name[:40]) for name in list(names)[:_FIELDS_NAMED]) or "none"
            return f"there is no field {name!r}; the fields are {existing}: choose one with {option}"
    return None


def table_records(source: Source, separators: str, wanted: Mapping[str, str]) -> Iterator[Record | DataError | None]:
    """The rows under the header, but for empty ones. A bad row comes as an error, and a pause as None."""
    lines = _Lines(source)
    header = yield from _find_header(lines, separators, wanted)
    if header is None:
        return
    for number, line in lines:
        if number == PAUSE:
            yield None
            continue
        try:
            check_lines([line.rstrip("\r\n")], number)
            cells = _cells(line, header.separator, header.may_be_plain)
            if cells is None:
                cells = yield from _row_of_lines(line, lines, header, is_one_word="--word-field" in wanted)
            if fields := _fields(cells, header):
                yield Record(number, fields)
        except DataError as error:
            yield DataError(error.cause, line=error.line or number)


def _find_header(lines: _Lines, separators: str, wanted: Mapping[str, str]) -> Generator[None, None, _Header | None]:
    """The first row that names the text's field. Above it may be a title, but no rows like it, which would be data."""
    text_field = next(iter(wanted.values()))
    above: list[tuple[int, list[str]]] = []
    widths: set[int] = set()
    advice = ""
    for number, line in lines:
        if number == PAUSE:
            yield None
            continue
        check_lines([line], number, lines.name)
        if hint := _SEPARATOR_HINT.fullmatch(line):
            separators = hint[1]
            continue
        if line.count('"') % 2 and not all(_cells(line, mark) for mark in separators):
            line = yield from _with_wrapped_cells(line, lines, separators)
        readings = {
            mark: [" ".join(cell.strip().splitlines()) for cell in _cells(line, mark) or ()] for mark in separators
        }
        separator = max(readings, key=lambda mark: (bool(field_named(readings[mark], text_field)), len(readings[mark])))
        cells = readings[separator]
        filled = list(filter(None, cells))
        if (name := field_named(filled, text_field)) and len(filled) not in widths:
            if cause := missing_field(filled, wanted) or _repeated_field(filled):
                raise DataError(cause, lines.name, number)
            names = [cell or f"column {at}" for at, cell in enumerate(cells[: cells.index(filled[-1]) + 1], 1)]
            may_be_plain = separator == "\t" and '"' not in line
            return _Header(names, names.index(name), separator if len(cells) > 1 else _ONE_COLUMN, may_be_plain)
        if name and not advice:
            advice = f"; if line {number} is the header, leave a blank line above it"
        if line.strip(f"{separators} \r\n"):
            above.append((number, filled))
            widths.add(len(filled))
        else:
            widths.clear()
        if len(above) > _MOST_TITLE_LINES:
            break
    if not above:
        return None
    number, cells = max(above, key=lambda row: len(row[1]))
    raise DataError(f"{missing_field(cells, wanted)}{advice}", lines.name, number)


def _with_wrapped_cells(line: str, lines: _Lines, separators: str) -> Generator[None, None, str]:
    """A title or header with the further lines of its quoted cells, or the line alone if its mark opens no cell."""
    taken: list[tuple[int, str]] = []
    row = line
    for number, following in lines:
        if number == PAUSE:
            yield None
            continue
        check_lines([following], number, lines.name)
        taken.append((number, following))
        row += following
        if following.count('"') % 2 or len(taken) == _MOST_TITLE_LINES or len(row) > MAX_LINE_CHARACTERS:
            break
    if any(_cells(row, mark) and not _cells(line, mark) for mark in separators):
        return row
    lines.put_back(taken)
    return line


def _repeated_field(names: list[str]) -> str | None:
    repeated = [name for name, count in Counter(names).items() if count > 1]
    return f"the header has the field {repeated[0][:40]!r} twice; rename one" if repeated else None


def _fields(cells: list[str], header: _Header) -> dict[str, str] | None:
    """None for an empty row, and for the header again, as where files were joined."""
    tidy, width = [cell.strip() for cell in cells], len(header.names)
    if any(tidy[width:]):
        advice = "put quotation marks round a cell that holds the separator"
        raise DataError(f"this row has {len(cells)} cells, but the header has {width}; {advice}")
    if not any(tidy) or (width > 1 and [tidy[0].removeprefix("\ufeff"), *tidy[1:width]] == header.names):
        return None
    if len(cells) <= header.text_at:
        raise DataError(
            f"this row ends before its {header.names[header.text_at]!r}: it has {len(cells)} of {width} cells"
        )
    tidy[header.text_at] = cells[header.text_at]  # Offsets index the cell as it stands.
    return dict(zip(header.names, tidy + [""] * width, strict=False))


def _row_of_lines(line: str, lines: _Lines, header: _Header, is_one_word: bool) -> Generator[None, None, list[str]]:
    """The cells of a row whose first line leaves a quotation open."""
    separator, width = header.separator, len(header.names)

    def is_plain_row(line: str) -> bool:
        return header.may_be_plain and line.count(separator) + 1 == width and (width > 1 or is_one_word)

    taken: list[tuple[int, str]] = []
    cells, size, is_whole = None, 0, is_plain_row(line)
    # An odd number of quotation marks leaves a cell open, until a line with an odd number closes it.
    for number, following in lines if line.count('"') % 2 else ():
        if number == PAUSE:
            yield None
            continue
        taken.append((number, following))
        size += len(following)
        if size > MAX_LINE_CHARACTERS or (is_whole and is_plain_row(following)):
            break
        if following.count('"') % 2:
            cells = _cells(line + "".join(text for _, text in taken), separator)
            break
    if cells is not None and not (header.may_be_plain and any(cells[width:])):
        check_lines([text.rstrip("\n") for _, text in taken], taken[0][0])
        return cells
    lines.put_back(taken)
    if not header.may_be_plain:
        raise DataError('a quoted cell is never closed, or has a " inside that is not doubled')
    return line.rstrip("\r\n").split(separator)


def _cells(row: str, separator: str, may_be_plain: bool = False) -> list[str] | None:
    """None if a cell begins with a quotation mark and is not properly quoted."""
    row = row.rstrip("\r\n")
    if '"' not in row:
        return row.split(separator)
    cells, at = [], 0
    while at <= len(row):
        if not (cell := _cell_pattern(separator).match(row, at)):
            return None
        # A program that leaves its header bare would not have quoted "Yes.", so those marks are the user's.
        is_quoted = cell[1] is not None and not (may_be_plain and cell[1] and not _REASON_TO_QUOTE.search(cell[1]))
        cells.append(cell[1].replace('""', '"') if is_quoted else cell[0])
        at = cell.end() + 1
    return cells


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    return re.compile(rf'(?: *+"((?:[^"]++|"")*+)" *+|(?! *+")[^{mark}\n]*+)(?={mark}|\Z)')
