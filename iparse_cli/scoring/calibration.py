"""Whether phrases are right as often as their confidences say."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from iparse_cli.data.normalise import normalise
from iparse_cli.data.sentence import Sentence

Judged = tuple[NDArray[np.float64], NDArray[np.bool_]]
"""Each predicted phrase's confidence, and whether it is right."""

_FEWEST_OF_EACH = 20


def judged_confidences(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Judged:
    """A phrase is right if the gold tree has its label over exactly its words."""
    confidences, right = [], []
    for truth, guess in zip(gold, predicted, strict=True):
        if truth.tree and guess.tree and guess.tree.confidences:
            unmatched = Counter(normalise(truth.tree).phrases)
            confidences += guess.tree.confidences
            for phrase in guess.tree.phrases:
                right.append(unmatched[phrase] > 0)
                unmatched[phrase] -= 1
    return np.array(confidences), np.array(right, dtype=bool)


def calibration_error(judged: Judged, bins: int = 10) -> float:
    """The expected calibration error: the gap between confidence and accuracy, over bins of equal width."""
    confidences, right = judged
    gaps = np.bincount(np.minimum(confidences * bins, bins - 1).astype(int), confidences - right)
    return float(np.abs(gaps).sum() / max(len(confidences), 1))


def fit_calibration(judged: Judged) -> tuple[float, float]:
    """The slope and intercept that best correct the log odds (Platt 1999), or none for too few phrases."""
    from sklearn.linear_model import LogisticRegression

    confidences, right = judged
    if min(right.sum(), (~right).sum()) < _FEWEST_OF_EACH:
        return 1.0, 0.0
    clipped = confidences.clip(1e-6, 1 - 1e-6)
    fitted = LogisticRegression().fit(np.log(clipped / (1 - clipped))[:, None], right)
    return round(float(fitted.coef_[0, 0]), 4), round(float(fitted.intercept_[0]), 4)
