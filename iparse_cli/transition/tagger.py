"""The part-of-speech tagger: one pass from left to right, choosing UPOS and XPOS together."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from iparse_cli.transition.greedy import Step, follow
from iparse_cli.transition.linear import LinearScorer
from iparse_cli.transition.systems import DEPTH, LABEL, RIGHT, SIZES, TAGGING, word_values
from iparse_cli.transition.tokens import RESERVED_ROWS, Tag, Tokens
from iparse_cli.treebank.table import UNSET

UNTAGGED = (UNSET, UNSET)


class Tagger:
    def __init__(self, scorer: LinearScorer, tags: Sequence[Tag]) -> None:
        self.scorer = scorer
        self._tags = tags
        self._upos, self._xpos = np.array(tags).T

    def __call__(self, tokens: Tokens, given: Sequence[Tag] | None = None) -> list[Tag]:
        """A tag for each word. Whatever part of a word's tag is ``given`` is kept, and narrows the rest."""
        if given is not None and UNSET not in chain.from_iterable(given):
            return list(given)
        kinds = {tag: kind for kind, tag in enumerate(dict.fromkeys(given or [UNTAGGED]))}
        allowed = np.array([self._compatible(tag) for tag in kinds])
        kind_of_row = np.zeros(len(tokens.values), np.int32)
        if given is not None:
            kind_of_row[RESERVED_ROWS:] = [kinds[tag] for tag in given]

        def choose(step: Step) -> tuple[NDArray, NDArray]:
            # The stack holds the root and each word so far, so its depth numbers the next word.
            step.options[:, RIGHT] = kind_of_row[tokens.starts[step.rows] + step.states[step.rows, SIZES, DEPTH]]
            return self.scorer.choose(step, tokens, allowed)

        states = follow(TAGGING, tokens.lengths, choose)
        tags = list(map(self._tags.__getitem__, word_values(states, LABEL).tolist()))
        if given is None:
            return tags
        return [
            (upos if upos != UNSET else tag[0], xpos if xpos != UNSET else tag[1])
            for (upos, xpos), tag in zip(given, tags, strict=True)
        ]

    def _compatible(self, given: Tag) -> NDArray:
        allowed = np.ones(len(self._tags), bool)
        for value, column in zip(given, (self._upos, self._xpos), strict=True):
            narrowed = allowed & (column == value)
            if value != UNSET and narrowed.any():
                allowed = narrowed
        return allowed
