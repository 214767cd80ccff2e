"""Which child holds each phrase's content word."""

from collections.abc import Callable

from iparse_cli.conversion.nodes import Node
from iparse_cli.conversion.penn import ADJECTIVES, ADVERBS, NOUN_PHRASES, NOUNS, PREPOSITIONS, SENTENCES, VERBS, words
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.coordination import COORDINATION
from iparse_cli.conversion.to_ud.ellipsis import GAPPED, PROMOTED

_ASIDES = words("INTJ UH PRN EDITED LST LS CC CONJP SYM REF CODE SU XX X")
_NOMINAL_LEAVES = NOUNS | words("PRP EX FW ADD WP NML NX")
_FILLERS = (("i", "mean"), ("you", "know"))
_POSTMODIFIERS = words("PP SBAR VP S PRN RRC WHPP")


def head_child(phrase: Node) -> Node:
    content = phrase.content() or phrase.children
    if len(content) == 1:
        return content[0]
    if phrase.category == "CONJP":
        return phrase.child("CC") or content[0]
    if COORDINATION in phrase.functions:
        return next(child for child in phrase.children if child.relation == "conj")
    if GAPPED in phrase.functions and (promoted := phrase.with_function(PROMOTED)):
        return promoted
    proper = [child for child in content if child.category not in _ASIDES] or content
    return _FINDERS.get(phrase.category, _fragment_head)(proper) or proper[0]


def is_possessor(node: Node) -> bool:
    return bool(node.children) and node.edge(-1).category == "POS"


def is_bare_preposition(node: Node) -> bool:
    """A preposition with no object of its own, or several joined: "*in or near* the town"."""
    if node.category != "PP":
        return node.category in PREPOSITIONS
    return node.edge(0).category in PREPOSITIONS and node.edge(-1).category in PREPOSITIONS and _has_no_object(node)


def _has_no_object(phrase: Node) -> bool:
    return all(inner.category in ("PP", "IN", "TO", "CONJP") for inner in phrase.phrases())


def is_filler(clause: Node) -> bool:
    """ "I mean" and "you know", which head nothing."""
    return (clause.edge(0).word, clause.edge(-1).word) in _FILLERS and len(clause.phrases()) < 4


def is_broken_off(clause: Node) -> bool:
    """A false start in speech: marked as unfinished, or a few words and a dash."""
    is_before_dash = clause.sibling(1).word in ("—", "–", "--")
    return "UNF" in clause.functions or (is_before_dash and len(clause.phrases()) < 5)


def _first(children: list[Node], *choices: frozenset[str] | set[str]) -> Node | None:
    for categories in choices:
        for child in children:
            if child.category in categories:
                return child
    return None


def _clause_head(children: list[Node]) -> Node | None:
    verb = _first(children, VERBS)
    verb_phrase = _first(children, {"VP"})
    if verb_phrase and (verb is None or verb.category == "MD" or verb.word in lexicon.AUXILIARIES):
        return verb_phrase
    predicate = next((child for child in children if "PRD" in child.functions), None)
    holder = children[0].parent
    is_existential = holder is not None and "EXISTENTIAL" in holder.functions
    if predicate and (verb is None or (verb.word in lexicon.BE and not is_existential)):
        return predicate
    if verb:
        return verb
    clauses = [c for c in children if c.category in SENTENCES and c.functions.isdisjoint({"ADV", "PRP", "SBJ", "TPC"})]
    if clauses:
        return next((clause for clause in clauses if not is_filler(clause) and not is_broken_off(clause)), clauses[-1])
    if holder and holder.category == "VP":
        return next(
            (child for child in children if not child.children and child.category not in ADVERBS | {"TO"}), None
        )
    return _fragment_head([child for child in children if "SBJ" not in child.functions] or children)


def _subordinate_head(children: list[Node]) -> Node | None:
    return _first(children, SENTENCES, {"SBAR", "FRAG", "VP"}) or children[-1]


def _prepositional_head(children: list[Node]) -> Node | None:
    preposition = _first(children, PREPOSITIONS | VERBS)
    if preposition is None and COORDINATION in children[0].functions and is_bare_preposition(children[0]):
        preposition = children[0]
    if preposition is None:
        return _first(children, {"PP"}, NOUN_PHRASES) or children[-1]
    after = children[children.index(preposition) + 1 :]
    phrases = [child for child in after if child.children and child.category != "ADVP"]
    return phrases[0] if phrases else after[-1] if after else _first(children, NOUN_PHRASES) or preposition


def _nominal_head(children: list[Node]) -> Node | None:
    for at, child in enumerate(children):
        if at and child.category in _POSTMODIFIERS and not _first(children[at:], NOUNS):
            children = children[:at]
            break
    if currency := _first(children, {"$"}):
        return currency if children[-1].category not in NOUNS else children[-1]
    nominal = next((c for c in children if c.category in ("NP", "WHNP") and not is_possessor(c)), None)
    last_noun = _first(children[::-1], _NOMINAL_LEAVES)
    if nominal and (
        last_noun is None or last_noun.category == "FW" or (nominal is children[0] and children[-1].children)
    ):
        return nominal
    if last_noun and children[-1].category == "VBG" and children[-2].category != "PRP":
        return children[-1]
    if last_noun is None and children[-1].category in ADVERBS and children[0].category == "DT" and len(children) == 2:
        return children[0] if children[-1].word in ("else", "too") else children[-1]
    choices = ({"CD", "QP"}, ADJECTIVES | {"ADJP", "VBG", "VBN", "WHADJP"}, {"DT", "WDT"})
    return (
        last_noun or _first(children[::-1], *choices) or next((c for c in children[::-1] if c.category != "POS"), None)
    )


def _adjectival_head(children: list[Node]) -> Node | None:
    return (
        _first(children[::-1], ADJECTIVES | {"VBN", "VBG"})
        or _first(children, {"ADJP", "WHADJP"}, {"$"})
        or _first(children[::-1], NOUNS, VERBS, {"CD", "QP"}, ADVERBS)
    )


def _adverbial_head(children: list[Node]) -> Node | None:
    leaves = [child for child in children if not child.children and child.word not in ("enough", "else")]
    return _first(leaves[::-1], ADVERBS | ADJECTIVES, NOUNS | {"DT"}, PREPOSITIONS) or _first(
        children, {"ADVP", "WHADVP"}
    )


def _quantity_head(children: list[Node]) -> Node | None:
    numbers = [child for child in children if child.category == "CD"]
    is_spelt_out = len(numbers) == len(children) and numbers[-1].word.isalpha()
    if len(numbers) > 1 and (is_spelt_out or numbers[-1].word in lexicon.LARGE_NUMBERS) and not _first(children, {"$"}):
        return numbers[-1]
    return _first(children, {"$"}, {"CD", "QP"}, NOUNS) or children[-1]


def _fragment_head(children: list[Node]) -> Node | None:
    main = [child for child in children if child.functions.isdisjoint({"VOC", "TMP", "ADV"})] or children
    return _first(main, SENTENCES | NOUN_PHRASES | {"VP", "ADJP", "FRAG"}, VERBS, {"PP", "SBAR"}, NOUNS) or main[-1]


_FINDERS: dict[str, Callable[[list[Node]], Node | None]] = {
    category: finder
    for finder, categories in {
        _clause_head: "S SQ SINV VP RRC",
        _subordinate_head: "SBAR SBARQ",
        _prepositional_head: "PP WHPP",
        _nominal_head: " ".join(NOUN_PHRASES),
        _adjectival_head: "ADJP WHADJP",
        _adverbial_head: "ADVP WHADVP",
        _quantity_head: "QP",
        (lambda children: None): "INTJ UCP LST PRT EDITED",
    }.items()
    for category in categories.split()
}
