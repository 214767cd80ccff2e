"""From a value for each token to a value for each of the user's words, with attached punctuation set apart."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

Table = dict[str, list]
"""Columns of equal length, by name."""

_STATES = ("prefix_tag", "prefix_entropy", "prefix_open", "tree_open", "tree_depth", "tree_yngve", "dep_storage")
_NOT_SUMMED: dict[str, Callable[[list], Any]] = {
    **dict.fromkeys(_STATES, itemgetter(-1)),
    **dict.fromkeys(("tree_pos", "dep_relation"), "+".join),
    **dict.fromkeys(("dep_length", "tree_clause_final"), max),
}
_ALWAYS_0_IN_PUNCTUATION = ("dep_integration",)


def word_values(tokens: Table, words: list[slice], is_punctuation: list[bool]) -> Table:
    """The columns of ``tokens`` for each word, and then a ``punct_`` column for each of those that are sums."""
    cores = [_without_outer_punctuation(word, is_punctuation) for word in words]
    starts = [core.start for core in cores]
    compound = [(at, core) for at, core in enumerate(cores) if core.stop - core.start > 1]
    punctuated = [(at, word, core) for at, (word, core) in enumerate(zip(words, cores, strict=True)) if word != core]
    own: Table = {}
    attached: Table = {
        "punct_before": [core.start - word.start for word, core in zip(words, cores, strict=True)],
        "punct_after": [word.stop - core.stop for word, core in zip(words, cores, strict=True)],
    }
    for name, column in tokens.items():
        combine = _NOT_SUMMED.get(name, sum)
        own[name] = values = [column[start] for start in starts]
        for at, core in compound:
            values[at] = combine(column[core])
        if combine is sum and name not in _ALWAYS_0_IN_PUNCTUATION:
            attached[f"punct_{name}"] = sums = [type(column[0])()] * len(words)
            for at, word, core in punctuated:
                sums[at] = sum(column[word.start : core.start] + column[core.stop : word.stop])
    return own | attached


def _without_outer_punctuation(word: slice, is_punctuation: list[bool]) -> slice:
    """A word that is nothing but punctuation keeps it."""
    if word.stop - word.start == 1:
        return word
    inner = [at for at in range(word.start, word.stop) if not is_punctuation[at]]
    return slice(inner[0], inner[-1] + 1) if inner else word
