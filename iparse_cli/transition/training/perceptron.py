"""Learning a linear scorer: the averaged perceptron, with a margin and feature dropout."""

from copy import copy

import numpy as np
from numpy.typing import NDArray

from iparse_cli.compiling import compiled
from iparse_cli.transition.config import LinearConfig
from iparse_cli.transition.greedy import LiveStates, follow
from iparse_cli.transition.linear import LinearScorer, best_allowed, hash_features, sum_weights
from iparse_cli.transition.oracles import WRONG, Gold
from iparse_cli.transition.systems import LEFT, MOVE_COUNT, NONE
from iparse_cli.transition.tokens import Tokens

BATCH_SENTENCES = 128
# Averaged weights are kept as whole numbers of this many parts.
_PRECISION = 16
_FARTHEST = 2**15 - 1


class Perceptron:
    def __init__(self, config: LinearConfig, system: int, allowed: NDArray, chance: np.random.Generator) -> None:
        self._config, self._system, self._allowed, self._chance = config, system, allowed, chance
        self._scorer = LinearScorer(config, allowed.shape[1])
        self._timed_updates = np.zeros(len(self._scorer.weights), np.float32)
        self._time = 0
        self._fractions: NDArray | float = 0.0
        self._noise = chance.random(1 << 16) < config.feature_dropout

    def start_from(self, old: LinearScorer) -> None:
        """Go on from averaged weights. Learning moves whole numbers, so their fractions are set aside."""
        weights = np.pad(old.weights, (0, len(self._scorer.weights) - len(old.weights))) / np.float32(_PRECISION)
        self._scorer.weights[:] = np.rint(weights)
        self._fractions = weights - self._scorer.weights

    def learn(self, tokens: Tokens, gold: Gold, dynamic: bool, exploration: float) -> int:
        """Go through a batch, following the model's own choice at a share ``exploration`` of steps.

        Returns the number of wrong choices.
        """
        scorer, mistakes = self._scorer, 0

        def teach(step: LiveStates) -> tuple[NDArray, NDArray]:
            nonlocal mistakes
            moves, labels, wrong = _teach(
                scorer.extract(step.system, step.states, step.rows, tokens),
                step.options,
                self._allowed,
                step.right_moves(gold, dynamic),
                self._chance.random(len(step.rows)) < exploration,
                (*scorer.moves, *scorer.labels),
                scorer.bits,
                (scorer.weights, self._timed_updates, self._time, self._config.margin),
                self._noise[self._chance.integers(len(self._noise) // 2) :],
            )
            self._time += len(step.rows)
            mistakes += wrong
            return moves, labels

        follow(self._system, tokens.lengths, teach)
        return mistakes

    def averaged(self) -> LinearScorer:
        average = self._scorer.weights - self._timed_updates / max(self._time, 1) + self._fractions
        scorer = copy(self._scorer)
        scorer.weights = np.rint(average * _PRECISION).clip(-_FARTHEST, _FARTHEST).astype(np.int16)
        return scorer


@compiled()
def _teach(
    found: NDArray,
    options: NDArray,
    allowed: NDArray,
    answers: NDArray,
    explores: NDArray,
    templates: tuple,
    bits: int,
    learner: tuple,
    noise: NDArray,
) -> tuple[NDArray, NDArray, int]:
    move_values, move_multipliers, label_values, label_multipliers = templates
    moves, labels = np.zeros(len(found), np.int64), np.zeros(len(found), np.int64)
    move_places, label_places = np.empty(len(move_values), np.uint64), np.empty(len(label_values), np.uint64)
    move_scores, label_scores = np.empty(MOVE_COUNT, np.int32), np.empty(allowed.shape[1], np.int32)
    right_moves, wrong_moves = answers != WRONG, (answers == WRONG) & (options != NONE)
    mistakes = 0
    for row in range(len(found)):
        dropped = noise[row * 131 % (len(noise) // 2) :]
        hash_features(found[row], move_values, move_multipliers, 0, bits, move_places)
        places = _score(learner[0], move_places, dropped, move_scores)
        right, wrong = best_allowed(move_scores, right_moves[row]), best_allowed(move_scores, wrong_moves[row])
        is_fooled = _update(learner, places, move_scores, right, wrong)
        moves[row] = move = wrong if is_fooled and explores[row] else right
        mistakes += is_fooled
        if move >= LEFT:
            hash_features(found[row], label_values, label_multipliers, move, bits, label_places)
            places = _score(learner[0], label_places, dropped, label_scores)
            right = answers[row, move]
            labels[row] = best_allowed(label_scores, allowed[options[row, move]])
            if right >= 0:
                rivals = allowed[options[row, move]].copy()
                rivals[right] = False
                mistakes += _update(learner, places, label_scores, right, best_allowed(label_scores, rivals))
                labels[row] = labels[row] if explores[row] else right
    return moves, labels, mistakes


@compiled()
def _score(weights: NDArray, places: NDArray, dropped: NDArray, scores: NDArray) -> NDArray:
    """Score with the features that are not dropped, and return their places."""
    count = 0
    for at in range(len(places)):
        places[count] = places[at]
        count += not dropped[at % len(dropped)]
    sum_weights(weights, places[:count], scores)
    return places[:count]


@compiled()
def _update(learner: tuple, places: NDArray, scores: NDArray, right: int, wrong: int) -> bool:
    """Move the weights unless ``right`` leads by the margin, and say whether ``wrong`` was ahead."""
    weights, timed_updates, time, margin = learner
    if wrong == NONE or scores[right] > scores[wrong] + margin:
        return False
    for place in places:
        for at, change in ((np.int64(place) + right, 1), (np.int64(place) + wrong, -1)):
            weights[at] += change
            timed_updates[at] += change * time
    return scores[wrong] > scores[right]
