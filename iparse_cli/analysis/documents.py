"""Which document each sentence is in, and how its fields go beside our columns."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from iparse_cli.analysis.announcements import announced_document
from iparse_cli.analysis.token_measures import Measured
from iparse_cli.data.document import Document

Fields = Mapping[str, Any]

OUR_PREFIX = "iparse_"
_THEIR_PREFIX = "input_"


def by_document(measured: Iterable[Measured]) -> Iterator[tuple[Document, Iterator[Measured]]]:
    """Where a sentence has no origin, its document is its file, or the part of it since a ``# newdoc``."""
    document, source = Document(""), None

    def document_of(each: Measured) -> Document:
        nonlocal document, source
        sentence = each.sentence
        if sentence.origin:
            document = sentence.origin.document
        elif (name := announced_document(sentence)) is not None or sentence.source != source:
            document = Document(name or sentence.source)
        source = sentence.source
        return document

    return groupby((each for each in measured if each.sentence.words or each.sentence.origin), document_of)


def fields_of(document: Document) -> Fields:
    """A record's id, under the user's own name for it, and its other fields."""
    return {document.id_field: document.id, **document.meta} if document.id_field else document.meta


def beside_fields(rows: Iterable[tuple[Fields, dict[str, Any]]]) -> Iterator[dict[str, Any]]:
    """Each row after the user's fields. The first record's keep their names, and ours give way.

    Our names cannot change after that, so a field that only a later record has gives way to them.
    """
    first: Fields | None = None
    for fields, row in rows:
        first = fields if first is None else first
        if not first.keys().isdisjoint(row):
            row = {_unused(name, OUR_PREFIX, first): value for name, value in row.items()}
        if not fields.keys().isdisjoint(row):
            taken = {**row, **fields}
            fields = {_unused(n, _THEIR_PREFIX, taken) if n in row else n: value for n, value in fields.items()}
        yield {**fields, **row} if fields else row


def _unused(name: str, prefix: str, taken: Fields) -> str:
    while name in taken:
        name = prefix + name
    return name
