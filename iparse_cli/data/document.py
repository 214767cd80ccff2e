"""Where a sentence came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True, eq=False)
class Document:
    """A file of prose, or one record of a table. Its sentences all refer to the one object."""

    id: str
    meta: Mapping[str, Any] = field(default_factory=dict)
    """A record's other fields."""


class Origin(NamedTuple):
    document: Document
    start: int
    """Where the sentence's text begins in the document's."""
