"""Syntactic parsing. These are the functions that the commands themselves call; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from iparse_cli.errors import DataError, IparseError, ModelError, UsageError
from iparse_cli.version import VERSION as __version__

if TYPE_CHECKING:
    from iparse_cli.api.conversion import convert
    from iparse_cli.api.evaluation import evaluate
    from iparse_cli.api.files import read, to_string, write
    from iparse_cli.api.measures import measure
    from iparse_cli.api.models import load
    from iparse_cli.api.search import search
    from iparse_cli.data.document import Document
    from iparse_cli.data.sentence import Sentence
    from iparse_cli.data.tree import Phrase, Tree
    from iparse_cli.data.words import Word
    from iparse_cli.render.choices import with_cut_prefixes, without_pos, without_tags
    from iparse_cli.search.query import Match

__all__ = [
    "DataError",
    "Document",
    "IparseError",
    "Match",
    "ModelError",
    "Phrase",
    "Sentence",
    "Tree",
    "UsageError",
    "Word",
    "__version__",
    "convert",
    "evaluate",
    "load",
    "measure",
    "read",
    "search",
    "to_string",
    "with_cut_prefixes",
    "without_pos",
    "without_tags",
    "write",
]

_HOMES = {
    "Document": "data.document",
    "Match": "search.query",
    "Phrase": "data.tree",
    "Sentence": "data.sentence",
    "Tree": "data.tree",
    "Word": "data.words",
    "convert": "api.conversion",
    "evaluate": "api.evaluation",
    "load": "api.models",
    "measure": "api.measures",
    "read": "api.files",
    "search": "api.search",
    "to_string": "api.files",
    "with_cut_prefixes": "render.choices",
    "without_pos": "render.choices",
    "without_tags": "render.choices",
    "write": "api.files",
}

# Python sets a subpackage here when it is first imported, and this one would then hide the function of its name.
import_module("iparse_cli.search")
del globals()["search"]


def __getattr__(name: str) -> Any:
    # On first use, so that `iparse --help` imports none of them.
    if name in _HOMES:
        return getattr(import_module(f"iparse_cli.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
