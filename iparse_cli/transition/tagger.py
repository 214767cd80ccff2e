"""The part-of-speech tagger: one pass from left to right, choosing UPOS and XPOS together."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from iparse_cli.data.words import UNSET
from iparse_cli.transition.greedy import LiveStates, follow
from iparse_cli.transition.linear import LinearScorer
from iparse_cli.transition.numbering import Numbered
from iparse_cli.transition.systems import DEPTH, LABEL, RIGHT, SIZES, TAGGING, word_values
from iparse_cli.transition.tokens import RESERVED_ROWS, Tag, Tokens

UNTAGGED = (UNSET, UNSET)


class PosTagger:
    def __init__(self, scorer: LinearScorer, tags: Sequence[Tag]) -> None:
        self.scorer = scorer
        self._tags = tags
        self._upos, self._xpos = np.array(tags).T
        self._known_upos, self._known_xpos = ({UNSET, *column} for column in zip(*tags, strict=True))

    def __call__(self, tokens: Tokens, given: Numbered[Tag]) -> Numbered[Tag]:
        """A tag for each word. Whatever known part of a word's tag is ``given`` is kept, and narrows the rest."""
        types = list(map(self.known_part, given.types))
        if not any(UNSET in tag for tag in types):
            return given
        chosen = self._chosen(tokens, np.array(list(map(self._compatible, types))), given.ids)
        pairs, ids = np.unique(given.ids.astype(np.int64) * len(self._tags) + chosen, return_inverse=True)
        kinds, tags = np.divmod(pairs, len(self._tags))
        return Numbered([_filled(types[kind], self._tags[tag]) for kind, tag in zip(kinds, tags, strict=True)], ids)

    def known_part(self, tag: Tag) -> Tag:
        upos, xpos = tag
        return upos if upos in self._known_upos else UNSET, xpos if xpos in self._known_xpos else UNSET

    def revised(self, tokens: Tokens, tags: Numbered[Tag], refused: Mapping[int, Collection[str]]) -> dict[int, Tag]:
        """The best tags for some of the words, counted through all sentences, if each may not have certain UPOS."""
        words, ends = np.array(list(refused)), tokens.lengths.cumsum()
        masks = [~np.isin(self._upos, list(upos)) for upos in refused.values()]
        kinds = tags.ids.copy()
        kinds[words] = len(tags.types) + np.arange(len(words))
        sentences = np.unique(np.searchsorted(ends, words, "right"))
        chosen = self._chosen(tokens.select(sentences), np.array([*map(self._compatible, tags.types), *masks]), kinds)
        places = np.concatenate([np.arange(ends[at] - tokens.lengths[at], ends[at]) for at in sentences])
        found = zip(refused, chosen[np.searchsorted(places, words)], masks, strict=True)
        return {word: self._tags[tag] for word, tag, mask in found if mask.any()}

    def _chosen(self, tokens: Tokens, allowed: NDArray, kinds: NDArray) -> NDArray:
        """The number of each word's tag. ``kinds`` says which row of ``allowed`` each word must keep to."""

        def choose(step: LiveStates) -> tuple[NDArray, NDArray]:
            # The stack holds the root and each word so far, so its depth numbers the next word.
            following = tokens.starts[step.rows] + step.states[step.rows, SIZES, DEPTH]
            step.options[:, RIGHT] = kinds[following - RESERVED_ROWS]
            return self.scorer.choose(step, tokens, allowed)

        return word_values(follow(TAGGING, tokens.lengths, choose), LABEL)

    def _compatible(self, given: Tag) -> NDArray:
        allowed = np.ones(len(self._tags), bool)
        for value, column in zip(given, (self._upos, self._xpos), strict=True):
            narrowed = allowed & (column == value)
            if value != UNSET and narrowed.any():
                allowed = narrowed
        return allowed


def _filled(given: Tag, chosen: Tag) -> Tag:
    return chosen[0] if given[0] == UNSET else given[0], chosen[1] if given[1] == UNSET else given[1]
