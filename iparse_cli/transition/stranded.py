"""Words that are left over when only punctuation remains to take them.

A search that has gone wrong can end so. Forcing it to join them up any sooner costs more right arcs than it saves.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from iparse_cli.data.dependencies import dependents_of, top_down
from iparse_cli.data.words import Arcs
from iparse_cli.transition.rules import OTHER, PUNCTUATION
from iparse_cli.transition.tokens import COLUMNS, Tokens, text_hash

_UPOS = COLUMNS.index("upos")
_PUNCTUATION_HASH = np.uint32(text_hash(PUNCTUATION)).view(np.int32)


def rehome_stranded(trees: Sequence[Arcs], tokens: Tokens) -> None:
    """Move whatever depends on punctuation up to the nearest word, in place."""
    is_mark = tokens.values[:, _UPOS] == _PUNCTUATION_HASH
    heads = np.fromiter(chain.from_iterable(arcs.heads for arcs in trees), np.int64)
    sentences = np.arange(len(trees)).repeat(tokens.lengths)
    for at in np.unique(sentences[is_mark[tokens.starts[sentences] + heads] & (heads > 0)]):
        marks = np.flatnonzero(is_mark[tokens.starts[at] + 1 :][: tokens.lengths[at]]) + 1
        _rehome(trees[at], set(marks.tolist()))


def _rehome(arcs: Arcs, marks: set[int]) -> None:
    heads, relations = arcs
    order = top_down(dependents_of(heads))[1:]
    old_root = order[0]
    root = next((word for word in order if word not in marks), old_root)
    unsettled = {word for word in order if heads[word - 1] in marks} | marks.intersection(heads)
    root_relation = relations[old_root - 1]
    for word in order:
        if word in unsettled:
            head = heads[word - 1]
            heads[word - 1] = (heads[head - 1] if head in marks else head) or root
            relations[word - 1] = "punct" if word in marks else OTHER
    heads[root - 1], relations[root - 1] = 0, root_relation
