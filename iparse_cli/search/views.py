"""A sentence's tree as a pattern sees it: an index, and a column of values for each thing that it can ask about."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate

from iparse_cli.data.dependencies import dependency_heads
from iparse_cli.data.escapes import escape
from iparse_cli.data.memo import Memo
from iparse_cli.data.normalise import category, with_functions_in_labels
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import TRACE_POS, Tree
from iparse_cli.data.tree_index import TreeIndex, index_arcs, index_brackets
from iparse_cli.data.words import UNSET, Arcs

_NEEDS_ESCAPE = re.compile(r"[()\s]")
_CATEGORIES = Memo(category)


class View:
    """Several patterns may search one view, and so share the work of indexing it."""

    def __init__(self, index: TreeIndex) -> None:
        self.index = index
        self.nodes = range(len(index.parents))

    def span(self, node: int) -> tuple[str, int, int]:
        """The node's label, and its place among the sentence's words."""
        return self.index.labels[node], self.index.starts[node], self.index.ends[node]


class BracketView(View):
    """Words are spelled as in a file of brackets, so that ``(`` is ``-LRB-``."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree = with_functions_in_labels(tree)
        if _NEEDS_ESCAPE.search("".join(tree.words)):
            tree = Tree(list(map(escape, tree.words)), tree.pos, tree.phrases, tree.root)
        super().__init__(index_brackets(tree))

    def span(self, node: int) -> tuple[str, int, int]:
        index, words_before = self.index, self._words_before
        return index.labels[node], words_before[index.starts[node]], words_before[index.ends[node]]

    @cached_property
    def _words_before(self) -> Sequence[int]:
        """Traces are leaves of the tree, but no words of the sentence."""
        if TRACE_POS not in self.tree.pos:
            return range(len(self.tree.pos) + 1)
        return list(accumulate((pos != TRACE_POS for pos in self.tree.pos), initial=0))

    @cached_property
    def categories(self) -> list[str]:
        return list(map(_CATEGORIES.__getitem__, self.index.labels))


class ArcView(View):
    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        heads = dependency_heads(sentence) if sentence.words else []  # A tree of traces alone converts to nothing.
        super().__init__(index_arcs(Arcs(heads, sentence.arcs.relations if sentence.arcs else [])))

    def filled(self, column: list[str] | None) -> list[str]:
        return column or [UNSET] * len(self.nodes)


Column = Callable[..., Sequence[str]]
"""From a view, a value for each node."""


def labels(view: View) -> Sequence[str]:
    return view.index.labels


def categories(view: BracketView) -> Sequence[str]:
    return view.categories


WORD_COLUMNS: dict[str, Column] = {
    "word": lambda view: view.sentence.words,
    "lemma": lambda view: view.filled(view.sentence.columns.lemmas),
    "upos": lambda view: view.filled(view.sentence.columns.upos),
    "xpos": lambda view: view.filled(view.sentence.pos),
    "feats": lambda view: view.filled(view.sentence.columns.feats),
    "deprel": labels,
    "idx": lambda view: [str(node + 1) for node in view.nodes],
}


def feature_column(name: str) -> Column:
    """``Plur`` for the feature ``Number`` of a word with ``Case=Nom|Number=Plur``."""

    def value_in(bundle: str) -> str:
        pairs = (feature.partition("=") for feature in bundle.split("|"))
        return next((value for key, _, value in pairs if key == name), UNSET)

    values = Memo(value_in)
    return lambda view: list(map(values.__getitem__, WORD_COLUMNS["feats"](view)))
