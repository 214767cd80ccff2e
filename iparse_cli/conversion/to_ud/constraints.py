"""What UD asks of every tree, whatever the language. The rules for phrases see too little to ensure it."""

from iparse_cli.conversion.nodes import NO_WORD
from iparse_cli.conversion.penn import ADJECTIVES, ADVERBS, NAMES, NOUNS, PREPOSITIONS, VERBS, words
from iparse_cli.conversion.to_ud.graph import Graph
from iparse_cli.conversion.to_ud.upos import ACTS_AS

_ALWAYS_ALLOWED = words("fixed reparandum conj punct")
# The only dependents that each kind of function word may have.
_ALLOWED_DEPENDENTS = {
    **dict.fromkeys(("cc", "cc:preconj", "fixed"), _ALWAYS_ALLOWED),
    **dict.fromkeys(("aux", "aux:pass", "cop"), _ALWAYS_ALLOWED | {"cc"}),
    **dict.fromkeys(("case", "mark"), _ALWAYS_ALLOWED | words("cc advmod obl obl:unmarked")),
    **dict.fromkeys(
        ("det", "det:predet"),
        _ALWAYS_ALLOWED | words("cc det case advmod obl obl:unmarked flat compound discourse parataxis"),
    ),
}
_DETERMINERS = words("DT PDT WDT")
_PRONOUNS = words("PRP PRP$ WP WP$ EX")
_NOMINALS = NOUNS | _PRONOUNS | _DETERMINERS | {"ADD"}


def _by_tag(relations: dict[str, frozenset[str]]) -> dict[str, str]:
    return {tag: relation for relation, tags in relations.items() for tag in tags}


# For a relation, the tags that it does not take, each with the relation that such a word has in its place.
_BETTER_RELATIONS = {
    "nummod": _by_tag(
        {
            "det": words("DT WDT"),
            "det:predet": words("PDT"),
            "amod": ADJECTIVES | VERBS,
            "advmod": ADVERBS | PREPOSITIONS,
            "compound": NAMES | words("FW GW XX"),
            "nmod": _PRONOUNS,
        }
    ),
    "advmod": _by_tag(
        {"advcl": VERBS, "obl:unmarked": NOUNS | _PRONOUNS | words("CD LS ADD"), "discourse": words("UH")}
    ),
    "case": _by_tag(
        {"amod": ADJECTIVES, "nummod": words("CD LS"), "det": _DETERMINERS, "nmod": _PRONOUNS, "compound": NAMES}
    ),
    "mark": _by_tag({"advmod": ADJECTIVES, "obl:unmarked": NOUNS | _PRONOUNS | {"CD"}, "discourse": words("UH")}),
    "cc": _by_tag({"advmod": ADJECTIVES, "advcl": VERBS, "obl:unmarked": NOUNS, "discourse": words("UH")}),
    "det": _by_tag({"amod": ADJECTIVES, "advmod": ADVERBS, "compound": NOUNS, "nummod": words("CD")}),
    "expl": _by_tag({"nsubj": NOUNS}),
}
_LEFT_HEADED = words("conj appos flat")
_SUBJECTS = words("nsubj nsubj:pass csubj csubj:pass")
_FUNCTION_WORDS = words("aux aux:pass cop case mark")
_NOMINAL_ROLES = words("nsubj obj iobj obl vocative dislocated expl nmod")


def enforce_constraints(graph: Graph) -> None:
    relations, heads = graph.relations, graph.heads
    for word, relation in enumerate(relations):
        if relation in _BETTER_RELATIONS:
            better = _BETTER_RELATIONS[relation].get(graph.tags[word])
            # A fixed expression acts as a whole, whatever its first word is.
            if better and (relation not in ACTS_AS or graph.dependent(word, "fixed") is None):
                relations[word] = better
        elif relation in _LEFT_HEADED and heads[word] > word:
            _turn_rightwards(graph, word)
    for word, dependents in enumerate(graph.dependents):
        if dependents and relations[word] in _ALLOWED_DEPENDENTS:
            _lift_dependents(graph, word)
    subjects: dict[int, int] = {}
    objects: dict[int, int] = {}
    for word, relation in enumerate(relations):
        head = heads[word]
        if relation in _SUBJECTS:
            subjects[head] = _one_subject(graph, subjects[head], word) if head in subjects else word
        elif relation == "obj":
            objects[head] = _one_object(graph, objects[head], word) if head in objects else word
    for word, relation in enumerate(relations):
        if relation in ("obl", "obl:unmarked") and _is_plain_nominal(graph, heads[word]):
            relations[word] = relation.replace("obl", "nmod")


def _turn_rightwards(graph: Graph, word: int) -> None:
    """In "can and *will* leave", the conjunct that lacks the shared word is joined to the first one's auxiliary."""
    if graph.relations[word] != "conj":
        graph.relations[word] = "compound" if graph.relations[word] == "flat" else "nmod:unmarked"
        return
    siblings = graph.dependents[graph.heads[word]]
    earlier = [other for other in siblings if other < word and graph.relations[other] in _FUNCTION_WORDS]
    if earlier:
        graph.attach(word, max(earlier), "conj")
    else:
        graph.relations[word] = "parataxis"


def _lift_dependents(graph: Graph, function_word: int) -> None:
    for word in list(graph.dependents[function_word]):
        relation, head = graph.relations[word], function_word
        while head != NO_WORD and relation not in _ALLOWED_DEPENDENTS.get(graph.relations[head], (relation,)):
            head = graph.heads[head]
        if head != function_word:
            graph.attach(word, head, "dep" if relation in _LEFT_HEADED and head > word else relation)


def _one_subject(graph: Graph, first: int, second: int) -> int:
    """Give one of a predicate's two subjects another relation, and return the one that stays."""
    if graph.words[first] == "it" and graph.relations[second].startswith("csubj"):
        graph.relations[first] = "expl"
    elif graph.dependent(graph.heads[first], "cop") is not None:
        graph.relations[first] = graph.relations[first].removesuffix(":pass") + ":outer"
    elif second < graph.heads[second] and graph.relations[second].startswith("nsubj"):
        graph.relations[first] = "reparandum" if graph.words[first] == graph.words[second] else "dislocated"
    else:
        graph.relations[second] = "ccomp" if graph.relations[second].startswith("csubj") else "dislocated"
        return first
    return second


def _one_object(graph: Graph, first: int, second: int) -> int:
    """Give one of a verb's two objects another relation, and return the one that stays."""
    if graph.dependent(second, "cc") is not None:
        graph.attach(second, first, "conj")
        return first
    if first < graph.heads[first]:  # "what it caused *you*"
        graph.relations[second] = "iobj"
        return first
    graph.relations[first] = "iobj"
    return second


def _is_plain_nominal(graph: Graph, word: int) -> bool:
    """A noun or pronoun that is not the predicate of a clause."""
    if graph.tags[word] not in _NOMINALS or graph.relations[word].partition(":")[0] not in _NOMINAL_ROLES:
        return False
    return graph.dependent(word, "cop", *_SUBJECTS) is None
