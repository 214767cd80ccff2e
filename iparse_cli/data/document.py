"""Where a sentence came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class WordRow(NamedTuple):
    """A row of a word-per-row table, and where its word is in the document's text. An empty word has no width."""

    fields: Mapping[str, Any]
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Document:
    """A file of prose, or one record of a table. Its sentences all refer to the one object."""

    id: str
    """A record's id or else its number, or the name of a file."""
    meta: Mapping[str, Any] = field(default_factory=dict)
    """A record's other fields."""
    id_field: str | None = None
    """The name of the field that gave the id, if one did."""
    rows: Sequence[WordRow] = field(default=(), repr=False)
    """For a word-per-row table. The document's text is the rows' words, joined by single spaces."""
    label: str = ""
    """What sets it apart from the documents of other files, to begin its sentences' ids. Standard input has none."""


class Origin(NamedTuple):
    """A sentence's place in its document. ``Sentence.doc_offsets`` gives each word's."""

    document: Document
    start: int
    """Where the sentence's text begins in the document's."""
    paragraph: int = 0
    """Counts the document's paragraphs from 0."""
    written: str = ""
    """The document's own characters from ``start`` up to the next sentence, line breaks and all."""
    offsets: list[tuple[int, int]] | None = None
    """Where the words are in ``written``, if line breaks make it differ from the sentence's text."""
    before: str = ""
    """The characters ahead of ``start`` that no earlier sentence has in ``written``."""
    touches_next: bool = False
    """The next sentence follows with no space."""
