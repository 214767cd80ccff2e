"""What is known about the words of a sentence, a list for each kind of fact."""

from typing import NamedTuple

UNSET = "_"
UNATTACHED = -1
"""The head of a word whose HEAD is ``_``, in a sentence that is only partly parsed."""


class Columns(NamedTuple):
    """CoNLL-U's word columns. One that nobody has filled is None, and a single missing value is ``_``."""

    lemmas: list[str] | None = None
    upos: list[str] | None = None
    xpos: list[str] | None = None
    feats: list[str] | None = None

    def filled(self, length: int) -> tuple[list[str], list[str], list[str], list[str]]:
        """All four, with ``_`` throughout those that are None."""
        blank = [UNSET] * length
        return self.lemmas or blank, self.upos or blank, self.xpos or blank, self.feats or blank

    def over(self, others: Columns) -> Columns:
        """These values where they are set, and the others' elsewhere."""
        return others if self == NO_COLUMNS else Columns(*map(_overlaid, self, others, strict=True))


NO_COLUMNS = Columns()


class Arcs(NamedTuple):
    """A dependency tree. Word ``i`` counts from 1 and has the head ``heads[i - 1]``; 0 is the root."""

    heads: list[int]
    relations: list[str]


class Word(NamedTuple):
    """One word with its fields by name. What is not known is None."""

    id: int
    """From 1, as ``head`` counts."""
    form: str
    lemma: str | None
    upos: str | None
    xpos: str | None
    feats: str | None
    head: int | None
    deprel: str | None
    start: int | None
    end: int | None
    """``start`` and ``end`` index the sentence's text, and the next two index its document's."""
    doc_start: int | None
    doc_end: int | None


def _overlaid(upper: list[str] | None, lower: list[str] | None) -> list[str] | None:
    if upper and lower and UNSET in upper:
        return [below if value == UNSET else value for value, below in zip(upper, lower, strict=True)]
    return upper or lower
