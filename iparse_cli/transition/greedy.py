"""Taking a batch of sentences through a system, one move at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.transition.oracles import WRONG, Gold, right_moves
from iparse_cli.transition.systems import apply_moves, initial_states, legal_moves


class LiveStates(NamedTuple):
    """The sentences (``rows`` of ``states``) that are not finished, and their ``legal_moves``."""

    system: int
    states: NDArray
    rows: NDArray
    options: NDArray

    def right_moves(self, gold: Gold, dynamic: bool = False) -> NDArray:
        return right_moves(self.system, dynamic, self.states, self.rows, self.options, gold.words, gold.roots)


Policy = Callable[[LiveStates], tuple[NDArray, NDArray]]
"""Chooses a move and a label for each row."""


def follow(system: int, lengths: NDArray, policy: Policy) -> NDArray:
    """The final states."""
    states = initial_states(system, lengths)
    rows, options = legal_moves(system, states, np.arange(len(lengths)))
    while len(rows):
        apply_moves(system, states, rows, *policy(LiveStates(system, states, rows, options)))
        rows, options = legal_moves(system, states, rows)
    return states


def gold_policy(gold: Gold) -> Policy:
    def choose(step: LiveStates) -> tuple[NDArray, NDArray]:
        answers = step.right_moves(gold)
        return (answers != WRONG).argmax(axis=1), answers.max(axis=1).astype(np.int64)

    return choose
