"""Habits of typing that treebanks seldom show, put into the form that they do show before sentences are found."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from iparse_cli.data.escapes import visible
from iparse_cli.data.sentence import Offsets

_NOTE = r"\[\^?(?:\d{1,3}(?:[,–-] ?\d{1,3}){0,5}|[a-z]|[a-z]+ (?:\d{1,3}|needed))\]|[⁰¹²³⁴-⁹†‡]+"
_HABITS = re.compile(
    r"(?=[.!?。！？«»”*])(?:"
    r"(?P<dots>\.(?:\s\.){2,})"
    rf"|[.!?。！？][\"'”’»)]?(?P<notes>(?:{_NOTE})+|(?<=[a-z]{{3}}\.)\d{{1,3}}(?:[,–-]\d{{1,3}}){{0,5}}(?=\s+[A-Z]))"
    r"|(?P<unspaced>(?:(?<=[^\W\d]{2})|(?<=[%)”]))[.!?]+(?=[^\W\d_])(?![A-Z]{2})|[。！？]+[”’」』）]*(?![”’」』）]))"
    r"|(?P<emphasis>(?<!\S)\*{1,3}(?=[^\W\d][^*]{0,300}[^\s*]\*)|(?<=[^\s*])\*{1,3}(?![\w*]))"
    r"|(?<!\S)(?:(?P<opener>«)|(?P<closer>[»”]))(?!\w))"
)


class ShownTokens(NamedTuple):
    """The tokens that the classifier sees. No other token can begin a sentence."""

    places: Sequence[int]
    """Of each among all the tokens."""
    words: list[str]
    is_spaced: list[bool]


def view_of(text: str, words: list[str], offsets: Offsets, marker_end: int = 0) -> ShownTokens:
    """Hides footnote marks and a list item's marker, closes up ``. . .``, and puts spaces where they are usual.

    Markdown's ``*emphasis*`` is shown as a quotation.
    """
    is_spaced = [not start or text[start - 1].isspace() for start, _ in offsets]

    def token_at(character: int) -> int:
        return bisect_left(offsets, (character, 0))

    words = words.copy() if visible(text) == text else [visible(word) or word for word in words]
    hidden = set(range(token_at(marker_end)))
    for habit in _HABITS.finditer(text):
        kind = habit.lastgroup or ""
        first, end = map(token_at, habit.span(kind))
        if kind == "notes":
            hidden.update(range(first, end))
        elif kind == "dots" and first < end:
            words[first] = "..." if end - first == 3 else "."
            hidden.update(range(first + 1, end))
        elif kind == "emphasis" and end == first + 1:
            words[first] = '"'
        elif kind == "closer" and first < len(words):
            is_spaced[first] = False
        if end < len(words) and kind == "opener":
            is_spaced[end] = False
        elif end < len(words) and kind in ("unspaced", "notes") and not words[end][0].islower():
            is_spaced[end] = True
    if not hidden:
        return ShownTokens(range(len(words)), words, is_spaced)
    places = [at for at in range(len(words)) if at not in hidden]
    return ShownTokens(places, [words[at] for at in places], [is_spaced[at] for at in places])
