"""A sentence laid out in the rows of CoNLL-U."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from iparse_cli.data.frame import HEAD, ID, Frame, Row
from iparse_cli.data.memo import Memo
from iparse_cli.data.words import UNATTACHED, UNSET, Arcs, Columns

_NUMERALS: Memo[int, str] = Memo(lambda number: UNSET if number == UNATTACHED else str(number))

_FIRST_IDS = list(map(str, range(1, 200)))


@dataclass(slots=True)
class Table:
    """Comment lines (with their ``#``) and rows, multiword-token ranges and empty nodes included."""

    comments: list[str]
    rows: list[Row]

    def heads(self) -> list[int]:
        """Each word's head, counting from 1, with 0 for the root. Every HEAD must be set."""
        return [int(row[HEAD]) for row in self.rows if row[ID].isdigit()]


def table_rows(frame: Frame, columns: Columns, arcs: Arcs | None) -> Iterator[Sequence[str]]:
    blank = [UNSET] * len(frame.forms)
    heads, relations = (map(_NUMERALS.__getitem__, arcs.heads), arcs.relations) if arcs else (blank, blank)
    ids = _FIRST_IDS if len(blank) <= len(_FIRST_IDS) else map(str, count(1))
    last = (frame.deps or blank, frame.misc, *(frame.extra.values() if frame.extra else ()))
    words = zip(ids, frame.forms, *columns.filled(len(blank)), heads, relations, *last, strict=False)
    if not frame.other_rows:
        return words
    rows: list[Sequence[str]] = list(words)
    for above, row in reversed(frame.other_rows):
        rows.insert(above, row)
    return iter(rows)
