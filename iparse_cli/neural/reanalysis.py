"""How much of its earlier belief the incremental parser gives up at each word."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from iparse_cli.data.tree import Phrase


def probability_lost(prefixes: Sequence[Mapping[Phrase, float]]) -> list[float]:
    """From the phrases' probabilities in each prefix: the sum of the falls among those of the prefix before."""
    lost = []
    before: Mapping[Phrase, float] = {}
    for earlier_words, marginals in enumerate(prefixes):
        # With the new word cut off again, a phrase that merely grew is the phrase that it was.
        now: dict[tuple[str, int, int], float] = defaultdict(float)
        for (label, start, end), probability in marginals.items():
            now[label, start, min(end, earlier_words)] += probability
        lost.append(sum((max(probability - now[phrase], 0.0) for phrase, probability in before.items()), 0.0))
        before = marginals
    return lost
