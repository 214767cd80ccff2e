"""Putting displaced phrases back where they are understood, and then removing the traces."""

import re

from iparse_cli.conversion.nodes import Node
from iparse_cli.data.tree import TRACE_POS

_MOVEMENT = re.compile(r"\*(t|ich|rnr|exp)\*(?:-(\d+))?")


def resolve_traces(root: Node) -> None:
    phrases = root.phrases()
    gaps = [phrase for phrase in phrases if phrase.children[0].category == TRACE_POS and len(phrase.children) == 1]
    gap_set = set(gaps)
    antecedents = {phrase.index: phrase for phrase in phrases if phrase.index and phrase not in gap_set}
    for gap in gaps:
        movement = _MOVEMENT.fullmatch(gap.children[0].word)
        antecedent = antecedents.pop(movement[2] or gap.index, None) if movement else None
        if movement is None or antecedent is None or _dominates(antecedent, gap):
            continue
        if movement[1] == "exp":
            _mark_extraposition(gap, antecedent)
        else:
            move(antecedent, gap)
    for phrase in reversed(root.phrases()):
        phrase.children = [child for child in phrase.children if not _is_empty(child)]
        _note_understood(phrase)


def move(phrase: Node, gap: Node) -> None:
    """Fill ``gap`` with ``phrase``. The gap keeps its function tags."""
    origin = phrase.parent
    if origin is None:
        return
    origin.children.remove(phrase)
    if phrase.category.startswith("WH"):
        origin.mark("WH")
        origin.word = phrase.edge(0).word if not phrase.child("IN", "TO") else phrase.edge(-1).word
        origin.fronted = gap
    gap.category = phrase.category.removeprefix("WH")
    gap.mark("MOVED")
    gap.adopt(phrase.children)


def _mark_extraposition(gap: Node, clause: Node) -> None:
    """The clause takes the role of "it": a subject in "it is odd that...", an object in "I hate it when..."."""
    pronoun = gap.parent
    if pronoun is None or pronoun.category != "NP":
        clause.relation = "csubj"
    else:
        pronoun.relation = "expl"
        clause.relation = "csubj" if "SBJ" in pronoun.functions else "ccomp"


def _note_understood(phrase: Node) -> None:
    """An empty wh-phrase still shows that its clause is a relative one."""
    if not phrase.children and phrase.category.startswith("WH") and phrase.parent:
        phrase.parent.mark("WH")


def _is_empty(node: Node) -> bool:
    return node.category == TRACE_POS or (not node.children and node.head < 0)


def _dominates(ancestor: Node, node: Node | None) -> bool:
    while node is not None and node is not ancestor:
        node = node.parent
    return node is ancestor
