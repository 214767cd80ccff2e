"""How a wrapped line joins the next: with a space or without, and whether a hyphen at its end is part of the word."""

import re
from collections.abc import Collection
from itertools import takewhile
from unicodedata import category, east_asian_width, name

from iparse_cli.data.memo import Memo

_SOFT_HYPHEN = "\u00ad"
_HYPHENS = "-‐" + _SOFT_HYPHEN
_LONGEST_WORD = 80
_IN_COMPOUND_OR_ADDRESS = re.compile(r"\w-\w|://|www\.|@")
_BEFORE_LAST_COMPOUND = re.compile(r"(?:and|or|und|oder|bzw|och|og)\b|(?:to|et|ou)\s+\w+-")
"""What follows the open hyphen of "pre- and post-war"."""
_UNSPACED_SCRIPTS = ("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")
_FEWEST_COMPOUNDS = 3


class LineJoiner:
    """``words`` are a treebank's own and ``compounds`` the pairs that it hyphenates, all in lower case."""

    def __init__(self, words: Collection[str], compounds: Collection[str]) -> None:
        self._words, self._compounds = words, compounds
        self._takes_hyphen = Memo(self._is_mostly_hyphenated)

    def unwrapped(self, line: str, following: str) -> str:
        """The line, ending as it would if the next one went straight on from it."""
        if _is_unspaced(line[-1]) and _is_unspaced(following[0]):
            return line
        last = line[-2:-1] or " "
        if line[-1] not in _HYPHENS or not ((last.isalnum() or _is_letter(last)) and following[0].isalnum()):
            return line + " "
        if line[-1] == _SOFT_HYPHEN:
            return line[:-1]
        chunk = line[-_LONGEST_WORD:-1].split()[-1]
        start, rest = _first_letters(chunk[::-1])[::-1], _first_letters(following)
        if _BEFORE_LAST_COMPOUND.match(following) and (start + rest).lower() not in self._words:
            return line + " "
        goes_on = re.match(r"-\w", following[len(rest) :])  # As in "mother-in-law".
        if not (start and rest) or goes_on or _IN_COMPOUND_OR_ADDRESS.search(chunk):
            return line
        is_name = rest[0].isupper() and not start.isupper()
        return line if is_name or self._is_compound(start.lower(), rest.lower()) else line[:-1]

    def _is_compound(self, start: str, rest: str) -> bool:
        if f"{start}-{rest}" in self._compounds:
            return True
        return rest in self._words and start + rest not in self._words and self._takes_hyphen[start]

    def _is_mostly_hyphenated(self, start: str) -> bool:
        """As "self" is before another word, and "under" is not."""
        apart = sum(compound.startswith(start + "-") for compound in self._compounds)
        if apart < _FEWEST_COMPOUNDS:
            return False
        return apart > 2 * sum(word.startswith(start) and word[len(start) :] in self._words for word in self._words)


def _first_letters(text: str) -> str:
    return "".join(takewhile(_is_letter, text[:_LONGEST_WORD]))


def _is_letter(character: str) -> bool:
    """A decomposed accent is one, and so is an Indic vowel sign."""
    return category(character)[0] in "LM"


def _is_unspaced(character: str) -> bool:
    if character.isascii():
        return False
    script = name(character, "")
    return script.startswith(_UNSPACED_SCRIPTS) or (east_asian_width(character) in "WF" and "HANGUL" not in script)
