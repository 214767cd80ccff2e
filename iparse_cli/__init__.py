"""Syntactic parsing. These are the functions that the commands themselves call; see docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from iparse_cli.errors import DataError, IparseError, ModelError, UsageError
from iparse_cli.version import VERSION as __version__

if TYPE_CHECKING:
    from iparse_cli.api.conversion import convert
    from iparse_cli.api.evaluation import evaluate
    from iparse_cli.api.files import read, write
    from iparse_cli.api.measures import measure
    from iparse_cli.api.models import load
    from iparse_cli.data.sentence import Sentence
    from iparse_cli.data.tree import Phrase, Tree

__all__ = [
    "DataError",
    "IparseError",
    "ModelError",
    "Phrase",
    "Sentence",
    "Tree",
    "UsageError",
    "__version__",
    "convert",
    "evaluate",
    "load",
    "measure",
    "read",
    "write",
]

_HOMES = {
    "Phrase": "data.tree",
    "Sentence": "data.sentence",
    "Tree": "data.tree",
    "convert": "api.conversion",
    "evaluate": "api.evaluation",
    "load": "api.models",
    "measure": "api.measures",
    "read": "api.files",
    "write": "api.files",
}


def __getattr__(name: str) -> Any:
    # On first use, so that `iparse --help` imports none of them.
    if name in _HOMES:
        return getattr(import_module(f"iparse_cli.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
