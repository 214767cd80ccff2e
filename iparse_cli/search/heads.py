"""Which child heads a phrase, for Tregex's relations with ``#``."""

from functools import cache, lru_cache

from iparse_cli.conversion.head_table import HeadTable, read_head_table
from iparse_cli.conversion.penn import PUNCTUATION
from iparse_cli.data.normalise import category
from iparse_cli.data.tree import TRACE_POS, Phrase, Tree

_CONJUNCTIONS = ("CC", "CONJP")
_PASSED_OVER = PUNCTUATION - {"HYPH", "NFP"}  # Collins had neither tag.


@lru_cache(maxsize=20_000)
def head_place(label: str, child_labels: tuple[str, ...]) -> int:
    """By Collins's table, and by his rule that a coordination is headed by the conjunct before the conjunction."""
    if len(child_labels) == 1:
        return 0
    # Conversion would drop an empty element, and so shift the places of the rest.
    children = ["" if child == TRACE_POS else category(child) for child in child_labels]
    flat = Tree(children, children, [Phrase(label, 0, len(children))])
    place = _collins().convert(flat, set()).heads.index(0)
    if place >= 2 and children[place - 1] in _CONJUNCTIONS:
        return next((at for at in range(place - 2, -1, -1) if children[at] not in _PASSED_OVER), place)
    return place


@cache
def _collins() -> HeadTable:
    return read_head_table("collins")
