"""Phrase-structure trees, stored flat so that no depth of nesting needs recursion."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import compress
from types import MethodType
from typing import NamedTuple

from iparse_cli.data.memo import Memo

TOP = "TOP"
TRACE_POS = "-NONE-"
BARE = ""
"""The part of speech of a word that has no bracket of its own, as in ``(NP the dog)``."""


class Phrase(NamedTuple):
    """A labelled span of words; ``end`` is exclusive."""

    label: str
    start: int
    end: int


new_phrase: Callable[[tuple[str, int, int]], Phrase] = MethodType(tuple.__new__, Phrase)
"""``Phrase._make`` without its Python frame, for the innermost loops."""

SHARED_PHRASES = Memo(new_phrase)
"""The same few phrases recur throughout a treebank, and sharing them saves memory where many trees are kept."""


@dataclass(slots=True)
class Tree:
    """Words, their parts of speech, and the phrases above them.

    ``phrases`` are in the order of their opening brackets, so a parent precedes its children.
    ``root`` is the label of the wrapper around the whole tree, which is not a phrase: ``""`` in
    ``( (S ...))``, and None where the file has no wrapper.
    """

    words: list[str]
    pos: list[str]
    phrases: list[Phrase]
    root: str | None = TOP
    confidences: list[float] | None = field(default=None, compare=False, repr=False)
    """A parser's probability that each phrase is right."""
    is_open: list[bool] | None = field(default=None, compare=False, repr=False)
    """In the tree of a prefix, whether each phrase is still open."""
    functions: list[str] | None = field(default=None, compare=False, repr=False)
    """Each phrase's function tags, such as ``LOC-PRD``, where they are kept apart from its label."""

    def spoken_words(self) -> list[str]:
        """The words of the sentence itself: every leaf but the traces."""
        if TRACE_POS not in self.pos:
            return self.words
        return list(compress(self.words, [pos != TRACE_POS for pos in self.pos]))


def in_bracket_order(phrases: Iterable[Phrase]) -> list[Phrase]:
    """Sort phrases by opening bracket. Those over the same words keep their order, outermost first."""
    return sorted(phrases, key=lambda phrase: (phrase.start, -phrase.end))
