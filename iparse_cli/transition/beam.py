"""Beam search with a network's scores. A width of 1 is greedy parsing.

An action is a move with its label: SHIFT, REDUCE or SWAP, then each LEFT, then each RIGHT.
Its score is its log probability among the legal actions, plus a score for the state itself, which
is the network's last output. Local training leaves that at zero. Global training frees it, so that
a bad state can be told from a good one, and starts from just the local model's beam.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.compiling import compiled
from iparse_cli.transition.constraints import Narrowing
from iparse_cli.transition.greedy import LiveStates
from iparse_cli.transition.network import NetworkScorer
from iparse_cli.transition.systems import LEFT, MOVE_COUNT, NONE, apply_move, initial_states, legal_moves
from iparse_cli.transition.tokens import Tokens

_ILLEGAL, _NEGLIGIBLE = np.float32(-1e30), np.float32(-30)


def output_count(label_count: int) -> int:
    return LEFT + 2 * label_count + 1


def to_actions(moves: NDArray, labels: NDArray, label_count: int) -> NDArray:
    return np.where(moves < LEFT, moves, LEFT + (moves - LEFT) * label_count + labels)


def from_actions(actions: NDArray, label_count: int) -> tuple[NDArray, NDArray]:
    sides, labels = np.divmod(actions - LEFT, label_count)
    return np.where(actions < LEFT, actions, LEFT + sides), labels


class Expansion(NamedTuple):
    """One step of search. Slot ``k`` of sentence ``i``'s beam is row ``i * width + k`` of the states."""

    rows: NDArray
    inputs: NDArray
    """What the network was given for each of ``rows``."""
    options: NDArray
    parents: NDArray
    """``[sentences, width]``: the slot that each new slot came from."""
    actions: NDArray
    """The same for the action taken, or NONE where the slot was finished or is empty."""


class Beam:
    def __init__(
        self,
        system: int,
        scorer: NetworkScorer,
        allowed: NDArray,
        tokens: Tokens,
        width: int,
        narrowing: Narrowing | None = None,
        margin: float = math.inf,
    ) -> None:
        """A derivation that falls ``margin`` behind the best is dropped, even if the beam has room."""
        self._margin = margin
        self._system, self._scorer, self._allowed, self._narrowing = system, scorer, allowed, narrowing
        self._tokens = replace(tokens, starts=tokens.starts.repeat(width))
        self.states = initial_states(system, tokens.lengths.repeat(width))
        self.totals = np.full((len(tokens.lengths), width), -np.inf)
        """Each slot's score, best first. Setting a sentence's to minus infinity ends its search."""
        self.totals[:, 0] = 0

    def advance(self) -> Expansion | None:
        """Take one step, unless every derivation is finished."""
        rows, options = legal_moves(self._system, self.states, np.flatnonzero(self.totals > -np.inf))
        if not len(rows):
            return None
        inputs = self._scorer.inputs(self._system, self.states, rows, self._tokens)
        scores = self._scorer.scores(inputs)
        if self.totals.shape[1] > 1:  # Alone in its beam, a state's best action is the same without this.
            normalise(scores, options, self._allowed)
        # Only now, so that a state whose likely actions are all ruled out pays for it.
        live = LiveStates(self._system, self.states, rows, options)
        still_open = self._narrowing(live) if self._narrowing else (options, self._allowed)
        step = _advance(self._system, self.states, self.totals, rows, *still_open, scores, self._margin)
        return Expansion(rows, inputs, options, *step)

    def best_states(self) -> NDArray:
        return self.states[:: self.totals.shape[1]]


def legal_actions(options: NDArray, allowed: NDArray) -> NDArray:
    arcs = (options[:, LEFT:, None] != NONE) & allowed[options[:, LEFT:]]
    return np.hstack([options[:, :LEFT] != NONE, arcs.reshape(len(options), -1)])


@compiled(fastmath={"contract", "reassoc", "nnan", "nsz"})
def normalise(outputs: NDArray, options: NDArray, allowed: NDArray) -> None:
    """Turn the network's outputs into the scores of the legal actions, in place. Each loop runs on whole vectors."""
    label_count = allowed.shape[1]
    legal = np.empty(outputs.shape[1], np.float32)
    for row in range(len(outputs)):
        legal[:] = highest = _ILLEGAL
        for move in range(MOVE_COUNT):
            option = options[row, move]
            first, count = _actions_of(move, option, label_count)
            for label in range(np.uint64(count)):
                at = np.uint64(first) + label
                legal[at] = outputs[row, at] if (move < LEFT) | allowed[option, label] else _ILLEGAL
        for action in range(len(legal)):
            highest = legal[action] if legal[action] > highest else highest
        total = np.float32(0)
        for action in range(len(legal)):
            total += _odds(legal[action] - highest)
        shift = np.float32(outputs[row, LEFT + 2 * label_count] - highest - math.log(total))
        for action in range(outputs.shape[1]):
            outputs[row, action] += shift


@compiled(inline="always")
def _odds(gap: np.float32) -> np.float32:
    """``exp`` of a number below zero, within 0.00001: that of a 32nd of it, squared five times."""
    small = (gap if gap > _NEGLIGIBLE else _NEGLIGIBLE) / np.float32(32)
    odds = one = np.float32(1)
    for term in range(4, 0, -1):
        odds = one + odds * small * np.float32(1 / term)
    for _ in range(5):
        odds *= odds
    return odds


@compiled(inline="always")
def _actions_of(move: int, option: int, label_count: int) -> tuple[int, int]:
    """A move's first action, and how many it has here."""
    if move < LEFT:
        return move, int(option != NONE)
    return LEFT + (move - LEFT) * label_count, label_count * (option != NONE)


@compiled(error_model="numpy")
def _advance(
    system: int,
    states: NDArray,
    totals: NDArray,
    rows: NDArray,
    options: NDArray,
    allowed: NDArray,
    scores: NDArray,
    margin: float,
) -> tuple[NDArray, NDArray]:
    width, label_count = totals.shape[1], allowed.shape[1]
    parents, actions = np.empty(totals.shape, np.int32), np.full(totals.shape, NONE, np.int32)
    for slot in range(width):
        parents[:, slot] = slot
    best = np.empty(width)
    by_row = states.reshape(len(states), -1)
    moved = np.empty((width, by_row.shape[1]), states.dtype)
    index = 0
    while index < len(rows):
        sentence = rows[index] // width
        first = sentence * width
        best[:] = -np.inf
        for slot in range(width):
            total = totals[sentence, slot]
            if index == len(rows) or rows[index] != first + slot:
                if total > best[-1]:  # A finished derivation competes as it is.
                    _insert(best, parents, actions, sentence, total, slot, NONE)
                continue
            for move in range(MOVE_COUNT):
                option = options[index, move]
                action, count = _actions_of(move, option, label_count)
                needed = np.float32(max(best[width - 1], best[0] - margin) - total)
                for label in range(np.uint64(count)):
                    score = scores[index, np.uint64(action) + label]
                    if score > needed and (move < LEFT or allowed[option, label]):
                        _insert(best, parents, actions, sentence, total + score, slot, action + int(np.int64(label)))
                        needed = np.float32(max(best[width - 1], best[0] - margin) - total)
            index += 1
        for slot in range(width):
            if best[slot] < best[0] - margin:
                best[slot], parents[sentence, slot], actions[sentence, slot] = -np.inf, slot, NONE
            if parents[sentence, slot] != slot:
                _copy(by_row, first + parents[sentence, slot], moved, slot)
        for slot in range(width):
            totals[sentence, slot] = best[slot]
            if parents[sentence, slot] != slot:
                _copy(moved, slot, by_row, first + slot)
            action = actions[sentence, slot]
            if action != NONE:
                side, label = divmod(action - LEFT, label_count)
                apply_move(system, states[first + slot], action if action < LEFT else LEFT + side, label)
    return parents, actions


@compiled(inline="always")
def _insert(
    best: NDArray, parents: NDArray, actions: NDArray, sentence: int, score: float, parent: int, action: int
) -> None:
    slot = len(best) - 1
    while slot > 0 and best[slot - 1] < score:
        best[slot] = best[slot - 1]
        parents[sentence, slot], actions[sentence, slot] = parents[sentence, slot - 1], actions[sentence, slot - 1]
        slot -= 1
    best[slot], parents[sentence, slot], actions[sentence, slot] = score, parent, action


@compiled(inline="always")
def _copy(source: NDArray, source_row: int, target: NDArray, target_row: int) -> None:
    # numba's own slice assignment is several times slower.
    for at in range(source.shape[1]):
        target[target_row, at] = source[source_row, at]
