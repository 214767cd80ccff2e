"""UD lets no arc to a punctuation mark cross another arc."""

import numpy as np
from numpy.typing import NDArray


def with_punctuation_projective(heads: list[int], marks: list[int], scores: NDArray[np.floating]) -> list[int]:
    """Give each mark whose arc crosses another the best head that avoids it, if there is one.

    ``marks`` index the words from 0. ``scores`` is ``[word, head]``, with the root in column 0.
    """
    chosen, places = np.array(heads), np.arange(1, len(heads) + 1)
    left, right = np.minimum(places, chosen), np.maximum(places, chosen)
    for mark in (mark for mark in marks if mark + 1 not in heads):
        if not chosen[mark] or not _crosses(left[mark], right[mark], left, right).any():
            continue
        spans = np.minimum(places, mark + 1)[:, None], np.maximum(places, mark + 1)[:, None]
        is_free = _crosses(*spans, left, right).sum(1) == 0
        is_free[marks] = False
        if is_free.any():
            chosen[mark] = places[is_free][scores[mark, 1:][is_free].argmax()]
            left[mark], right[mark] = sorted((mark + 1, chosen[mark]))
    return chosen.tolist()


def _crosses(start: NDArray, end: NDArray, left: NDArray, right: NDArray) -> NDArray[np.bool_]:
    return ((left < start) & (start < right) & (right < end)) | ((start < left) & (left < end) & (end < right))
