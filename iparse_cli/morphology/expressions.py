"""What UD asks of words that belong together.

A fixed expression's first word says in ``ExtPos`` what the whole acts as. The first piece of a word
that was typed apart has ``Typo=Yes``, and the other pieces have no lemma or features. These follow
from the tree alone, so they are taken out before learning, and put back after tagging.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNSET, Arcs

_ACTS_AS = "ExtPos="
TYPO = "Typo=Yes"


def learn_external_tags(sentences: Iterable[Sentence]) -> dict[str, str]:
    """For each relation, the ``ExtPos`` feature that fixed expressions most often have in it."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        if sentence.arcs and (feats := sentence.columns.feats):
            for first in _heads_of("fixed", sentence.arcs):
                if found := [part for part in feats[first].split("|") if part.startswith(_ACTS_AS)]:
                    counts[sentence.arcs.relations[first]].update(found)
    return {relation: tags.most_common(1)[0][0] for relation, tags in counts.items()}


def without_expression_marks(sentence: Sentence) -> Sentence:
    arcs = sentence.arcs
    if not arcs or not {"fixed", "goeswith"}.intersection(arcs.relations):
        return sentence
    lemmas, _, _, feats = map(list, sentence.columns.filled(len(sentence.words)))
    for first in _heads_of("fixed", arcs):
        feats[first] = _bundle(part for part in feats[first].split("|") if not part.startswith(_ACTS_AS))
    for first in _heads_of("goeswith", arcs):
        feats[first] = _bundle(part for part in feats[first].split("|") if part != TYPO)
        lemmas[first] = UNSET  # It is the whole word's, and not this piece's.
    return replace(sentence, columns=sentence.columns._replace(lemmas=lemmas, feats=feats))


def mark_features(feats: list[str], arcs: Arcs, external_tags: Mapping[str, str]) -> None:
    for first in _heads_of("fixed", arcs):
        if (tag := external_tags.get(arcs.relations[first])) and _ACTS_AS not in feats[first]:
            feats[first] = _bundle([*feats[first].split("|"), tag])
    for first in _heads_of("goeswith", arcs):
        feats[first] = _bundle({*feats[first].split("|"), TYPO})
    blank_later_pieces(feats, arcs)


def blank_later_pieces(column: list[str], arcs: Arcs) -> None:
    if "goeswith" in arcs.relations:
        for at, relation in enumerate(arcs.relations):
            if relation == "goeswith":
                column[at] = UNSET


def _heads_of(relation: str, arcs: Arcs) -> list[int]:
    """Counting from 0."""
    if relation not in arcs.relations:
        return []
    return sorted({head - 1 for head, own in zip(*arcs, strict=True) if own == relation and head > 0})


def _bundle(parts: Iterable[str]) -> str:
    return "|".join(sorted((part for part in parts if part != UNSET), key=str.lower)) or UNSET
