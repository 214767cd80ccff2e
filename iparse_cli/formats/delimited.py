"""CSV and TSV, as programs and spreadsheets save them.

The ``csv`` module would do for less: its limit on a cell's size is set for the whole process, and it cannot tell
a quoted cell from the plain quotation mark that begins a line of dialogue in a TSV file.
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
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\s*')


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]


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
    if not (found := (yield from _find_header(lines, separators, wanted))):
        return
    header, separator = found
    text_field = field_named(header, next(iter(wanted.values())))
    is_plain_allowed = separator == "\t" or (separator == _ONE_COLUMN and separators[0] == "\t")
    for number, line in lines:
        if number == PAUSE:
            yield None
            continue
        try:
            check_lines([line.rstrip("\r\n")], number)
            if separator == _ONE_COLUMN and is_plain_allowed and "--word-field" in wanted:
                cells = _cells(line, separator) or [line]
            else:
                cells = yield from _row(line, lines, separator, len(header) if is_plain_allowed else None)
            tidy = [cell.strip() for cell in cells]
            if any(tidy[len(header) :]):
                advice = "put quotation marks round a cell that holds the separator"
                raise DataError(f"this row has {len(cells)} cells, but the header has {len(header)}; {advice}")
            # Joined files repeat their header.
            if any(tidy) and (len(header) == 1 or [tidy[0].removeprefix("\ufeff"), *tidy[1:]] != header):
                if len(cells) <= header.index(str(text_field)):
                    raise DataError(
                        f"this row ends before its {text_field!r}: it has {len(cells)} of {len(header)} cells"
                    )
                fields = dict(zip(header, tidy + [""] * len(header), strict=False))
                yield Record(number, fields | {str(text_field): cells[header.index(str(text_field))]})
        except DataError as error:
            yield DataError(error.cause, line=error.line or number)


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


def _find_header(
    lines: _Lines, separators: str, wanted: Mapping[str, str]
) -> Generator[None, None, tuple[list[str], str] | None]:
    """The first row that names the text's field, and its separator. Above it may be a title, but no rows like it."""
    above: list[tuple[int, list[str]]] = []
    widths: set[int] = set()
    for number, line in lines:
        if number == PAUSE:
            yield None
            continue
        check_lines([line], number, lines.name)
        if hint := _SEPARATOR_HINT.fullmatch(line):
            separators = hint[1]
            continue
        readings = {mark: [cell.strip() for cell in _cells(line, mark) or ()] for mark in separators}
        name = next(iter(wanted.values()))
        separator = max(readings, key=lambda mark: (field_named(readings[mark], name) is not None, len(readings[mark])))
        cells = readings[separator]
        filled = list(filter(None, cells))
        if field_named(filled, name) is not None and len(filled) not in widths:
            if cause := missing_field(filled, wanted) or _repeated_field(filled):
                raise DataError(cause, lines.name, number)
            last = max(at for at, cell in enumerate(cells) if cell)
            header = [cell or f"column {at}" for at, cell in enumerate(cells[: last + 1], 1)]
            return header, separator if len(cells) > 1 else _ONE_COLUMN
        if line.strip(f"{separators} \r\n"):
            above.append((number, filled))
            widths.add(len(filled))
        else:
            widths.clear()
        if number > _MOST_TITLE_LINES:
            break
    if not above:
        return None
    number, cells = max(above, key=lambda row: len(row[1]))
    cause = missing_field(cells, wanted) or "this row is like those above it; leave a blank line if it is the header"
    raise DataError(cause, lines.name, number)


def _repeated_field(names: list[str]) -> str | None:
    repeated = [name for name, count in Counter(names).items() if count > 1]
    return f"the header has the field {repeated[0][:40]!r} twice; rename one" if repeated else None


def _row(line: str, lines: _Lines, separator: str, plain_width: int | None) -> Generator[None, None, list[str]]:
    """The cells of the row that begins with this line. With a ``plain_width``, a quotation mark may be only that."""
    if (cells := _cells(line, separator)) is not None:
        return cells
    taken: list[tuple[int, str]] = []
    size = 0
    is_whole = line.count(separator) + 1 == plain_width and plain_width > 1
    # An odd number of quotation marks leaves a cell open, until a line with an odd number closes it.
    for number, following in lines if line.count('"') % 2 else ():
        if number == PAUSE:
            yield None
            continue
        taken.append((number, following))
        size += len(following)
        if size > MAX_LINE_CHARACTERS or (is_whole and following.count(separator) + 1 == plain_width):
            break
        if following.count('"') % 2:
            cells = _cells(line + "".join(text for _, text in taken), separator)
            break
    if cells is not None and (plain_width is None or not any(cells[plain_width:])):
        check_lines([text.rstrip("\n") for _, text in taken], taken[0][0])
        return cells
    lines.put_back(taken)
    if plain_width is None:
        raise DataError('a quoted cell is never closed, or has a " inside that is not doubled')
    return line.rstrip("\r\n").split(separator)


def _cells(row: str, separator: str) -> list[str] | None:
    """None if a cell begins with a quotation mark and is not properly quoted."""
    row = row.rstrip("\r\n")
    if '"' not in row:
        return row.split(separator)
    cells, at = [], 0
    while at <= len(row):
        if not (cell := _cell_pattern(separator).match(row, at)):
            return None
        cells.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        at = cell.end() + 1
    return cells


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    return re.compile(rf' *+"((?:[^"]++|"")*+)" *+(?={mark}|\Z)|(?! *+")([^{mark}\n]*+)(?={mark}|\Z)')
