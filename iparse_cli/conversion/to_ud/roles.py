"""Working out subjects, predicates and expressions of time, where function tags do not say."""

from itertools import dropwhile

from iparse_cli.conversion.nodes import Node
from iparse_cli.conversion.penn import ADJECTIVES, FINITE_VERBS, NOUNS, SENTENCES, VERBS, words
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.ellipsis import GAPPED, mark_gapping
from iparse_cli.conversion.to_ud.gaps import lower_wh_phrase
from iparse_cli.conversion.to_ud.regrouping import gather_apposition
from iparse_cli.conversion.to_ud.verbs import ADVERBIAL_FUNCTIONS, lowest_verb_phrase, objects_of, verb_of

_TIME_DETERMINERS = words("last next every each this that all one some")
_PREDICATIVE_ADVERBS = words("here there where how why when so up down out back over off on in away around home")


def assign_roles(root: Node) -> None:
    phrases = root.phrases()
    is_tagged = any("SBJ" in phrase.functions for phrase in phrases)
    for phrase in phrases:
        if phrase.category not in ("S", "SQ", "SINV", "VP", "FRAG"):
            continue
        if not is_tagged:
            _mark_times(phrase)
        if GAPPED in phrase.functions:
            continue
        if len(phrase.children) > 2:
            gather_apposition(phrase)
            mark_gapping(phrase)
        if phrase.category in ("S", "SQ", "SINV") and not phrase.with_function("SBJ"):
            _mark_subject(phrase, is_tagged)
    for phrase in phrases:
        if phrase.category in ("SBAR", "SBARQ"):
            lower_wh_phrase(phrase)
    for phrase in phrases:
        if phrase.category in ("S", "SQ", "SINV") and (subject := phrase.with_function("SBJ")):
            _mark_expletive(phrase, subject)
        if (verb := verb_of(phrase)) and verb.word in lexicon.BE:
            _mark_predicate(phrase, verb)


def _mark_times(phrase: Node) -> None:
    nominals = [child for child in phrase.children if child.category == "NP"]
    verb = verb_of(phrase)
    for nominal in nominals:
        core = nominal.child("NP") or nominal
        noun = core.edge(-1).word
        is_sure = noun in lexicon.POINTS_IN_TIME
        if phrase.category == "VP":
            is_sure = is_sure or (core.edge(0).word in _TIME_DETERMINERS and len(core.children) > 1)
            could_be_argument = nominal.sibling(-1) is verb and (not is_sure or verb.word in lexicon.BE)
        else:
            could_be_argument = len(nominals) == 1 or (nominal is nominals[-1] and not is_sure)
        if noun in lexicon.TIME_NOUNS and not could_be_argument:
            nominal.mark("TMP")


def _mark_subject(clause: Node, is_tagged: bool) -> None:
    children = clause.content()
    nominals = [child for child in objects_of(clause) if "PRD" not in child.functions]
    subjects: list[Node] = []
    if clause.category != "S":
        from_verb = dropwhile(lambda child: child.category not in VERBS and child.category != "VP", children)
        subjects = ([child for child in from_verb if child in nominals] or nominals)[:1]
    elif predicate := clause.child("VP"):
        before = children[: children.index(predicate)]
        subjects = [child for child in before if child in nominals]
        if not subjects and predicate.child(*FINITE_VERBS):
            subjects = list(filter(_could_be_clausal_subject, before))
    elif children and not is_tagged and not clause.child(*SENTENCES):
        # A small clause: "(made) it clear".
        subjects = nominals[:1] if len(children) > 1 and children[0] in nominals else []
        if children[-1].category in ("NP", "ADJP", "PP"):
            children[-1].mark("PRD")
    if subjects:
        subjects[-1].mark("SBJ")


def _could_be_clausal_subject(node: Node) -> bool:
    is_adverbial = not node.functions.isdisjoint(ADVERBIAL_FUNCTIONS) or node.sibling(1).category == ","
    return node.category in ("S", "SBAR") and not is_adverbial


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
