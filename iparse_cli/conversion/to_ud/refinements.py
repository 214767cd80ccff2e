"""Analyses that UD bases on particular words, which are easier to see once there is a dependency tree."""

from iparse_cli.conversion.nodes import NO_WORD
from iparse_cli.conversion.penn import ADJECTIVES, FINITE_VERBS, NAMES, NEGATIONS, NOUNS, VERBS
from iparse_cli.conversion.to_ud import lexicon
from iparse_cli.conversion.to_ud.graph import Graph
from iparse_cli.conversion.to_ud.names import structure_date, structure_names

_FIXED_STARTS = frozenset(expression[0] for expression in lexicon.FIXED_EXPRESSIONS | lexicon.FIXED_ADVERBS)


def refine(graph: Graph) -> None:
    structure_names(graph)
    for word, (form, tag) in enumerate(zip(graph.words, graph.tags, strict=True)):
        if form in _FIXED_STARTS:
            _fix_expression(graph, word)
        if form in lexicon.MONTHS and tag in NAMES:
            structure_date(graph, word)
        if graph.relations[word] == "case" and graph.heads[word] != NO_WORD:
            _settle_preposition(graph, word)
    for word, relation in enumerate(graph.relations):
        if relation == "xcomp":
            _raise_subject(graph, word)
        elif relation == "amod" and graph.tags[word] in ("NN", "NNS"):
            graph.relations[word] = "compound"
        elif relation == "advmod":
            _settle_adverb(graph, word)
        elif relation == "mark" and graph.tags[word] in ("DT", "WDT") and graph.words[word] != "that":
            graph.relations[word] = "dep"
        elif relation == "cop":
            _mark_outer_subject(graph, word)
        elif relation in ("cc", "cc:preconj") and graph.words[word] in NEGATIONS:
            _settle_negation(graph, word)
    for word, tag in enumerate(graph.tags):
        if tag in ("VBN", "VBD"):
            _mark_passive(graph, word)


def _fix_expression(graph: Graph, first: int) -> None:
    if graph.relations[first] == "fixed":
        return
    for length in (3, 2):
        span = range(first, first + length)
        expression = tuple(graph.words[first : span.stop])
        if len(expression) < length:
            continue
        if expression in lexicon.FIXED_ADVERBS:
            is_bare = graph.heads[first + 1] == first and graph.relations[first + 1] == "obl"
            is_adverb = graph.relations[first] == "advmod" and (is_bare or graph.relations[first + 1] == "advmod")
            if is_adverb or graph.tags[first + 1] == "RB":
                graph.join(span, "fixed")
            return
        if expression in lexicon.FIXED_EXPRESSIONS:
            _join_fixed(graph, span)
            return


def _join_fixed(graph: Graph, span: range) -> None:
    first, last = span[0], span[-1]
    governed, relation = graph.heads[last], graph.relations[last]
    if relation in ("case", "mark") and governed > last and graph.dominates(first, governed):
        # "due (to rain)": the noun takes the place of the word that seemed to govern it.
        head, outer = graph.heads[first], graph.relations[first]
        graph.promote(governed, first, relation)
        if head != NO_WORD and outer in ("advmod", "amod", "advcl", "xcomp"):
            nominal_relation = "nmod" if outer == "amod" else "obl"
            graph.relations[governed] = "advcl" if relation == "mark" else nominal_relation
    elif relation in ("case", "mark") and governed > last:
        graph.attach(first, governed, relation)
    graph.join(span, "fixed")
    if graph.words[first] == "of" and graph.heads[first] != NO_WORD:
        graph.relations[first] = "advmod"


def _settle_preposition(graph: Graph, preposition: int) -> None:
    head = graph.heads[preposition]
    if graph.tags[head] == "CD" and preposition > head and graph.tags[preposition] != "POS":
        # In "5 to 10" it marks the second number.
        following = [word for word in graph.dependents[head] if word > preposition and graph.tags[word] == "CD"]
        if following:
            graph.attach(preposition, min(following), "case")
    elif graph.relations[head] == "obl" and graph.tags[graph.heads[head]] in NOUNS:
        copula = graph.dependent(graph.heads[head], "cop")
        if copula is None:
            graph.relations[head] = "nmod"
    elif graph.relations[head] == "nmod" and graph.tags[graph.heads[head]] in ADJECTIVES:
        graph.relations[head] = "obl" if graph.dependent(graph.heads[head], "det") is None else "nmod"


def _settle_adverb(graph: Graph, adverb: int) -> None:
    form, head = graph.words[adverb], graph.heads[adverb]
    if graph.dependent(adverb, "fixed") is not None:
        return
    is_set_off = graph.words[adverb + 1 : adverb + 2] == [","] and not graph.dependents[adverb] and adverb < head
    is_set_off = is_set_off or (adverb == 0 and form == "well")
    if form in lexicon.INTERJECTIONS or (is_set_off and form in lexicon.DISCOURSE_ADVERBS):
        graph.relations[adverb] = "discourse"
    elif form == "that" and graph.tags[adverb] in ("WDT", "IN"):
        graph.relations[adverb] = "mark"  # "the day that we met"
    elif form in lexicon.PURE_PREPOSITIONS and graph.tags[adverb] in ("IN", "TO"):
        _restore_preposition(graph, adverb)
    elif (graph.tags[adverb] == "WDT" or form in lexicon.DEMONSTRATIVES) and head != adverb + 1:
        graph.relations[adverb] = "obl:unmarked"
    elif graph.tags[adverb] == "RP" and graph.tags[head] in VERBS:
        graph.relations[adverb] = "compound:prt"
    elif graph.tags[adverb] in NOUNS or (graph.tags[adverb] == "DT" and graph.dependent(adverb, "case") is not None):
        graph.relations[adverb] = "obl" if graph.dependent(adverb, "case") is not None else "obl:unmarked"


def _restore_preposition(graph: Graph, preposition: int) -> None:
    """In a flat "at least ten", "at" marks "least"."""
    head, following = graph.heads[preposition], preposition + 1
    is_sibling = following < head and graph.heads[following] == head and graph.relations[following] == "advmod"
    graph.attach(preposition, following if is_sibling else head, "case")


def _settle_negation(graph: Graph, negation: int) -> None:
    """In "not only beans", both adverbs modify the conjunct."""
    if graph.dependent(negation, "fixed") is None:
        for word in [negation, *graph.dependents[negation]]:
            graph.attach(word, graph.heads[negation], "punct" if graph.relations[word] == "punct" else "advmod")


def _raise_subject(graph: Graph, clause: int) -> None:
    """In "made *her* laugh" and "want *him* to go", UD gives the noun to the higher verb."""
    subject = graph.dependent(clause, "nsubj", "expl")
    verb = graph.heads[clause]
    if subject is not None and graph.tags[verb] in VERBS and graph.tags[subject] != "EX":
        relation = "iobj" if graph.words[verb] in lexicon.ADDRESSING_VERBS else "obj"
        if relation == "obj" and graph.dependent(verb, "obj") is not None:
            return
        graph.attach(subject, verb, relation if graph.relations[subject] == "nsubj" else "expl")


def _mark_outer_subject(graph: Graph, copula: int) -> None:
    """In "the problem is that it leaks", the predicate is itself a clause."""
    head = graph.heads[copula]
    inner = [
        word for word in graph.dependents[head] if word > copula and graph.relations[word] in ("nsubj", "mark", "cop")
    ]
    if (graph.tags[head] in VERBS and graph.tags[head] != "VBN") or inner:
        for word in graph.dependents[head]:
            if word < copula and graph.relations[word] in ("nsubj", "csubj"):
                graph.relations[word] += ":outer"


def _mark_passive(graph: Graph, verb: int) -> None:
    auxiliaries = [word for word in graph.dependents[verb] if graph.relations[word] == "aux"]
    last = max(auxiliaries, default=None)
    is_passive = last is not None and (graph.words[last] in lexicon.BE or graph.words[last] in lexicon.GET)
    if last is not None and graph.words[last] == "'s":  # "It's eaten the cake" has "has".
        is_passive = graph.dependent(verb, "obj", "ccomp") is None and graph.words[verb] not in ("been", "got")
    if last is not None and is_passive:
        graph.relations[last] = "aux:pass"
    for word in graph.dependents[verb]:
        relation = graph.relations[word]
        if is_passive and relation in ("nsubj", "csubj"):
            graph.relations[word] += ":pass"
        elif relation == "obl" and (is_passive or (last is None and graph.tags[verb] not in FINITE_VERBS)):
            preposition = graph.dependent(word, "case")
            if preposition is not None and graph.words[preposition] == "by":
                graph.relations[word] = "obl:agent"
