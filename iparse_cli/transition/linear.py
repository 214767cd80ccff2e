"""A linear classifier over hashed feature templates. It chooses the move, and then that move's label."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.compiling import compiled
from iparse_cli.errors import UsageError
from iparse_cli.transition.config import LinearConfig
from iparse_cli.transition.features import Extractor
from iparse_cli.transition.greedy import LiveStates
from iparse_cli.transition.systems import LEFT, MOVE_COUNT, NONE
from iparse_cli.transition.tokens import Tokens

_MOST_VALUES = 4
# Masking an index with this spares numba its test for a negative one.
_NOT_NEGATIVE = 2**31 - 1
_LOWEST = -(2**31)


class Templates(NamedTuple):
    """For each template, which extracted values it joins, and the random odd numbers that hash them."""

    values: NDArray
    multipliers: NDArray


class LinearScorer:
    """A feature's hash says where, in ``weights``, its run of one weight for each class begins."""

    def __init__(self, config: LinearConfig, label_count: int, weights: NDArray | None = None) -> None:
        joined = [_value_names(template) for template in (*config.move_features, *config.label_features)]
        names = list(dict.fromkeys(name for template in joined for name in template))
        self.extract = Extractor(names)
        self.moves = _compile(config.move_features, names, "move")
        self.labels = _compile(config.label_features, names, "label")
        self.bits = config.bits
        size = 2**config.bits + max(label_count, MOVE_COUNT)
        if weights is not None and len(weights) != size:
            raise ValueError("the weights do not fit the features")
        self.weights = np.zeros(size, np.int16) if weights is None else weights

    def choose(self, step: LiveStates, tokens: Tokens, allowed: NDArray) -> tuple[NDArray, NDArray]:
        """The best move and label for each row. The step's options index ``allowed``, a table of label masks."""
        values = self.extract(step.system, step.states, step.rows, tokens)
        return _choose(values, step.options, allowed, *self.moves, *self.labels, self.bits, self.weights)


def _value_names(template: str) -> list[str]:
    names = [name.strip() for name in template.split("+")]
    if len(names) > _MOST_VALUES:
        raise UsageError(f"bad feature {template!r}: a template joins at most {_MOST_VALUES} values")
    return names


def _compile(templates: Sequence[str], names: list[str], salt: str) -> Templates:
    values = np.zeros((len(templates), _MOST_VALUES), np.uint32)
    multipliers = np.zeros((len(templates), _MOST_VALUES + 1), np.uint64)
    for row, joined in enumerate(map(_value_names, templates)):
        values[row, : len(joined)] = [names.index(name) for name in joined]
        random = np.frombuffer(hashlib.sha512(" ".join([salt, *joined]).encode()).digest(), "<u8") | np.uint64(1)
        multipliers[row, : len(joined) + 1] = random[: len(joined) + 1]
    return Templates(values, multipliers)


@compiled(inline="always")
def hash_features(found: NDArray, values: NDArray, multipliers: NDArray, salt: int, bits: int, places: NDArray) -> None:
    for template in range(len(values)):
        total = multipliers[template, 0] * np.uint64(2 * salt + 1)
        for at in range(_MOST_VALUES):
            total += multipliers[template, at + 1] * np.uint64(found[values[template, at]])
        places[template] = total >> np.uint64(64 - bits)


@compiled(inline="always")
def sum_weights(weights: NDArray, places: NDArray, scores: NDArray) -> None:
    if len(scores) == MOVE_COUNT:
        # Sums in registers let the processor fetch many features' weights at once.
        a = b = c = d = 0
        for place in places:
            at = np.int64(place) & _NOT_NEGATIVE
            a, b, c, d = a + weights[at], b + weights[at + 1], c + weights[at + 2], d + weights[at + 3]
        scores[0], scores[1], scores[2], scores[3] = a, b, c, d
        return
    scores[:] = 0
    for place in places:
        for label in range(np.uint64(len(scores))):
            scores[label] += weights[place + label]


@compiled(inline="always")
def best_allowed(scores: NDArray, allowed: NDArray) -> int:
    best, best_score = NONE, _LOWEST
    for at in range(len(scores)):
        if allowed[at] and scores[at] > best_score:
            best, best_score = at, scores[at]
    return best


@compiled()
def _choose(
    found: NDArray,
    options: NDArray,
    allowed: NDArray,
    move_values: NDArray,
    move_multipliers: NDArray,
    label_values: NDArray,
    label_multipliers: NDArray,
    bits: int,
    weights: NDArray,
) -> tuple[NDArray, NDArray]:
    moves, labels = np.zeros(len(found), np.int64), np.zeros(len(found), np.int64)
    move_places, label_places = np.empty(len(move_values), np.uint64), np.empty(len(label_values), np.uint64)
    move_scores, label_scores = np.empty(MOVE_COUNT, np.int32), np.empty(allowed.shape[1], np.int32)
    legal = options != NONE
    for row in range(len(found)):
        hash_features(found[row], move_values, move_multipliers, 0, bits, move_places)
        sum_weights(weights, move_places, move_scores)
        moves[row] = move = best_allowed(move_scores, legal[row])
        if move >= LEFT:
            hash_features(found[row], label_values, label_multipliers, move, bits, label_places)
            sum_weights(weights, label_places, label_scores)
            labels[row] = best_allowed(label_scores, allowed[options[row, move]])
    return moves, labels
