"""Working out subjects, predicates and the gaps of wh-phrases, where function tags and traces do not say."""

from iparse_cli.conversion.nodes import Node
from iparse_cli.conversion.penn import ADJECTIVES, NOUNS, SENTENCES, VERBS, words
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.traces import move

ADVERBIAL_FUNCTIONS = words("TMP ADV LOC DIR MNR PRP EXT BNF VOC")

_WH_PHRASES = ("WHNP", "WHADVP", "WHPP", "WHADJP")
_TIME_DETERMINERS = words("last next every each this that all one some")
_PREDICATIVE_ADVERBS = words("here there where how why when so up down out back over off on in away around home")


def assign_roles(root: Node) -> None:
    phrases = root.phrases()
    is_tagged = any("SBJ" in phrase.functions for phrase in phrases)
    for phrase in phrases:
        if phrase.category in ("S", "SQ", "SINV", "VP", "FRAG") and not is_tagged:
            _mark_times(phrase)
        if phrase.category in ("S", "SQ", "SINV") and not phrase.with_function("SBJ"):
            _mark_subject(phrase, is_tagged)
    for phrase in phrases:
        if phrase.category in ("SBAR", "SBARQ") and (fronted := _fronted_phrase(phrase)):
            _lower_wh_phrase(phrase, fronted)
    for phrase in phrases:
        if phrase.category in ("S", "SQ", "SINV") and (subject := phrase.with_function("SBJ")):
            _mark_expletive(phrase, subject)
        if (verb := verb_of(phrase)) and verb.word in lexicon.BE:
            _mark_predicate(phrase, verb)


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


def _mark_times(phrase: Node) -> None:
    nominals = [child for child in phrase.children if child.category == "NP"]
    for nominal in nominals:
        core = nominal.child("NP") or nominal
        last, first = core.edge(-1).word, core.edge(0).word
        if phrase.category == "VP":
            verb = verb_of(phrase)
            is_first = (
                nominal is nominals[0] and verb and phrase.children.index(nominal) == phrase.children.index(verb) + 1
            )
            is_sure = last in lexicon.POINTS_IN_TIME or (first in _TIME_DETERMINERS and len(core.children) > 1)
            if last in lexicon.TIME_NOUNS and (not is_first or (is_sure and verb and verb.word not in lexicon.BE)):
                nominal.mark("TMP")
        elif (
            len(nominals) > 1
            and last in lexicon.TIME_NOUNS
            and (nominal is not nominals[-1] or last in lexicon.POINTS_IN_TIME)
        ):
            nominal.mark("TMP")


def _mark_subject(clause: Node, is_tagged: bool) -> None:
    children = clause.content()
    nominals = [child for child in objects_of(clause) if "PRD" not in child.functions]
    predicate = clause.child("VP")
    if clause.category != "S":
        after_verb = [
            n for n in nominals if any(c.category in VERBS or c.category == "VP" for c in children[: children.index(n)])
        ]
        candidates = (after_verb or nominals)[:1]
    elif predicate:
        before = children[: children.index(predicate)]
        candidates = [child for child in before if child in nominals]
        is_finite = (verb := verb_of(predicate)) and verb.category in ("VBZ", "VBD", "MD", "VBP")
        if not candidates and is_finite:
            candidates = [
                c for c in before if c.category in ("S", "SBAR") and c.functions.isdisjoint(ADVERBIAL_FUNCTIONS)
            ]
            candidates = [c for c in candidates if c.sibling(1).category != ","]
    elif not is_tagged and not clause.child(*SENTENCES):
        # A small clause: "(made) it clear".
        candidates = nominals[:1] if len(children) > 1 and children[0] in nominals else []
        if children and children[-1] not in candidates and children[-1].category in ("NP", "ADJP", "PP"):
            children[-1].mark("PRD")
    else:
        candidates = []
    if candidates:
        candidates[-1].mark("SBJ")


def _fronted_phrase(clause: Node) -> Node | None:
    fronted = clause.child(*_WH_PHRASES)
    # GUM labels a wh-subject NP.
    if fronted is None and (fronted := clause.child("NP")):
        if not any(
            leaf.category.startswith("W") or leaf.word == "that" for p in fronted.phrases() for leaf in p.children
        ):
            return None
        fronted.category = "WHNP"
    return fronted


def _lower_wh_phrase(phrase: Node, fronted: Node) -> None:
    clause = phrase.child("S", "SQ", "SINV")
    if clause is None:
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


def _mark_expletive(clause: Node, subject: Node) -> None:
    verb_phrase = lowest_verb_phrase(clause)
    first = subject.edge(0)
    if first.category == "EX":
        subject.relation = "expl"
        while not objects_of(verb_phrase) and (raised := verb_phrase.child("S")):
            verb_phrase = lowest_verb_phrase(raised)
        verb_phrase.mark("EXISTENTIAL")
        for pivot in objects_of(verb_phrase)[:1]:
            pivot.relation = "nsubj"
    elif first.word == "it" and len(subject.children) == 1 and (predicate := verb_phrase.child("ADJP", "NP")):
        verb = verb_of(verb_phrase)
        holder = predicate if predicate.category == "ADJP" and predicate.child("S", "SBAR") else verb_phrase
        extraposed = holder.child("S", "SBAR")
        if verb and verb.word in lexicon.BE and extraposed and _is_extraposed(extraposed):
            subject.relation, extraposed.relation = "expl", "csubj"


def _is_extraposed(clause: Node) -> bool:
    if clause.sibling(-1).category == "," or not clause.functions.isdisjoint(ADVERBIAL_FUNCTIONS):
        return False
    first = clause.edge(0)
    return first.word in ("to", "that", "for", "whether") or (
        clause.category == "SBAR" and clause.children[0].category == "S"
    )


def _mark_predicate(phrase: Node, copula: Node) -> None:
    if phrase.with_function("PRD") or phrase.child("VP") or "EXISTENTIAL" in phrase.functions:
        return
    after = [c for c in phrase.children[phrase.children.index(copula) + 1 :] if c.functions.isdisjoint({"SBJ", "ADV"})]
    candidates = (
        [
            c
            for c in after
            if c.category in ("ADJP", "UCP") or c in objects_of(phrase) or c.category in NOUNS | ADJECTIVES
        ]
        or [c for c in after if c.category == "ADVP" and c.edge(-1).word in _PREDICATIVE_ADVERBS]
        or [c for c in after if c.category in ("PP", "SBAR", "S", "SQ", "SBARQ", "FRAG", "NP", "PRT")]
    )
    if candidates:
        candidates[0].mark("PRD")
