"""Which moves are right, given the gold tree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.compiling import compiled
from iparse_cli.data.dependencies import projective_order
from iparse_cli.transition.systems import (
    ARC_EAGER,
    DEPTH,
    HEAD,
    LEFT,
    LEFT_COUNT,
    MOVE_COUNT,
    NONE,
    REDUCE,
    RIGHT,
    RIGHT_COUNT,
    SHIFT,
    SIZES,
    STACK,
    SWAP,
    TAGGING,
    arc_ends,
    buffer_word,
)

GOLD_HEAD, GOLD_LABEL, DEPENDENT_COUNT, LAST_DEPENDENT, RANK, COMPONENT = range(6)
WRONG = -2
ANY_LABEL = -1


class Gold(NamedTuple):
    """Gold trees end to end. Sentence ``i``'s root is row ``roots[i]`` of ``words``, and its words follow."""

    words: NDArray
    roots: NDArray

    def select(self, sentences: NDArray) -> Gold:
        return Gold(self.words, self.roots[sentences])

    def with_labels(self, labels: Sequence[int]) -> Gold:
        """The same sentences with another label on each word, as the tagging system needs."""
        words = self.words.copy()
        words[words[:, GOLD_HEAD] != NONE, GOLD_LABEL] = labels
        return Gold(words, self.roots)


def gold_trees(heads: Sequence[Sequence[int]], labels: Sequence[Sequence[int]]) -> Gold:
    blocks, roots, size = [], [], 0
    for tree, tree_labels in zip(heads, labels, strict=True):
        roots.append(size)
        size += len(tree) + 1
        counts, last, rank = [0] * (len(tree) + 1), [0] * (len(tree) + 1), [0] * (len(tree) + 1)
        for word, head in enumerate(tree, 1):
            counts[head] += 1
            last[head] = word
        for position, word in enumerate(projective_order(tree), 1):
            rank[word] = position
        components = _projective_components([NONE, *tree], counts)
        blocks.append(np.array([[NONE, *tree], [NONE, *tree_labels], counts, last, rank, components], np.int32))
    return Gold(np.concatenate(blocks, axis=1).T.copy(), np.array(roots))


def _projective_components(heads: list[int], dependent_counts: list[int]) -> list[int]:
    """Number the largest subtrees that can be built without a swap."""
    missing = dependent_counts.copy()
    starts: list[tuple[int, int]] = []  # Each component's top word and first word.
    for word in range(1, len(heads)):
        starts.append((word, word))
        while len(starts) > 1:
            (left, first), (right, _) = starts[-2:]
            head, dependent = (right, left) if heads[left] == right else (left, right)
            if heads[dependent] != head or missing[dependent]:
                break
            missing[head] -= 1
            starts[-2:] = [(head, first)]
    firsts = {first for _, first in starts}
    return np.cumsum([word in firsts for word in range(len(heads))]).tolist()


@compiled()
def right_moves(
    system: int, dynamic: bool, states: NDArray, rows: NDArray, options: NDArray, words: NDArray, roots: NDArray
) -> NDArray:
    """For each state and move: WRONG, ANY_LABEL, or the one right label.

    The static oracle allows one move, and only on the gold path. The dynamic one allows every move
    that loses the fewest gold arcs, from any arc-eager state (Goldberg & Nivre 2012).
    """
    answers = np.full((len(rows), MOVE_COUNT), WRONG, np.int32)
    costs = np.empty(MOVE_COUNT, np.int64)
    for index, row in enumerate(rows):
        state, gold = states[row], words[roots[row] :]
        left, right = arc_ends(system, state)
        if dynamic:
            _arc_eager_costs(state, gold, left, right, costs)
        else:
            costs[:] = 1
            costs[_static_move(system, state, gold, left, right)] = 0
        least = min([costs[move] for move in range(MOVE_COUNT) if options[index, move] != NONE])
        for move in range(MOVE_COUNT):
            if options[index, move] != NONE and costs[move] == least:
                head, dependent = (right, left) if move == LEFT else (left, right)
                is_gold_arc = move >= LEFT and (system == TAGGING or gold[dependent, GOLD_HEAD] == head)
                answers[index, move] = gold[dependent, GOLD_LABEL] if is_gold_arc else ANY_LABEL
    return answers


@compiled()
def _static_move(system: int, state: NDArray, gold: NDArray, left: int, right: int) -> int:
    if system == TAGGING:
        return RIGHT
    if left == NONE:
        return SHIFT
    if gold[left, GOLD_HEAD] == right and _is_complete(state, gold, left):
        return LEFT
    if gold[right, GOLD_HEAD] == left and (system == ARC_EAGER or _is_complete(state, gold, right)):
        return RIGHT
    if system == ARC_EAGER:
        # As late as possible: only when the next word has business lower in the stack.
        for word in state[STACK, : state[SIZES, DEPTH] - 1]:
            if gold[right, GOLD_HEAD] == word or gold[word, GOLD_HEAD] == right:
                return REDUCE
        return SHIFT
    # The lazy swap of Nivre, Kuhlmann & Hall (2009): first finish the component on top.
    following = buffer_word(state, 0)
    is_inverted = gold[right, RANK] < gold[left, RANK]
    return (
        SWAP if is_inverted and (following == NONE or gold[following, COMPONENT] != gold[right, COMPONENT]) else SHIFT
    )


@compiled(inline="always")
def _is_complete(state: NDArray, gold: NDArray, word: int) -> bool:
    # Like every row of a state, the two counts start from NONE.
    return state[LEFT_COUNT, word] + state[RIGHT_COUNT, word] - 2 * NONE == gold[word, DEPENDENT_COUNT]


@compiled()
def _arc_eager_costs(state: NDArray, gold: NDArray, top: int, following: int, costs: NDArray) -> None:
    costs[:] = 0
    if top == NONE or following == 0:
        return
    head = gold[following, GOLD_HEAD]
    head_on_stack = dependents_on_stack = dependents_ahead = 0
    for word in state[STACK, : state[SIZES, DEPTH]]:
        head_on_stack += word == head
        dependents_on_stack += gold[word, GOLD_HEAD] == following and state[HEAD, word] == NONE
    for word in range(following, gold[top, LAST_DEPENDENT] + 1):
        dependents_ahead += gold[word, GOLD_HEAD] == top
    costs[SHIFT] = head_on_stack + dependents_on_stack
    costs[RIGHT] = dependents_on_stack + (head != top and (head_on_stack > 0 or head == 0 or head > following))
    costs[REDUCE] = dependents_ahead
    costs[LEFT] = dependents_ahead + (gold[top, GOLD_HEAD] == 0 or gold[top, GOLD_HEAD] > following)
