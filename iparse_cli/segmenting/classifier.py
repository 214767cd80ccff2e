"""Logistic regression over hashed features of a sliding window, for characters and for tokens alike."""

from array import array
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

REACH = 4
"""How many places a feature may look to either side."""

Features = NDArray[np.uint32]
"""Hashes, shaped (templates, places)."""
Weights = NDArray[np.int8]
"""Shaped (a power of two, questions)."""

_MIXER = np.uint32(0x9E3779B1)
_STEPS_IN_A_UNIT = 32
_BATCH = 256
_FEWEST_BATCHES = 400
_RATE = 0.1
_DROPOUT = 0.2


class WindowTemplates:
    """Features such as ``word-1 shape+0``, each of which joins up to three attributes of nearby places.

    Stored weights mean nothing under other templates, so a change needs a new version in ``files.py``.
    """

    def __init__(self, attributes: Sequence[str], templates: str) -> None:
        terms = [(template.split() * 3)[:3] for template in templates.split(",")]
        self._rows = np.array([[attributes.index(term[:-2]) for term in three] for three in terms]).T
        self._shifts = np.array([[int(term[-2:]) + REACH for term in three] for three in terms]).T
        self._salts = np.arange(1, len(terms) + 1, dtype=np.uint32)[:, None] * np.uint32(0x85EBCA6B)

    def features(self, attributes: NDArray[np.uint32]) -> Features:
        """``attributes`` is shaped (attributes, places), with ``REACH`` places of padding at either end."""
        count, padded = attributes.shape
        row, place = attributes.strides
        shape = count, 2 * REACH + 1, padded - 2 * REACH
        windows = np.ndarray(shape, np.uint32, attributes, strides=(row, place, place))
        hashes = self._salts
        for term in windows[self._rows, self._shifts]:
            term ^= hashes
            term *= _MIXER
            hashes = term
        return hashes


def hashed(*attributes: str) -> bytes:
    """One place's attributes, which hold no line break, as 32-bit numbers."""
    return array("I", map(crc32, "\n".join(attributes).encode("utf-8", "replace").split(b"\n"))).tobytes()


def log_odds(weights: Weights, features: Features) -> NDArray[np.float64]:
    """Shaped (places, questions)."""
    return weights.take(_slots(features, len(weights)), axis=0).sum(axis=0, dtype=np.int16) / _STEPS_IN_A_UNIT


def fit(features: Features, answers: NDArray[np.bool_], bits: int, epochs: int) -> Weights:
    """AdaGrad with dropout on the features. ``answers`` is shaped (places, questions)."""
    slots = np.ascontiguousarray(_slots(features, 1 << bits).T)
    batch_size = min(_BATCH, len(slots) // _FEWEST_BATCHES + 8)
    columns = [_fit_question(slots, column, 1 << bits, epochs, batch_size) for column in answers.T]
    return np.rint(np.stack(columns, axis=1) * _STEPS_IN_A_UNIT).clip(-127, 127).astype(np.int8)


def _fit_question(slots: NDArray, answers: NDArray, size: int, epochs: int, batch_size: int) -> NDArray:
    random = np.random.default_rng(0)
    weights, squares = np.zeros(size), np.full(size, 0.1)
    masks = (random.random((16 * batch_size, slots.shape[1])) > _DROPOUT) / (1 - _DROPOUT)
    for _ in range(epochs):
        order = random.permutation(len(slots))
        for start in range(0, len(order), batch_size):
            batch = order[start : start + batch_size]
            active, kept = slots[batch], masks[random.integers(15 * batch_size) :][: len(batch)]
            scores = np.einsum("ij,ij->i", weights.take(active), kept)
            errors = answers[batch] - (1 + np.tanh(scores / 2)) / 2
            # Most places are easy. Passing them over saves time, and leaves most weights at zero.
            hard = np.abs(errors) > 0.005
            active, gradients = active[hard].ravel(), (errors[hard, None] * kept[hard]).ravel()
            np.add.at(squares, active, gradients**2)
            np.add.at(weights, active, _RATE * gradients / np.sqrt(squares[active]))
    return weights


def _slots(features: Features, size: int) -> Features:
    return features >> np.uint32(33 - size.bit_length())
