"""Finding where a fronted wh-phrase is understood, when no trace says."""

from iparse_cli.conversion.nodes import Node
from iparse_cli.conversion.penn import VERBS
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.traces import move
from iparse_cli.conversion.to_ud.verbs import ADVERBIAL_FUNCTIONS, lowest_verb_phrase, objects_of, verb_of


def lower_wh_phrase(phrase: Node) -> None:
    fronted, clause = _fronted_phrase(phrase), phrase.child("S", "SQ", "SINV")
    if fronted is None or clause is None:
        return
    while not clause.child("VP") and (inner := clause.child("S", "SQ")):
        clause = inner
    site, function = _gap_site(clause, fronted)
    if function == "PRD" and phrase.parent and phrase.parent.category == "NP":
        function = "ADV"  # A relative pronoun is never promoted over the copula.
    gap = Node(fronted.category)
    if function:
        gap.mark(function)
    site.adopt([gap, *site.children] if function == "SBJ" else [*site.children, gap])
    move(fronted, gap)


def _fronted_phrase(clause: Node) -> Node | None:
    if fronted := clause.child("WHNP", "WHADVP", "WHPP", "WHADJP"):
        return fronted
    # GUM labels a wh-subject NP.
    nominal = clause.child("NP")
    parts = (child for phrase in nominal.phrases() for child in phrase.children) if nominal else ()
    if nominal is None or not any(part.category.startswith("W") or part.word == "that" for part in parts):
        return None
    nominal.category = "WHNP"
    return nominal


def _gap_site(clause: Node, fronted: Node) -> tuple[Node, str]:
    verb_phrase = lowest_verb_phrase(clause)
    if fronted.category != "WHNP":
        needs_predicate = _lacks_predicate(verb_phrase) and fronted.category != "WHPP"
        return verb_phrase, "PRD" if needs_predicate else ""
    first_verb = (clause.child("VP") or clause).child(*VERBS, "TO")
    if not clause.with_function("SBJ") and not (first_verb and first_verb.category == "TO"):
        return clause, "SBJ"
    while True:
        if stranded := _stranded_preposition(verb_phrase):
            return stranded, ""
        if _lacks_predicate(verb_phrase):
            return verb_phrase, "PRD"
        complement = next((c for c in verb_phrase.children if c.category in ("S", "SBAR") and _is_complement(c)), None)
        if complement is None:
            verb = verb_of(verb_phrase)
            is_full = objects_of(verb_phrase) and not (
                verb and verb.word in lexicon.NAMING_VERBS | lexicon.ADDRESSING_VERBS
            )
            return verb_phrase, "ADV" if is_full and _is_adverbial_antecedent(clause) else ""
        inner = complement.child("S") or complement
        if complement.category == "SBAR" and not inner.with_function("SBJ"):
            return inner, "SBJ"
        if not inner.child("VP"):
            return verb_phrase, ""
        verb_phrase = lowest_verb_phrase(inner)


def _is_complement(clause: Node) -> bool:
    if not clause.functions.isdisjoint(ADVERBIAL_FUNCTIONS) or clause.parent is None:
        return False
    if clause.category == "SBAR":
        return clause.children[0].category == "S" or clause.children[0].word == "that"
    before = clause.sibling(-1)
    verb = verb_of(clause.parent)
    return before is verb and verb.word not in ("use", "used", "uses", "do", "did")


def _is_adverbial_antecedent(clause: Node) -> bool:
    nominal = clause.parent.parent if clause.parent else None
    noun = nominal.children[0].edge(-1).word if nominal else ""
    return noun in lexicon.TIME_NOUNS or noun in ("way", "ways", "reason", "place")


def _stranded_preposition(verb_phrase: Node) -> Node | None:
    pending = list(verb_phrase.children)
    for node in pending:
        if node.category == "PP" and all(not child.children for child in node.children):
            return node
        if node.category in ("NP", "ADJP", "PP", "ADVP"):
            pending += node.children[-1:]
    return None


def _lacks_predicate(verb_phrase: Node) -> bool:
    verb = verb_of(verb_phrase)
    if verb is None or verb.word not in lexicon.BE or verb_phrase.with_function("PRD"):
        return False
    return not objects_of(verb_phrase) and not verb_phrase.child("ADJP", "VP")
