"""Tab-separated values that R, pandas and spreadsheets load with their defaults, and that a terminal can show."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from tempfile import TemporaryFile
from typing import TextIO

from iparse_cli.tables import printable

Rows = Iterable[Mapping[str, object]]

MISSING = "NA"

_NUMBERS = (int, float)
_NEEDS_QUOTES = re.compile(r'["\t\n]| $')
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# What pandas takes for a missing value, even in quotation marks. R takes only NA.
_READ_AS_MISSING = re.compile(r"NA|<NA>|N/A|n/a|#NA|#N/A( N/A)?|NULL|null|None|-?(NaN|nan|1\.#IND|1\.#QNAN)")
# Text that has apostrophes already gets another, so that taking one off always gives the text back.
_LIKE_FORMULA = re.compile(r"['\s]*[=+@-]")
_NUMBER_OR_DASH = re.compile(r"\s*[+-](\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?|-Inf|-inf|-+")


def write_tsv(
    rows: Rows,
    stream: TextIO,
    columns_if_empty: Iterable[str],
    *,
    is_word_column: Callable[[str], bool] = lambda name: True,
    ragged: bool = False,
) -> None:
    """The header is the first row's keys. None is a missing value.

    In a column of words, text such as ``NA`` is kept from being read as missing.
    ``ragged`` rows may differ in their keys, so they wait in a temporary file until the header is known.
    """
    rows = _squared(rows) if ragged else iter(rows)
    first = next(rows, None)
    print(*map(_word, first or columns_if_empty), sep="\t", file=stream)
    if first is None:
        return
    spellings = [_word if is_word_column(name) else _text for name in first]
    for row in chain([first], rows):
        fields = [
            str(value) if type(value) in _NUMBERS else spell(value) if type(value) is str else _other(value)
            for value, spell in zip(row.values(), spellings, strict=True)
        ]
        stream.write("\t".join(fields) + "\n")


def _squared(rows: Rows) -> Iterator[Mapping[str, object]]:
    """The rows, each with every key that any has."""
    blank: dict[str, object] = {}
    with TemporaryFile("w+", encoding="ascii") as spool:
        for row in rows:
            if not row.keys() <= blank.keys():
                blank |= dict.fromkeys(row)
            print(json.dumps(row), file=spool)
        spool.seek(0)
        for line in spool:
            yield blank | json.loads(line)


def _other(value: object) -> str:
    return MISSING if value is None else _text(json.dumps(value, ensure_ascii=False))


@lru_cache(maxsize=4096)
def _word(word: str) -> str:
    return _text(f"{word} " if _READ_AS_MISSING.fullmatch(word) else word)


@lru_cache(maxsize=256)
def _text(text: str) -> str:
    if text.isalnum():
        return text
    text = _CONTROL.sub(lambda control: printable(control[0]), text)
    if _LIKE_FORMULA.match(text) and not _NUMBER_OR_DASH.fullmatch(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
