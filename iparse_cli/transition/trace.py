"""A derivation as a textbook prints it."""

from collections.abc import Sequence

import numpy as np

from iparse_cli.tables import format_table
from iparse_cli.transition.pseudo_projective import LIFT_MARK
from iparse_cli.transition.searchers import Derivation
from iparse_cli.transition.systems import (
    ARC_EAGER,
    BUFFER,
    DEPTH,
    LEFT,
    SHIFT,
    SIZES,
    STACK,
    UNREAD,
    apply_move,
    arc_ends,
    initial_states,
)

_WORDS_SHOWN = 6


def format_trace(system: int, words: Sequence[str], derivation: Derivation, labels: Sequence[str]) -> str:
    """Aligned columns: the stack and buffer before each step, the action, and the arc that it adds."""
    names = ["ROOT", *words]
    state = initial_states(system, np.array([len(words)]))[0]
    rows = [("Step", "Stack", "Buffer", "Action", "Arc")]
    for number, (move, label) in enumerate([*derivation, (None, 0)]):
        stack = [names[word] for word in state[STACK, : state[SIZES, DEPTH]]]
        buffer = [names[word] for word in state[BUFFER, : state[SIZES, UNREAD]][::-1]]
        stack[:-_WORDS_SHOWN] = ["…"] * (len(stack) > _WORDS_SHOWN)
        buffer[_WORDS_SHOWN:] = ["…"] * (len(buffer) > _WORDS_SHOWN)
        action = arc = ""
        if move is not None:
            action = "SHIFT" if move == SHIFT else "REDUCE" if system == ARC_EAGER else "SWAP"
            if move >= LEFT:
                side, arrow = ("LEFT", "←") if move == LEFT else ("RIGHT", "→")
                action = f"{side}-ARC({labels[label].replace(LIFT_MARK, '↑')})"
                arc = f" {arrow} ".join(names[word] for word in arc_ends(system, state))
            apply_move(system, state, move, label)
        rows.append((str(number), f"[{' '.join(stack)}]", f"[{' '.join(buffer)}]", action, arc))
    return format_table(rows)
