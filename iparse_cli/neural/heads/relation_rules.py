"""Which relations a word can have, by its part of speech and by the guidelines of Universal Dependencies."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from iparse_cli.data.relations import HEAD_FIRST, NEEDS_UPOS, SUBJECTS
from iparse_cli.data.words import UNSET
from iparse_cli.neural.decoders.arrays import Indices
from iparse_cli.neural.heads.head import numbers_of

# A predicate has at most one dependent from each group. A subject marked :outer belongs to an enclosing clause.
_AT_MOST_ONE = (SUBJECTS, ("obj",))
_MAY_BE_ADVMOD = {*NEEDS_UPOS["advmod"], UNSET}
# A rule may be broken only where every relation breaks one.
_PENALTY = 1e4


class RelationRules:
    def __init__(self, relations: Sequence[str], relations_of_upos: Mapping[str, Sequence[str]]) -> None:
        self._upos = numbers_of(relations_of_upos)
        # The last row is for any other part of speech.
        self._unfit = np.array(
            [*(~np.isin(relations, fit) for fit in relations_of_upos.values()), [False] * len(relations)]
        )
        universal = [name.partition(":")[0] for name in relations]
        self._is_root = np.isin(universal, "root")
        # Other schemes share some of these names, and not the rules.
        self.is_ud = is_ud = bool(self._is_root.any()) and "nsubj" in universal and "obl" in universal
        self._is_advmod = np.isin(universal, "advmod") & is_ud
        self._joins_words = np.isin(universal, ("fixed", "goeswith"))
        self._is_head_first = np.isin(universal, HEAD_FIRST) & is_ud
        is_plain = np.array([not name.endswith(":outer") for name in relations])
        self._groups = [np.isin(universal, group) & is_plain for group in _AT_MOST_ONE if is_ud]

    def choose(
        self, scores: NDArray[np.float32], upos: Sequence[str], places: Indices, heads: Indices, *, is_prefix: bool
    ) -> list[int]:
        """The best relation that each word can have, for sentences laid end to end. Places count from 1 in each."""
        unfit = self._unfit[[self._upos.get(tag, -1) for tag in upos]] | (
            self._is_head_first & (heads > places)[:, None]
        )
        # In a prefix, a word that still waits for its head hangs from the root too.
        against_root = self._is_root & (heads > 0)[:, None] if is_prefix else self._is_root != (heads == 0)[:, None]
        scores = scores - _PENALTY * (unfit + 4 * against_root)
        head_rows = np.where(heads > 0, np.arange(len(heads)) - places + heads, -1)
        # A fixed expression may act as any part of speech.
        is_no_adverb = np.array([tag not in _MAY_BE_ADVMOD for tag in upos])
        is_no_adverb[head_rows[self._joins_words[scores.argmax(1)] & (head_rows >= 0)]] = False
        scores -= _PENALTY * (is_no_adverb[:, None] & self._is_advmod)
        # A word that loses its place in one group may turn to the other.
        while any([_settle(scores, group, head_rows) for group in self._groups]):  # noqa: C419
            pass
        return scores.argmax(1).tolist()


def _settle(scores: NDArray[np.floating], group: NDArray[np.bool_], head_rows: Indices) -> bool:
    """Of the words that want the group's relations under one head, bar all but the keenest. Say if any was barred."""
    rivals = np.flatnonzero(group[scores.argmax(1)] & (head_rows >= 0))
    if len(set(head_rows[rivals].tolist())) == len(rivals):
        return False
    keenness = scores[rivals].max(1) - scores[rivals][:, ~group].max(1)
    rivals = rivals[np.argsort(-keenness, kind="stable")]
    barred = np.delete(rivals, np.unique(head_rows[rivals], return_index=True)[1])
    scores[np.ix_(barred, group)] = -np.inf
    return True
