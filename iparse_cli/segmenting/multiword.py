"""Tokens that stand for several words, such as French ``aux`` or Latin ``tuque``."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from iparse_cli.data.escapes import plain_spelling

_LONGEST_AFFIX = 6
_SHORTEST_STEM = 2
_FEWEST_EXAMPLES = 3


@dataclass
class Multiwords:
    """All in lower case."""

    expansions: dict[str, list[str]] = field(default_factory=dict)
    ambiguous: set[str] = field(default_factory=set)
    """Those that are sometimes one word, so that their context must decide."""
    single: set[str] = field(default_factory=set)
    """Known words, which the affixes leave alone."""
    affixes: dict[str, bool] = field(default_factory=dict)
    """Whether to cut a new token, under each description from ``_cuts`` that the treebank decides."""
    pieces: set[str] = field(default_factory=set)
    """The affixes that are ever cut off."""

    def words_of(self, token: str) -> list[str] | None:
        """None if it is one word. The words keep the user's characters if they spell the token."""
        key = key_of(token)
        words = self._expanded(key)
        if len(words) == 1:
            return None
        if "".join(words) == key and len(key) == len(token):
            characters = iter(token)
            return ["".join(next(characters) for _ in word) for word in words]
        if token.isupper() and len(token) > 1:
            return [word.upper() for word in words]
        return [words[0].capitalize(), *words[1:]] if token[0].isupper() else words

    def _expanded(self, key: str) -> list[str]:
        if key in self.expansions:
            return self.expansions[key]
        if self.affixes and key not in self.single and len(key) < 40:
            for at, descriptions in _cuts(key, self.single, self.pieces):
                if next((self.affixes[seen] for seen in descriptions if seen in self.affixes), False):
                    return [*self._expanded(key[:at]), key[at:]] if at < 0 else [key[:at], *self._expanded(key[at:])]
        return [key]


def key_of(token: str) -> str:
    return plain_spelling(token).lower()


def learn_multiwords(tokens: Iterable[tuple[str, list[str]]]) -> Multiwords:
    """From every token of a treebank, with its words."""
    readings: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for (token, *words), count in Counter((token, *words) for token, words in tokens).items():
        readings[key_of(token)][tuple(map(key_of, words))] += count
    learnt = Multiwords()
    for key, counts in readings.items():
        if several := [words for words, _ in counts.most_common() if len(words) > 1]:
            learnt.expansions[key] = list(several[0])
            if counts[key,]:
                learnt.ambiguous.add(key)
    if learnt.expansions:
        single = {word for counts in readings.values() for words in counts for word in words}
        pieces = Counter(piece for words in learnt.expansions.values() for piece in (words[0], words[-1]))
        learnt.pieces = {piece for piece, count in pieces.items() if count >= _FEWEST_EXAMPLES}
        learnt.affixes = _learn_affixes(readings, learnt.expansions, learnt.pieces)
        learnt.single = single if learnt.affixes else set()
    return learnt


def _learn_affixes(tokens: Collection[str], expansions: dict[str, list[str]], pieces: set[str]) -> dict[str, bool]:
    """Each distinct token has one vote, so that the frequent and irregular ones do not decide for new ones."""
    single = {token for token in tokens if token not in expansions}
    met: Counter[str] = Counter()
    cut: Counter[str] = Counter()
    for token in tokens:
        words = expansions.get(token, [token])
        for at, descriptions in _cuts(token, single, pieces):
            met.update(descriptions)
            if (token[at:] == words[-1]) if at < 0 else (token[:at] == words[0]):
                cut.update(descriptions)
    decided = {seen: 2 * cut[seen] > count for seen, count in met.items() if count >= _FEWEST_EXAMPLES}
    return decided if any(decided.values()) else {}


def _cuts(token: str, known: set[str], pieces: set[str]) -> Iterator[tuple[int, list[str]]]:
    """Where an affix might come off (negative for a suffix), with descriptions from the narrowest to the broadest."""
    for size in range(min(_LONGEST_AFFIX, len(token) - _SHORTEST_STEM), 0, -1):
        if (suffix := token[-size:]) in pieces:
            stem = token[:-size]
            mark = "=" if stem in known else "?"
            yield -size, [f"{mark}{stem[-3:]}+{suffix}", f"{mark}{stem[-2:]}+{suffix}", f"{mark}+{suffix}"]
        if (prefix := token[:size]) in pieces:
            stem = token[size:]
            mark = "=" if stem in known else "?"
            yield size, [f"{prefix}+{stem[:2]}{mark}", f"{prefix}+{stem[:1]}{mark}", f"{prefix}+{mark}"]
