"""The part-of-speech tagger: one pass from left to right, choosing UPOS and XPOS together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from iparse_cli.data.words import UNSET
from iparse_cli.transition.greedy import Step, follow
from iparse_cli.transition.linear import LinearScorer
from iparse_cli.transition.numbering import Numbered
from iparse_cli.transition.systems import DEPTH, LABEL, RIGHT, SIZES, TAGGING, word_values
from iparse_cli.transition.tokens import RESERVED_ROWS, Tag, Tokens

UNTAGGED = (UNSET, UNSET)


class Tagger:
    def __init__(self, scorer: LinearScorer, tags: Sequence[Tag]) -> None:
        self.scorer = scorer
        self._tags = tags
        self._upos, self._xpos = np.array(tags).T

    def __call__(self, tokens: Tokens, given: Numbered[Tag]) -> Numbered[Tag]:
        """A tag for each word. Whatever part of a word's tag is ``given`` is kept, and narrows the rest."""
        if not any(UNSET in tag for tag in given.types):
            return given
        allowed = np.array([self._compatible(tag) for tag in given.types])

        def choose(step: Step) -> tuple[NDArray, NDArray]:
            # The stack holds the root and each word so far, so its depth numbers the next word.
            following = tokens.starts[step.rows] + step.states[step.rows, SIZES, DEPTH]
            step.options[:, RIGHT] = given.ids[following - RESERVED_ROWS]
            return self.scorer.choose(step, tokens, allowed)

        chosen = word_values(follow(TAGGING, tokens.lengths, choose), LABEL)
        pairs, ids = np.unique(given.ids.astype(np.int64) * len(self._tags) + chosen, return_inverse=True)
        kinds, tags = np.divmod(pairs, len(self._tags))
        return Numbered(
            [_filled(given.types[kind], self._tags[tag]) for kind, tag in zip(kinds, tags, strict=True)], ids
        )

    def _compatible(self, given: Tag) -> NDArray:
        allowed = np.ones(len(self._tags), bool)
        for value, column in zip(given, (self._upos, self._xpos), strict=True):
            narrowed = allowed & (column == value)
            if value != UNSET and narrowed.any():
                allowed = narrowed
        return allowed


def _filled(given: Tag, chosen: Tag) -> Tag:
    return chosen[0] if given[0] == UNSET else given[0], chosen[1] if given[1] == UNSET else given[1]
