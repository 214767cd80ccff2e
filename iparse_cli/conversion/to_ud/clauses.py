"""The relations of clauses: complement, adjunct, relative or merely side by side."""

from iparse_cli.conversion.nodes import Node
from iparse_cli.conversion.penn import FINITE_VERBS, SENTENCES, VERBS, words
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.heads import is_broken_off
from iparse_cli.conversion.to_ud.verbs import ADVERBIAL_FUNCTIONS, objects_of

_NOUNS_WITH_COMPLEMENTS = words("fact idea sense belief notion evidence hope possibility claim feeling view argument")
_VERBS_OF_MEANS = words("used use created work worked working done built developed taken")
_ASKING_VERBS = words(
    "know knows knew see ask asked asks wonder wondering wondered understand tell check determine decide explain show "
    "shows remember learn find figure sure imagine consider describe matter"
)


def clause_in_nominal(clause: Node, head: Node) -> str:
    if clause.category == "SBAR":
        marker = _marker(clause)
        if "WH" in clause.functions:
            return "acl:relcl"
        is_finite = _first_verb(clause).category in FINITE_VERBS
        return "acl:relcl" if not marker and is_finite and head.edge(-1).word not in _NOUNS_WITH_COMPLEMENTS else "acl"
    if clause.category in SENTENCES and _is_independent(clause):
        return "appos" if clause.sibling(-1).word in (":", ",", '"') else "parataxis"
    return "acl"


def clause_in_predicate(clause: Node, phrase: Node, head: Node) -> str:
    is_moved = "MOVED" in clause.functions
    follows_verb = phrase.category in ("VP", "ADJP") and not head.children and (is_moved or clause.head > head.head)
    if clause.category == "VP":
        if head.category == "VP":
            return "conj"
        return "xcomp" if follows_verb else "advcl"
    if clause.category == "SBAR":
        return _subordinate(clause, phrase, head, follows_verb)
    if not clause.functions.isdisjoint(ADVERBIAL_FUNCTIONS):
        return "advcl"
    if clause.head < head.head and is_broken_off(clause):
        return "reparandum"
    if _is_independent(clause) or (is_moved and clause.head < head.head):
        reports = follows_verb or (
            phrase.category in ("S", "SINV") and head.category == "VP" and clause.head < head.head
        )
        return "ccomp" if reports and (follows_verb or _lacks_complement(head)) else "parataxis"
    if not follows_verb:
        return "advcl" if _first_verb(clause).category != "VB" else "parataxis"
    before = clause.sibling(-1)
    if before.category in (",", "PP") or (objects_of(phrase) and head.word not in lexicon.CONTROL_VERBS):
        return "advcl" if _first_verb(clause).category in ("TO", "VBG", "VBN") else "xcomp"
    if head.word in _VERBS_OF_MEANS and _first_verb(clause).category == "TO" and head.category != "VBD":
        return "advcl"
    if phrase.category == "ADJP" and any(child.word in ("too", "enough") for child in phrase.children):
        return "advcl"
    return "xcomp"


def is_asked(clause: Node) -> bool:
    """Whether a wh-clause follows a verb that takes questions."""
    return clause.parent is not None and any(child.word in _ASKING_VERBS for child in clause.parent.children)


def _subordinate(clause: Node, phrase: Node, head: Node, follows_verb: bool) -> str:
    marker = _marker(clause)
    after_comma = clause.sibling(-1).category == ","
    if "WH" in clause.functions and clause.word == "which" and after_comma:
        return "advcl:relcl"
    if not follows_verb or not clause.functions.isdisjoint(ADVERBIAL_FUNCTIONS):
        return "advcl"
    if marker in ("if", "when", "where") or clause.word in ("when", "where", "whenever", "wherever"):
        return "ccomp" if head.word in _ASKING_VERBS and not objects_of(phrase) else "advcl"
    if phrase.category == "ADJP" and phrase.edge(0).word in ("so", "such"):
        return "advcl"
    return "ccomp" if not marker or marker in lexicon.SUBORDINATORS_OF_COMPLEMENTS else "advcl"


def _marker(clause: Node) -> str:
    while clause.head_child and clause.head_child.category == "SBAR":
        clause = clause.head_child
    return next((child.word for child in clause.content() if not child.children and child.category != "CC"), "")


def _first_verb(clause: Node) -> Node:
    """The highest verb or "to" of a clause, or else its head word."""
    while clause.head_child:
        if verb := clause.child(*VERBS, "TO"):
            return verb
        clause = clause.head_child
    return clause


def _is_independent(clause: Node) -> bool:
    return clause.category != "S" or _first_verb(clause).category in FINITE_VERBS or "IMP" in clause.functions


def _lacks_complement(verb_phrase: Node) -> bool:
    while verb_phrase.head_child and verb_phrase.head_child.category == "VP":
        verb_phrase = verb_phrase.head_child
    verb = verb_phrase.head_child
    return (
        bool(verb and verb.category in VERBS)
        and not verb_phrase.child("S", "SBAR")
        and (not objects_of(verb_phrase) or bool(verb and verb.word in lexicon.ADDRESSING_VERBS))
    )
