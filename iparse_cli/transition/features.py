"""Reading values such as ``s0.left.label`` out of parser states."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from iparse_cli.compiling import compiled
from iparse_cli.errors import UsageError
from iparse_cli.transition import systems
from iparse_cli.transition.systems import BUFFER, LENGTH, NONE, SIZES, STACK, arc_ends, buffer_word, stack_word
from iparse_cli.transition.tokens import ABSENT_ROW, COLUMNS, ROOT_ROW, Tokens

_PREVIOUS, _NEXT = -1, -2
_STEPS = {
    "head": systems.HEAD,
    "left": systems.LEFTMOST,
    "left2": systems.SECOND_LEFTMOST,
    "right": systems.RIGHTMOST,
    "right2": systems.SECOND_RIGHTMOST,
    "previous": _PREVIOUS,
    "next": _NEXT,
}
_STATE_VALUES = {
    "label": systems.LABEL,
    "left_count": systems.LEFT_COUNT,
    "right_count": systems.RIGHT_COUNT,
    "left_labels": systems.LEFT_LABELS,
    "right_labels": systems.RIGHT_LABELS,
}
_FROM_TOKEN, _FROM_STATE, _DISTANCE = range(3)
_SLOT = re.compile(r"([sb])([0-9]{1,2})")


class Extractor:
    """Compiles the names of values into two tables, which one compiled loop then follows."""

    def __init__(self, names: Sequence[str]) -> None:
        self._position_numbers: dict[str, int] = {}
        self._position_rows: list[tuple[int, int]] = []
        self._values = np.array([self._value(name) for name in names], np.int32).reshape(-1, 3)
        self._positions = np.array(self._position_rows, np.int32).reshape(-1, 2)

    def __call__(self, system: int, states: NDArray, rows: NDArray, tokens: Tokens) -> NDArray:
        """``[rows, names]``. A value from the state is 0 where it is unset, so a label is its number plus 1."""
        return _extract(system, states, rows, tokens.values, tokens.starts, self._positions, self._values)

    def _value(self, name: str) -> tuple[int, int, int]:
        position, _, attribute = name.rpartition(".")
        if name == "distance":
            return _DISTANCE, 0, 0
        if attribute in COLUMNS:
            return _FROM_TOKEN, self._position(position, name), COLUMNS.index(attribute)
        if attribute in _STATE_VALUES:
            return _FROM_STATE, self._position(position, name), _STATE_VALUES[attribute]
        known = ", ".join(value for value in (*COLUMNS, *_STATE_VALUES) if not value.endswith("_type"))
        raise UsageError(f"bad feature {name!r}: it must be `distance`, or end in one of {known}")

    def _position(self, position: str, name: str) -> int:
        if position not in self._position_numbers:
            origin, _, step = position.rpartition(".")
            if slot := _SLOT.fullmatch(position):
                row = (-(STACK if slot[1] == "s" else BUFFER), int(slot[2]))
            elif step in _STEPS:
                row = (self._position(origin, name), _STEPS[step])
            else:
                raise UsageError(f"bad feature {name!r}: start at s0, b1 or the like, then go {', '.join(_STEPS)}")
            self._position_numbers[position] = len(self._position_rows)
            self._position_rows.append(row)
        return self._position_numbers[position]


@compiled()
def _extract(
    system: int, states: NDArray, rows: NDArray, tokens: NDArray, starts: NDArray, positions: NDArray, values: NDArray
) -> NDArray:
    found = np.empty((len(rows), len(values)), np.int32)
    words = np.empty(len(positions), np.int64)
    token_rows = np.empty(len(positions), np.int64)
    for index, row in enumerate(rows):
        state = states[row]
        for at in range(len(positions)):
            origin, step = positions[at, 0], positions[at, 1]
            if origin < 0:
                word = stack_word(state, step) if origin == -STACK else buffer_word(state, step)
            elif words[origin] == NONE:
                word = NONE
            elif step >= 0:
                word = state[step, words[origin]]
            else:
                word = words[origin] + (1 if step == _NEXT else -1)
                word = word if words[origin] > 0 and 0 < word <= state[SIZES, LENGTH] else NONE
            words[at] = word
            token_rows[at] = ABSENT_ROW if word == NONE else ROOT_ROW if word == 0 else starts[row] + word
        for at in range(len(values)):
            kind, position, column = values[at, 0], values[at, 1], values[at, 2]
            if kind == _FROM_TOKEN:
                found[index, at] = tokens[token_rows[position], column]
            elif kind == _FROM_STATE:
                found[index, at] = 0 if words[position] == NONE else state[column, words[position]] - NONE
            else:
                left, right = arc_ends(system, state)
                gap = abs(right - left) if left > 0 and right > 0 else 0
                found[index, at] = gap if gap < 5 else 5 if gap < 10 else 6
    return found
