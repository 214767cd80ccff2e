"""What every encoder needs done to its words first."""

from collections.abc import Sequence
from typing import Any, Protocol

Word = tuple[int, ...]
"""One word, as the numbers that its encoder reads."""


class Splitter(Protocol):
    def split(self, words: Sequence[str], pos: Sequence[str] | None = None, dropout: float = 0.0) -> list[Word]:
        """Each word by itself, so that none depends on the next."""

    def size(self, sentence: Sequence[Word]) -> int:
        """How many positions of a batch the sentence fills."""

    def batch(self, sentences: Sequence[Sequence[Word]]) -> Any:
        """The encoder's input, in numpy arrays."""


def ends_of[Cut: (str, list[int])](items: Cut, most: int) -> Cut:
    """The start and end of an overlong word say most about it."""
    return items if len(items) <= most else items[: most // 2] + items[-most // 2 :]
