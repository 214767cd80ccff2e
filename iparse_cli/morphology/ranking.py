"""Choosing among a few options with a linear model, and learning it as an averaged perceptron.

An option is made of parts, such as ``Number=Plur`` and ``Person=3``, and each part has a weight for each cue.
So options that are rare as wholes still learn from all others that share their parts.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

Weights = dict[str, dict[str, int]]
"""By part, and then by cue."""

Option = Sequence[str]

_EPOCHS = 4
_STEP = 8  # Weights are whole numbers, so their averages need this much room.
_MARGIN = 10 * _STEP
_SMALLEST_KEPT = _STEP // 2
_ZEROS = repeat(0)


class Example(NamedTuple):
    cues: list[str]
    options: Sequence[Option]
    answer: int


def best_option(weights: Weights, cues: list[str], options: Sequence[Option]) -> int:
    """The first of the options that score highest."""
    scores = option_scores(weights, cues, options)
    return scores.index(max(scores))


def learn_weights(examples: Sequence[Example], start: Weights) -> Weights:
    weights: Weights = {part: dict(by_cue) for part, by_cue in start.items()}
    timed_changes: dict[tuple[str, str], int] = defaultdict(int)
    order, chance, time = list(examples), random.Random(0), 1
    for _ in range(_EPOCHS):
        chance.shuffle(order)
        for cues, options, answer in order:
            time += 1
            scores = option_scores(weights, cues, options)
            scores[answer] -= _MARGIN
            rival = scores.index(max(scores))
            if rival == answer:
                continue
            for option, other, change in ((answer, rival, _STEP), (rival, answer, -_STEP)):
                for part in options[option]:
                    if part not in options[other]:
                        by_cue = weights.setdefault(part, {})
                        for cue in cues:
                            by_cue[cue] = by_cue.get(cue, 0) + change
                            timed_changes[part, cue] += change * time
    for (part, cue), total in timed_changes.items():
        weights[part][cue] -= round(total / time)
    return {
        part: {cue: weight for cue, weight in by_cue.items() if abs(weight) >= _SMALLEST_KEPT}
        for part, by_cue in weights.items()
    }


def option_scores(weights: Weights, cues: list[str], options: Sequence[Option]) -> list[int]:
    by_part: dict[str, int] = {}
    scores = []
    for option in options:
        score = 0
        for part in option:
            if part not in by_part:
                by_part[part] = sum(map(weights[part].get, cues, _ZEROS, strict=False)) if part in weights else 0
            score += by_part[part]
        scores.append(score)
    return scores
