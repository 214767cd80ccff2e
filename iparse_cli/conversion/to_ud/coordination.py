"""Gathering conjuncts into a node of their own, which then acts as the first of them would."""

from iparse_cli.conversion.nodes import Node
from iparse_cli.conversion.penn import (
    ADJECTIVES,
    ADVERBS,
    NAMES,
    NOUN_PHRASES,
    NOUNS,
    PUNCTUATION,
    SENTENCES,
    VERBS,
    words,
)
from iparse_cli.conversion.to_ud import lexicon

COORDINATION = "COORDINATION"

_KINDS = {
    category: kind
    for kind, categories in {
        "nominal": NOUN_PHRASES | NOUNS | {"PRP", "FW"},
        "adjectival": ADJECTIVES | {"ADJP"},
        "adverbial": ADVERBS | {"ADVP", "WHADVP"},
        "verb": VERBS,
        "sentence": SENTENCES | {"FRAG"},
        "number": {"CD", "QP"},
    }.items()
    for category in categories
}
_ASIDES = words("INTJ UH PRN EDITED LST")
_MODIFIERS = _ASIDES | ADVERBS | words("ADVP PP")


def gather_conjuncts(phrase: Node) -> None:
    children = phrase.children
    at = 1
    while at < len(children) - 1:
        if _is_coordinator(children[at]) and (conjuncts := _conjuncts(phrase, at)):
            at = _gather(phrase, conjuncts)
            children = phrase.children
        at += 1


def _is_coordinator(node: Node) -> bool:
    if node.category in ("CC", "CONJP"):
        return node.edge(0).word not in lexicon.PRECONJUNCTIONS and node.edge(-1).word not in ("only", "just")
    return node.word == "/"


def _kind(node: Node) -> str:
    return _KINDS.get(node.category, node.category)


def _is_separator(node: Node) -> bool:
    return node.word in (",", ";") or _is_coordinator(node)


def _conjuncts(phrase: Node, at: int) -> list[Node]:
    """The children that the coordinator at ``at`` joins, in order."""
    children = phrase.children
    before = [c for c in children[:at] if c.category not in PUNCTUATION and not _is_coordinator(c)]
    after = [c for c in children[at + 1 :] if c.category not in PUNCTUATION and not _is_coordinator(c)]
    if not before or not after:
        return []
    if phrase.category in NOUN_PHRASES and _wrap_flat_conjuncts(phrase, before[-1], after):
        return _conjuncts(phrase, phrase.children.index(children[at]))
    if phrase.category == "SBAR" and before[-1].category == "IN" and after[0].category in SENTENCES | {"WRB"}:
        # In "if and when it stops", the wh-word may by now have been moved into its clause.
        return [] if after[0].children else [before[-1], after[0]]
    own_kind = _kind(phrase)
    pairs = ((left, right) for left in before[::-1][:3] for right in after[:4] if _kind(left) == _kind(right))
    alike = [pair for pair in pairs if _kind(pair[0]) == own_kind or pair == (before[-1], after[0])]
    if alike:
        left, right = max(alike, key=lambda pair: _kind(pair[0]) == own_kind and bool(pair[0].children))
    elif own_kind == "sentence" and phrase.category != "FRAG" and not any(_kind(c) == own_kind for c in before):
        return []  # "Well, but she left": the conjunction only opens the clause.
    else:
        left = next((c for c in before[::-1] if c.category not in _ASIDES), before[-1])
        right = next((c for c in after if c.category not in _MODIFIERS), after[0])
    conjuncts = [left, right]
    for step, side in ((-1, 0), (1, -1)):
        separated = False
        start = children.index(conjuncts[side]) + step
        for child in children[start::step] if start >= 0 else []:
            if _is_separator(child):
                separated = True
            elif separated and (_kind(child) == _kind(left) or phrase.category == "UCP"):
                conjuncts.insert(0 if step < 0 else len(conjuncts), child)
                separated = False
            elif child.category not in PUNCTUATION and child.category not in _MODIFIERS:
                break
    return conjuncts


def _wrap_flat_conjuncts(phrase: Node, left: Node, after: list[Node]) -> bool:
    """In a flat noun phrase such as "red wine and dark chocolate", make a phrase of each conjunct."""
    if left.category not in NOUNS or after[0].category in NOUN_PHRASES:
        return False
    runs: list[list[Node]] = [[]]
    for child in phrase.children:
        is_part = not _is_separator(child) and child.category not in ("POS", "PP", "SBAR", "PRN", "S", "VP")
        if is_part and child.word not in lexicon.PRECONJUNCTIONS:
            runs[-1].append(child)
        else:
            runs += [[child], []]
    right = next((run for run in runs if after[0] in run), [])
    shares_noun = left.category == "NN" and len(right) > 1 and right[0].category == "NN" and right[1].category in NOUNS
    if shares_noun or (left.category in NAMES and right[0].category in NAMES and right[-1].category not in NAMES):
        return False
    phrase.adopt(
        [Node("NML").adopt(run) if len(run) > 1 or run[0].category in NOUNS else run[0] for run in runs if run]
    )
    return True


def _gather(phrase: Node, conjuncts: list[Node]) -> int:
    """Replace the conjuncts, and what lies between them, with one node; and return its place."""
    children, first = phrase.children, conjuncts[0]
    start, end = children.index(first), children.index(conjuncts[-1]) + 1
    opener = first.sibling(-1)
    if opener.category == "CONJP" or (opener.word in lexicon.PRECONJUNCTIONS and not opener.children):
        opener.relation = "cc:preconj"
        start -= 1
    is_whole = all(child.category in PUNCTUATION for child in (*children[:start], *children[end:]))
    group = Node(first.category, first.functions | {COORDINATION}).adopt(children[start:end])
    group.word, group.relation = first.word if not first.children else "", first.relation
    for conjunct in conjuncts:
        conjunct.relation = "conj"
    if is_whole and phrase.category == "UCP":
        phrase_of_leaf = "ADJP" if first.category in ADJECTIVES | VERBS else "NML"
        phrase.category = first.category if first.children else phrase_of_leaf
    phrase.adopt([*children[:start], group, *children[end:]])
    return start


def conjunct_of(group: Node, child: Node) -> Node:
    """The conjunct that another child of a coordination belongs to: the next, if a separator precedes it."""
    at = group.children.index(child)
    if child.relation != "cc:preconj":
        for sibling in group.children[at::-1]:
            if sibling.relation == "conj":
                return sibling
            if _is_coordinator(sibling):
                break
    return next(sibling for sibling in group.children[at:] if sibling.relation == "conj")
