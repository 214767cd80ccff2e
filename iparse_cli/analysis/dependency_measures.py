"""What a finished dependency tree says of each token. Punctuation costs nothing and adds no distance."""

from itertools import accumulate
from typing import NamedTuple

from iparse_cli.conversion.penn import UPOS_OF_TAG
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNSET, Arcs

_NOUNS = ("NOUN", "PROPN")
_VERBS = ("VERB", "AUX")
_NON_FINITE_TAGS = ("VB", "VBG", "VBN")
_AUXILIARY_RELATIONS = ("aux", "cop")


class Link(NamedTuple):
    """An arc between two tokens, which count from 0."""

    dependent: int
    head: int


def dependency_columns(sentence: Sentence, is_punctuation: list[bool]) -> dict[str, list]:
    if not (arcs := sentence.arcs):
        return {}
    links = [Link(at, head - 1) for at, head in enumerate(arcs.heads) if head and not is_punctuation[at]]
    return {
        "dep_relation": arcs.relations,
        "dep_length": _lengths(links, is_punctuation),
        "dep_integration": _integration_costs(links, _referents(sentence, arcs, is_punctuation)),
        "dep_storage": _storage_costs(links, len(arcs.heads)),
    }


def _lengths(links: list[Link], is_punctuation: list[bool]) -> list[int]:
    positions = list(accumulate([not is_mark for is_mark in is_punctuation]))
    lengths = [0] * len(positions)
    for dependent, head in links:
        lengths[dependent] = abs(positions[head] - positions[dependent])
    return lengths


def _integration_costs(links: list[Link], referents: list[int]) -> list[int]:
    """Gibson (2000): 1 for a new referent, and 1 for each that an arc from it to the left passes over."""
    so_far, costs = list(accumulate(referents)), referents.copy()
    for dependent, head in links:
        left, right = (dependent, head) if dependent < head else (head, dependent)
        if referents[right]:
            costs[right] += so_far[right - 1] - so_far[left]
    return costs


def _storage_costs(links: list[Link], length: int) -> list[int]:
    """After each token, the heads that are still to come, of it and of those before it."""
    changes = [0] * length
    first_dependents = {head: dependent for dependent, head in reversed(links) if dependent < head}
    for head, dependent in first_dependents.items():
        changes[dependent] += 1
        changes[head] -= 1
    return list(accumulate(changes))


def _referents(sentence: Sentence, arcs: Arcs, is_punctuation: list[bool]) -> list[int]:
    """1 for each noun and finite verb. In UD the predicate heads its clause, so it counts for its auxiliary."""
    _, upos, xpos, feats = sentence.columns.filled(len(arcs.heads))
    referents = [0] * len(arcs.heads)
    for at, pos in enumerate(upos):
        if pos == UNSET:
            pos = UPOS_OF_TAG.get(xpos[at], UNSET)
        if pos in _NOUNS:
            referents[at] = 1
        elif pos in _VERBS and _is_finite(xpos[at], feats[at]):
            is_auxiliary = arcs.heads[at] and arcs.relations[at].startswith(_AUXILIARY_RELATIONS)
            referents[arcs.heads[at] - 1 if is_auxiliary else at] = 1
    return [0 if is_mark else referent for referent, is_mark in zip(referents, is_punctuation, strict=True)]


def _is_finite(xpos: str, feats: str) -> bool:
    """A verb is finite unless it is marked otherwise."""
    return "VerbForm=Fin" in feats if "VerbForm=" in feats else xpos not in _NON_FINITE_TAGS
