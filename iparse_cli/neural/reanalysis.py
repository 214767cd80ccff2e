"""How much of its earlier belief the incremental parser gives up at each word."""

from collections.abc import Sequence

import numpy as np

from iparse_cli.neural.heads.head import Marginals


def probability_lost(prefixes: Sequence[Marginals]) -> list[float]:
    """From the phrases' probabilities in each prefix: the sum of the falls among those of the prefix before."""
    count = len(prefixes)
    label, start, end, probability = map(np.concatenate, zip(*prefixes, strict=True))
    word = np.repeat(np.arange(count), [len(prefix.label) for prefix in prefixes])
    shape = count + 1, label.max(initial=0) + 1, count + 1, count + 1
    before = np.ravel_multi_index((word + 1, label, start, end), shape)
    # With the new word cut off again, a phrase that merely grew is the phrase that it was.
    now = np.ravel_multi_index((word, label, start, np.minimum(end, word)), shape)
    phrases, which = np.unique(np.concatenate([before, now]), return_inverse=True)
    falls = np.bincount(which, np.concatenate([probability, -probability])).clip(min=0)
    return np.bincount(np.unravel_index(phrases, shape)[0], falls, count + 1)[:count].astype(float).tolist()
