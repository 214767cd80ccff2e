"""Giving sentences the kind of tree that they lack."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module
from types import ModuleType

from iparse_cli.conversion.analysis import Analysis
from iparse_cli.conversion.head_table import HeadTable
from iparse_cli.data.dependencies import tree_fault
from iparse_cli.data.framing import with_frames
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Tree
from iparse_cli.data.words import Arcs, Columns
from iparse_cli.errors import ONCE, ErrorHandler, stop

_LABELS_NAMED = 20

log = logging.getLogger("iparse.convert")


def with_dependencies(sentences: Iterable[Sentence], head_table: HeadTable | None = None) -> Iterator[Sentence]:
    """Each sentence that has a phrase-structure tree, with that tree's dependencies."""
    convert: Callable[[Tree, set[str]], Analysis] = head_table.convert if head_table else _to_ud
    unknown: set[str] = set()
    for sentence in with_frames(sentences):
        if sentence.tree and sentence.frame and not sentence.arcs:
            upos, xpos, heads, relations, feats = convert(sentence.tree, unknown)
            columns = sentence.columns.over(Columns(upos=upos, xpos=xpos, feats=feats))
            sentence = replace(sentence, columns=columns, arcs=Arcs(heads, relations))
        yield sentence
    if unknown:
        named = ", ".join(repr(label[:40])[1:-1] for label in sorted(unknown)[:_LABELS_NAMED])
        more = f" and {len(unknown) - _LABELS_NAMED:,} more" if len(unknown) > _LABELS_NAMED else ""
        log.warning(f"unknown labels, whose heads were guessed: {named}{more}", extra=ONCE)


def with_phrases(sentences: Iterable[Sentence], on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """Each sentence with a phrase-structure tree, made from its dependencies if it has none."""
    for sentence in sentences:
        if sentence.tree or not (sentence.arcs or sentence.frame):
            yield sentence
        elif fault := tree_fault(sentence):
            yield sentence.rejected(f"not a dependency tree: {fault}", on_error)
        else:
            yield replace(sentence, tree=_rules("to_brackets").to_brackets(sentence))


def _to_ud(tree: Tree, unknown_labels: set[str]) -> Analysis:
    return _rules("to_ud").to_ud(tree, unknown_labels)


@cache
def _rules(direction: str) -> ModuleType:
    """Imported on first use, since most sentences already have the tree that is to be written."""
    return import_module(f"iparse_cli.conversion.{direction}.convert")
