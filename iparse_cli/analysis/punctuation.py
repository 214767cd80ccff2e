"""Telling punctuation by its spelling, which, unlike a part of speech, depends on no model and no later word."""

from unicodedata import category

from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.memo import Memo

# Unicode calls these punctuation, but they are read aloud.
_SPOKEN_SIGNS = "%‰#&@§"


def find_punctuation(tokens: list[str]) -> list[bool]:
    return list(map(_IS_PUNCTUATION.__getitem__, tokens))


def last_spoken(is_punctuation: list[bool], start: int, end: int) -> int:
    """The last of these tokens that is not punctuation, or the first if they all are."""
    last = end - 1
    while last > start and is_punctuation[last]:
        last -= 1
    return last


def _is_punctuation(token: str) -> bool:
    return all(category(mark).startswith("P") and mark not in _SPOKEN_SIGNS for mark in plain_spelling(token))


_IS_PUNCTUATION = Memo(_is_punctuation)
