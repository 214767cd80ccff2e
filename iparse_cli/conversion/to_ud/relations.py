"""The relation of each other child to a phrase's head."""

from iparse_cli.conversion.nodes import Node
from iparse_cli.conversion.penn import (
    ADJECTIVES,
    ADVERBS,
    CLAUSES,
    NOUN_PHRASES,
    NOUNS,
    PREPOSITIONS,
    PUNCTUATION,
    SENTENCES,
    VERBS,
    words,
)
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.clauses import clause_in_nominal, clause_in_predicate
from iparse_cli.conversion.to_ud.coordination import COORDINATION
from iparse_cli.conversion.to_ud.ellipsis import GAPPED
from iparse_cli.conversion.to_ud.heads import is_bare_preposition, is_possessor
from iparse_cli.conversion.to_ud.verbs import ADVERBIAL_FUNCTIONS, objects_of

_ANYWHERE = {
    **dict.fromkeys(PUNCTUATION, "punct"),
    **dict.fromkeys(("INTJ", "UH", "LST", "LS"), "discourse"),
    **dict.fromkeys(("CC", "CONJP"), "cc"),
    **dict.fromkeys(("PRP$", "WP$"), "nmod:poss"),
    **dict.fromkeys(("REF", "CIT", "META"), "parataxis"),
    **dict.fromkeys(("CODE", "SU", "XX", "X", "XXX"), "dep"),
    "EDITED": "reparandum",
    "PRT": "compound:prt",
    "POS": "case",
    "PDT": "det:predet",
    "EX": "expl",
}
_ADVERBIALS = ADVERBS | {"ADVP", "WHADVP"}
_ADJECTIVALS = ADJECTIVES | words("ADJP WHADJP AFX")
_NOMINALS = NOUN_PHRASES | NOUNS | words("PRP WP CD QP FW ADD $ EQUA")


def relation_of(child: Node, phrase: Node, head: Node) -> str:
    if phrase.category == "CONJP" and child.category not in PUNCTUATION:
        return _in_conjunction(child)
    if known := child.relation or _ANYWHERE.get(child.category):
        return known
    if "VOC" in child.functions:
        return "vocative"
    if GAPPED in child.functions and child.head > head.head:
        return "conj"
    if phrase.category == "INTJ":
        return "discourse"
    if child.category == "PRN":
        return _parenthetical(child, phrase, head)
    if phrase.category in NOUN_PHRASES:
        return _in_nominal(child, phrase, head)
    if phrase.category == "QP":
        return _in_quantity(child, head)
    if phrase.category in ("PP", "WHPP"):
        return _in_prepositional(child, phrase, head)
    if phrase.category in ("ADJP", "ADVP", "WHADJP", "WHADVP", "PRT"):
        return _in_modifier(child, phrase, head)
    return _in_clause(child, phrase, head)


def core_of(node: Node) -> Node:
    """The phrase that an outer preposition or bracket only wraps."""
    while node.category in ("PP", "WHPP", "PRN") and node.head_child:
        node = node.head_child
    return node


def _parenthetical(child: Node, phrase: Node, head: Node) -> str:
    inner = child.head_child or child
    if child.edge(0).word == "[" and inner.edge(0).category == "CD":
        return "dep"  # A numbered citation.
    if inner.category in ("INTJ", "UH"):
        return "discourse"
    if inner.category in ("PP", "SBAR", "ADVP") or (
        phrase.category in NOUN_PHRASES and inner.category in ("VP", "ADJP")
    ):
        return relation_of(inner, phrase, head)
    return "appos" if phrase.category in NOUN_PHRASES and inner.category in _NOMINALS else "parataxis"


def _in_nominal(child: Node, phrase: Node, head: Node) -> str:
    category, precedes = child.category, child.head < head.head
    if is_possessor(child):
        return "nmod:poss"
    if category in ("DT", "WDT", "WP"):
        return "det"
    if category in ("CD", "QP", "#"):
        if head.category == "CD":
            return "compound" if precedes else "nmod:unmarked"
        return "nummod" if precedes or head.category == "$" else "flat"
    if category in _ADJECTIVALS or category in VERBS or (category in ("VP", "UCP") and precedes):
        return "amod"
    if category in _ADVERBIALS:
        return "advmod"
    if category in PREPOSITIONS:
        return "case" if category != "RP" else "compound"
    if category == "SYM" and not precedes:
        return "dep" if child is phrase.children[-1] else "case"
    if category == "RRC" and child.head_child and child.head_child.category != "VP":
        return {"NP": "nmod:unmarked", "PP": "nmod", "ADVP": "advmod"}.get(child.head_child.category, "acl")
    if precedes:
        return "nmod" if category == "PP" and phrase.children[-1].children else "compound"
    if category in ("PP", "WHPP"):
        return "acl" if core_of(child).category in CLAUSES else "nmod"
    if category in CLAUSES or category == "VP":
        return clause_in_nominal(child, head)
    if child.word.endswith(("self", "selves")) or child.edge(0).word.endswith(("self", "selves")):
        return "nmod:unmarked"
    if not child.functions.isdisjoint(ADVERBIAL_FUNCTIONS):
        return "nmod:unmarked"
    if not child.children:
        return "flat"
    between = child.sibling(-1)
    if between.category == "SYM" or between.word in ("–", "-"):
        return "nmod"
    if child.edge(0).category == "CD" and len(child.children) == 1:
        return "nmod:unmarked"
    if between.word == "," and head.edge(-1).category == child.edge(0).category == "NNP" and len(phrase.content()) == 2:
        return "nmod:unmarked"  # Paris, France
    listed = [sibling for sibling in phrase.children if sibling.category == "NP"]
    return "conj" if len(listed) > 2 and between.word in (",", ";") else "appos"


def _in_conjunction(child: Node) -> str:
    """The other words of "and / or", "but also" and "along with"."""
    if child.word == "/":
        return "punct"
    if child.word in ("and", "or"):
        return "conj"
    return "fixed" if child.word in lexicon.ENDS_OF_CONJUNCTIONS else "advmod"


def _in_quantity(child: Node, head: Node) -> str:
    if child.category == "CD":
        if head.category == "$":
            return "nummod"
        return "compound" if child.head < head.head else "nmod"
    if child.category == "DT":
        return "det"
    if child.head > head.head and (child.category in PREPOSITIONS or child.category == "SYM"):
        return "case"
    return "compound" if child.category in NOUNS else "advmod"


def _in_prepositional(child: Node, phrase: Node, head: Node) -> str:
    is_joined = COORDINATION in child.functions and is_bare_preposition(child)
    if (
        is_joined
        or (not child.children and child.category not in ADVERBS)
        or child.word in ("ago", "rather", "instead")
    ):
        return "mark" if core_of(head).category in CLAUSES else "case"
    if child.category in _ADVERBIALS:
        return "advmod"
    if child.category == "PP":
        return "conj" if head.category == "PP" and child.edge(0).word == head.edge(0).word else "nmod"
    return "nmod:unmarked" if child.head < head.head else _in_nominal(child, phrase, head)


def _in_modifier(child: Node, phrase: Node, head: Node) -> str:
    category, precedes = child.category, child.head < head.head
    if category in ("DT", "WDT"):
        return "det" if head.category in NOUNS or head.word in ("little", "few") else "advmod"
    if category in ("CD", "QP") and (head.category in NOUNS or head.category == "$"):
        return "nummod"
    if category in PREPOSITIONS:
        if not precedes:
            return "obl"
        return "advmod" if child.word in ("as", "about") else "case"
    if category in NOUNS and precedes:
        return "compound"
    if category in _NOMINALS:
        return "obl:unmarked"
    if category in _ADJECTIVALS:
        if child.children and not precedes:
            return "conj"
        return "amod" if head.category in NOUNS else "advmod"
    return _in_clause(child, phrase, head) if child.children else "advmod"


def _in_clause(child: Node, phrase: Node, head: Node) -> str:
    category = child.category
    if "SBJ" in child.functions:
        return "csubj" if category in CLAUSES else "nsubj"
    if category in VERBS:
        if head.category == "VP" or child.category == "MD":
            return "aux"
        if child.word in lexicon.BE:
            return "cop"
        return "aux" if child.word in lexicon.AUXILIARIES else "compound"
    if category in ("TO", "IN") or (phrase.category == "SBAR" and not child.children and category not in ADVERBS):
        return "mark"
    if category == "RP":
        return "compound:prt"
    if category in _ADVERBIALS:
        return "advmod"
    if category in ("PP", "WHPP"):
        core = core_of(child)
        if core.category in CLAUSES or core.category == "ADJP":
            return "advcl"
        return "obl"
    if category in CLAUSES or category in ("VP", "FRAG"):
        return clause_in_predicate(child, phrase, head)
    if category in _ADJECTIVALS or category == "UCP":
        is_complement = phrase.category == "VP" and "ADV" not in child.functions and head.category in VERBS
        return "xcomp" if is_complement else "advcl"
    if category in _NOMINALS:
        return _nominal_in_clause(child, phrase, head)
    if category == "DT":
        return "advmod"
    return "discourse" if category == "SYM" and phrase.category in SENTENCES else "dep"


def _nominal_in_clause(child: Node, phrase: Node, head: Node) -> str:
    if not child.functions.isdisjoint(ADVERBIAL_FUNCTIONS):
        return "obl:unmarked"
    if phrase.category in SENTENCES and head.children:
        return "dislocated" if child.edge(-1).category not in ("NNP", "NNPS") else "vocative"
    if phrase.category not in ("VP", "SQ", "SINV"):
        return "parataxis"
    if head.category not in VERBS:
        return "obl:unmarked"
    if "PRD" in child.functions or head.word in lexicon.LINKING_VERBS:
        return "xcomp"
    objects = objects_of(phrase)
    if len(objects) > 1 and child in objects[:2]:
        if head.word in lexicon.NAMING_VERBS:
            return "obj" if child is objects[0] else "xcomp"
        return "iobj" if child is objects[0] else "obj"
    if head.word in lexicon.NAMING_VERBS and head.category == "VBN" and head.word != "made":
        return "xcomp"
    return "iobj" if head.word in lexicon.ADDRESSING_VERBS and phrase.child("S", "SBAR") else "obj"
