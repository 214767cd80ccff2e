"""Holding the search to a model's rules: at each step, the moves and labels that would break one are closed.

Sets of relations are bits, one for each of ``KINDS``, so that a step only has to join a few numbers.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.compiling import compiled
from iparse_cli.transition.config import Inventory
from iparse_cli.transition.greedy import LiveStates
from iparse_cli.transition.rules import KINDS, Fact, kind_of, rules_out
from iparse_cli.transition.systems import (
    HEAD,
    LABEL,
    LEFT,
    LENGTH,
    NONE,
    REDUCE,
    RIGHT,
    SHIFT,
    SIZES,
    arc_ends,
)
from iparse_cli.transition.tokens import COLUMNS, Tokens, text_hash

_TAG_TYPE = COLUMNS.index("tag_type")
_FIXED = 1 << KINDS.index("fixed")

# The columns of the table of labels: a label's own bit, and what it rules out beside, below and above it.
_OWN, _BESIDE, _BELOW, _ABOVE = range(4)
# Those of the table of tags: what a tag rules out for the word itself, and for its dependents.
_AS_DEPENDENT, _AS_HEAD = range(2)


class Open(NamedTuple):
    """As from ``legal_moves``, but each arc's option is its own row of ``allowed``."""

    options: NDArray
    allowed: NDArray


Narrowing = Callable[[LiveStates], Open]


class Constraints:
    def __init__(self, inventory: Inventory) -> None:
        self._rules = inventory.rules
        below = {kind: self._bans(Fact.HEAD_RELATION, kind) for kind in KINDS}
        by_kind = {
            kind: (
                1 << bit,
                self._bans(Fact.SIBLING_RELATION, kind),
                below[kind],
                _bits([other for other in KINDS if below[other] >> bit & 1]),
            )
            for bit, kind in enumerate(KINDS)
        }
        self._labels = np.array([by_kind[kind_of(label)] for label in inventory.labels], np.int32).T.copy()
        self._leftward = self._bans(Fact.SIDE, "left")
        upos_tags = {upos for upos, _ in inventory.tags}
        self._by_upos_hash = {
            text_hash(upos): (self._bans(Fact.UPOS, upos), self._bans(Fact.HEAD_UPOS, upos)) for upos in upos_tags
        }
        relations = {label for label in inventory.labels if kind_of(label) != kind_of("root")}
        self.misfits = {
            (upos, label)
            for upos in upos_tags
            for label in relations
            if rules_out(self._rules, Fact.PREDICTED_UPOS, upos, kind_of(label))
        }
        """Pairs of UPOS and relation that the search may leave, for the tagger to choose again."""

    def narrowing(self, tokens: Tokens, allowed: NDArray, width: int = 1) -> Narrowing:
        """For a search of these sentences, with ``width`` states for each."""
        if not self._rules:
            return lambda step: Open(step.options, allowed)
        hashes = tokens.tag_types[:, 0].view(np.uint32).tolist()
        tags = np.array([self._by_upos_hash.get(upos, (0, 0)) for upos in hashes], np.int32)
        tables = (tags[tokens.values[:, _TAG_TYPE]], tokens.starts.repeat(width), self._labels, self._leftward)
        return lambda step: Open(*_narrowed(*step, allowed, *tables))

    def _bans(self, fact: Fact, value: str) -> int:
        return _bits([kind for kind in KINDS if rules_out(self._rules, fact, value, kind)])


def _bits(kinds: Sequence[str]) -> int:
    return sum(1 << KINDS.index(kind) for kind in kinds)


@compiled()
def _narrowed(
    system: int,
    states: NDArray,
    rows: NDArray,
    options: NDArray,
    allowed: NDArray,
    words: NDArray,
    starts: NDArray,
    labels: NDArray,
    leftward: int,
) -> tuple[NDArray, NDArray]:
    narrowed = options.copy()
    masks = np.empty((2 * len(rows), allowed.shape[1]), np.bool_)
    for index, row in enumerate(rows):
        state = states[row]
        left, right = arc_ends(system, state)
        # At a dead end the rules are lifted, since any tree is better than none.
        for is_bound in (True, False):
            for side in range(2):
                option, head, dependent = options[index, LEFT + side], left if side else right, right if side else left
                if option == NONE:
                    continue
                banned = 0
                if is_bound and head > 0:
                    banned = _banned(state, head, dependent, words, starts[row], labels, leftward)
                mask, is_any_open = 2 * index + side, False
                for label in range(allowed.shape[1]):
                    is_open = allowed[option, label] & (labels[_OWN, label] & banned == 0)
                    masks[mask, label] = is_open
                    is_any_open |= is_open
                narrowed[index, LEFT + side] = mask if is_any_open else NONE
            if max(narrowed[index, SHIFT], narrowed[index, REDUCE], narrowed[index, LEFT], narrowed[index, RIGHT]) >= 0:
                break
    return narrowed, masks


@compiled(inline="always")
def _banned(
    state: NDArray, head: int, dependent: int, words: NDArray, start: int, labels: NDArray, leftward: int
) -> int:
    """The relations that an arc between two words cannot have."""
    banned = words[start + head, _AS_HEAD] | (leftward if dependent < head else 0)
    if state[HEAD, head] != NONE:
        banned |= labels[_BELOW, state[LABEL, head]]
    governed = 0
    for word in range(1, state[SIZES, LENGTH] + 1):
        if state[HEAD, word] == head:
            banned |= labels[_BESIDE, state[LABEL, word]]
        elif state[HEAD, word] == dependent:
            banned |= labels[_ABOVE, state[LABEL, word]]
            governed |= labels[_OWN, state[LABEL, word]]
    # A fixed expression may act as any part of speech.
    return banned if governed & _FIXED else banned | words[start + dependent, _AS_DEPENDENT]
