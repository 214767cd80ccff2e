"""Finding a clause's verb and its objects."""

from iparse_cli.conversion.nodes import Node
from iparse_cli.conversion.penn import SENTENCES, VERBS, words

ADVERBIAL_FUNCTIONS = words("TMP ADV LOC DIR MNR PRP EXT BNF VOC")


def verb_of(phrase: Node) -> Node | None:
    if phrase.category in ("VP", "SQ", "SINV", "S"):
        for child in phrase.children:
            if child.category in VERBS:
                return child
    return None


def lowest_verb_phrase(clause: Node) -> Node:
    while lower := clause.child("VP") or (clause.category in SENTENCES and clause.child("S", "SQ")):
        clause = lower
    return clause


def objects_of(phrase: Node) -> list[Node]:
    return [
        child
        for child in phrase.children
        if child.category == "NP" and "SBJ" not in child.functions and child.functions.isdisjoint(ADVERBIAL_FUNCTIONS)
    ]
