"""The transition systems: what a state holds, which moves it allows, and what they do.

Words count from 1, and 0 is the root. Arc-standard keeps the root at the bottom of the stack;
arc-eager keeps it at the end of the buffer. Both allow only moves that end in one tree with one
root. Tagging is a third system, whose only move labels the next word and pushes it.
"""

import numpy as np
from numpy.typing import NDArray

from iparse_cli.compiling import compiled

ARC_STANDARD, ARC_STANDARD_WITH_SWAP, ARC_EAGER, TAGGING = range(4)

SHIFT, REDUCE, LEFT, RIGHT = range(4)
SWAP = REDUCE  # No system has both.
MOVE_COUNT = 4

# The rows of one state. Each is indexed by word, except that STACK and BUFFER are stacks, top last.
(
    HEAD,
    LABEL,
    LEFTMOST,
    RIGHTMOST,
    SECOND_LEFTMOST,
    SECOND_RIGHTMOST,
    LEFT_COUNT,
    RIGHT_COUNT,
    LEFT_LABELS,
    RIGHT_LABELS,
    STACK,
    BUFFER,
    SIZES,
) = range(13)
DEPTH, UNREAD, LENGTH, HEADLESS = range(4)  # The places in SIZES.

NONE = -1
WORD_ARC, ROOT_ARC = range(2)


def system_code(name: str, swaps: bool) -> int:
    return ARC_EAGER if name == "arc-eager" else ARC_STANDARD_WITH_SWAP if swaps else ARC_STANDARD


def word_values(states: NDArray, field: int) -> NDArray:
    """One row of each state, for the words alone, end to end."""
    return states[:, field, 1:][np.arange(states.shape[2] - 1) < states[:, SIZES, LENGTH, None]]


@compiled()
def initial_states(system: int, lengths: NDArray) -> NDArray:
    states = np.full((len(lengths), SIZES + 1, lengths.max() + 3), NONE, np.int16)
    for row, length in enumerate(lengths):
        state = states[row]
        root_is_last = int(system == ARC_EAGER)
        state[STACK, 0] = state[BUFFER, 0] = 0
        for word in range(1, length + 1):
            state[BUFFER, length - word + root_is_last] = word
        state[SIZES, DEPTH], state[SIZES, UNREAD] = 1 - root_is_last, length + root_is_last
        state[SIZES, LENGTH], state[SIZES, HEADLESS] = length, 0
    return states


@compiled(inline="always")
def stack_word(state: NDArray, below_top: int) -> int:
    return state[STACK, state[SIZES, DEPTH] - 1 - below_top] if below_top < state[SIZES, DEPTH] else NONE


@compiled(inline="always")
def buffer_word(state: NDArray, ahead: int) -> int:
    return state[BUFFER, state[SIZES, UNREAD] - 1 - ahead] if ahead < state[SIZES, UNREAD] else NONE


@compiled(inline="always")
def arc_ends(system: int, state: NDArray) -> tuple[int, int]:
    """The left and right words that an arc would join now."""
    if system < ARC_EAGER:
        return stack_word(state, 1), stack_word(state, 0)
    return stack_word(state, 0), buffer_word(state, 0)


@compiled(inline="always")
def is_final(system: int, state: NDArray) -> bool:
    depth, unread = state[SIZES, DEPTH], state[SIZES, UNREAD]
    return unread == 0 if system == TAGGING else depth + unread == 1


@compiled()
def legal_moves(system: int, states: NDArray, rows: NDArray) -> tuple[NDArray, NDArray]:
    """The ``rows`` that are not final, and for each of their moves NONE, WORD_ARC or ROOT_ARC.

    WORD_ARC also marks a legal move that makes no arc.
    """
    live = np.empty_like(rows)
    options = np.full((len(rows), MOVE_COUNT), NONE, np.int32)
    count = 0
    for row in rows:
        state = states[row]
        if is_final(system, state):
            continue
        left, right = arc_ends(system, state)
        unread = state[SIZES, UNREAD]
        if system == TAGGING:
            options[count, RIGHT] = WORD_ARC
        elif system == ARC_EAGER:
            if left != NONE and state[HEAD, left] != NONE:
                options[count, REDUCE] = WORD_ARC
            elif left != NONE:
                options[count, LEFT] = ROOT_ARC if right == 0 else WORD_ARC
            # Pushing the last word must leave exactly one word without a head, for the root to take.
            if unread > 2 or (unread == 2 and left == NONE):
                options[count, SHIFT] = WORD_ARC
            if left != NONE and (unread > 2 or (unread == 2 and state[SIZES, HEADLESS] == 1)):
                options[count, RIGHT] = WORD_ARC
        else:
            if unread > 0:
                options[count, SHIFT] = WORD_ARC
            if left > 0:
                options[count, LEFT] = options[count, RIGHT] = WORD_ARC
            elif left == 0 and unread == 0:
                options[count, RIGHT] = ROOT_ARC
            if system == ARC_STANDARD_WITH_SWAP and 0 < left < right:
                options[count, SWAP] = WORD_ARC
        live[count] = row
        count += 1
    return live[:count], options[:count]


@compiled()
def apply_moves(system: int, states: NDArray, rows: NDArray, moves: NDArray, labels: NDArray) -> None:
    for index, row in enumerate(rows):
        apply_move(system, states[row], moves[index], labels[index])


@compiled()
def apply_move(system: int, state: NDArray, move: int, label: int) -> None:
    left, right = arc_ends(system, state)
    if move >= LEFT:
        head, dependent = (right, left) if move == LEFT else (left, right)
        side = move - LEFT
        state[HEAD, dependent], state[LABEL, dependent] = head, label
        state[SECOND_LEFTMOST + side, head] = state[LEFTMOST + side, head]
        state[LEFTMOST + side, head] = dependent
        state[LEFT_COUNT + side, head] += 1
        # A sum of scrambled labels stands for the bag of them.
        state[LEFT_LABELS + side, head] = (state[LEFT_LABELS + side, head] + (label + 7) ** 3) & 0x3FFF
    depth = state[SIZES, DEPTH]
    if move == SHIFT or (move == RIGHT and system >= ARC_EAGER):
        state[STACK, depth] = buffer_word(state, 0)
        state[SIZES, DEPTH] += 1
        state[SIZES, UNREAD] -= 1
        state[SIZES, HEADLESS] += move == SHIFT
        return
    state[SIZES, DEPTH] -= 1
    state[SIZES, HEADLESS] -= move != REDUCE or system < ARC_EAGER
    if system < ARC_EAGER and move != RIGHT:
        state[STACK, depth - 2] = right
    if system < ARC_EAGER and move == SWAP:
        state[BUFFER, state[SIZES, UNREAD]] = left
        state[SIZES, UNREAD] += 1
