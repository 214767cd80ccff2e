"""Gapping: a later conjunct that leaves out its verb, as in "the cook ordered tea and *the driver coffee*".

UD promotes the most central of the phrases that remain, and attaches the others to it as ``orphan``.
"""

from iparse_cli.conversion.nodes import Node
from iparse_cli.conversion.penn import NOUN_PHRASES, VERBS, words
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.verbs import ADVERBIAL_FUNCTIONS, lowest_verb_phrase, verb_of

GAPPED = "GAPPED"
"""Marks a conjunct whose head is the one remnant that is not an orphan."""
PROMOTED = "PROMOTED"

_CONJUNCTS = words("S SQ SINV VP")
_REMNANTS = NOUN_PHRASES | words("PP ADJP ADVP S SBAR")
_SIGNS_OF_A_VERB = VERBS | words("VP TO")


def mark_gapping(phrase: Node) -> None:
    full = None
    for child in phrase.children:
        if child.category not in _CONJUNCTS or not child.functions.isdisjoint(ADVERBIAL_FUNCTIONS):
            continue
        if full and child.category == "S":
            _dissolve_gapped_predicate(child)
        if child.child(*_SIGNS_OF_A_VERB):
            full = child
        elif full and full.category == child.category == phrase.category:
            _promote_remnant(child, full)


def _dissolve_gapped_predicate(clause: Node) -> None:
    """The revised Penn style keeps a VP around the remnants: "and (S Bob (VP bronze))"."""
    predicate = clause.child("VP")
    if predicate and predicate.children and all(child.category in _REMNANTS for child in predicate.children):
        at = clause.children.index(predicate)
        clause.adopt([*clause.children[:at], *predicate.children, *clause.children[at + 1 :]])


def _promote_remnant(conjunct: Node, full: Node) -> None:
    remnants = [child for child in conjunct.children if child.category in _REMNANTS]
    while len(remnants) > 1 and remnants[0].category == "ADVP":
        del remnants[0]  # "and *then* the driver coffee"
    if not remnants or conjunct.with_function("PRD"):
        return
    if conjunct.category != "VP" and (len(remnants) == 1 or remnants[0].category not in NOUN_PHRASES | {"PP"}):
        return
    verb = verb_of(lowest_verb_phrase(full))
    if verb and verb.word in lexicon.BE:
        return  # Only the copula is missing, so the predicate is the head as usual.
    promoted = min(remnants, key=_obliqueness)
    for remnant in remnants:
        if remnant is not promoted:
            remnant.relation = "orphan"
    promoted.mark(PROMOTED)
    conjunct.mark(GAPPED)


def _obliqueness(remnant: Node) -> int:
    if remnant.category in NOUN_PHRASES and remnant.functions.isdisjoint(ADVERBIAL_FUNCTIONS):
        return 0
    return 2 if remnant.category in ("S", "SBAR", "ADJP") else 1
