"""What a pattern asks of a label or of a word's value: to be one of some strings, or to match an expression."""

import re
from collections.abc import Callable
from math import prod
from typing import NamedTuple

from iparse_cli.data.memo import Memo
from iparse_cli.errors import DataError
from iparse_cli.search.scanner import Scanner

MOST_REPEATS = 100_000
"""Counted repeats are written out when an expression is compiled."""
MOST_SECONDS_ON_A_VALUE = 1


class ValueTest(NamedTuple):
    accepts: Callable[[str], object]
    group: Callable[[str, int], str] = lambda value, _: value
    """A numbered group of an accepted value. Without an expression, every group is the whole."""
    group_count: int = 1


ANY_VALUE = ValueTest(lambda _: True)


def one_of(values: list[str]) -> ValueTest:
    return ValueTest(frozenset(values).__contains__)


def refuse_quoted(scanner: Scanner) -> None:
    """Other query languages quote their values. Here the marks would be part of the value, and match nothing."""
    scanner.refuse(r"""(?:"\w+"|'\w{2,}')""", "a value needs no quotation marks")


def read_expression(scanner: Scanner, *, whole: bool, ignore_case: bool = False) -> ValueTest | None:
    """The ``/regular expression/`` that comes next, if one does. It must match the ``whole`` value, or any part."""
    if not scanner.peek("/"):
        return None
    found = scanner.take(r"/((?:\\.|[^\\/\n])*+)/") or scanner.fail("this regular expression has no closing /")
    source, start = found[1], found.start(1)
    if prod(max(int(count[:9]), 1) for count in re.findall(r"(?<!\\[xpPN])\{([0-9]+)", source)) > MOST_REPEATS:
        scanner.fail(f"the counted repeats here multiply to over {MOST_REPEATS:,}", start)
    scanner.refuse(r"\|/", "put the alternatives in one regular expression, as in /A|B/", adjacent=True)
    # Unlike re, this module has Java's \p{Lu} and [a-z&&[^b]], and can be stopped.
    import regex

    try:
        expression = regex.compile(source, regex.VERSION1 | regex.IGNORECASE * ignore_case)
    except regex.error as error:
        scanner.fail(f"in this regular expression: {error.msg}", start + min(error.pos or 0, len(source)))
    except RecursionError, OverflowError, ValueError, KeyError:
        scanner.fail("this regular expression cannot be compiled", start)
    find = expression.fullmatch if whole else expression.search

    def groups_in(value: str) -> tuple[str, ...] | None:
        try:
            match = find(value, timeout=MOST_SECONDS_ON_A_VALUE)
        except TimeoutError, MemoryError:
            raise DataError(f"/{source[:40]}/ takes over a second on {value[:40]!r}; simplify it") from None
        return match and (match[0], *match.groups(""))

    groups: Memo = Memo(groups_in)
    return ValueTest(groups.__getitem__, lambda value, number: groups[value][number], expression.groups)
