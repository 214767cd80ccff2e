"""The stages of conversion, in order."""

from iparse_cli.conversion.analysis import Analysis
from iparse_cli.conversion.nodes import NO_WORD, Node, linked
from iparse_cli.conversion.penn import NOUN_PHRASES, PHRASES, UPOS_OF_TAG
from iparse_cli.conversion.to_ud.clauses import is_asked
from iparse_cli.conversion.to_ud.constraints import enforce_constraints
from iparse_cli.conversion.to_ud.coordination import COORDINATION, conjunct_of, gather_conjuncts
from iparse_cli.conversion.to_ud.graph import Graph
from iparse_cli.conversion.to_ud.heads import head_child
from iparse_cli.conversion.to_ud.punctuation import attach_punctuation, free_punctuation
from iparse_cli.conversion.to_ud.refinements import refine
from iparse_cli.conversion.to_ud.regrouping import regroup
from iparse_cli.conversion.to_ud.relations import relation_of
from iparse_cli.conversion.to_ud.roles import assign_roles
from iparse_cli.conversion.to_ud.traces import resolve_traces
from iparse_cli.conversion.to_ud.upos import features_of, upos_of
from iparse_cli.data.tree import TOP, Tree


def to_ud(tree: Tree, unknown_labels: set[str]) -> Analysis:
    """The dependencies of a tree that has words. Phrase labels with no rule are added to ``unknown_labels``."""
    root, leaves = linked(tree)
    xpos = [leaf.category for leaf in leaves]
    if "|" in "".join(xpos):  # Annotators who could not decide wrote both tags, as in VBD|VBN.
        for leaf in leaves:
            leaf.category = leaf.category.partition("|")[0]
    if len(leaves) < len(tree.words):
        resolve_traces(root)
    assign_roles(root)
    for phrase in root.phrases():
        if phrase.category not in PHRASES and phrase.category not in UPOS_OF_TAG and phrase.category != TOP:
            unknown_labels.add(phrase.category)
        regroup(phrase)
    for phrase in root.phrases():
        if len(phrase.children) > 2:
            gather_conjuncts(phrase)

    graph = Graph(leaves)
    for phrase in reversed(root.phrases()):
        _attach_children(phrase, graph)
    refine(graph)
    marks = free_punctuation(graph)
    enforce_constraints(graph)
    attach_punctuation(graph, marks)
    upos = [upos_of(graph, word) for word in range(len(graph))]
    return Analysis(upos, xpos, [head + 1 for head in graph.heads], graph.relations, features_of(graph))


def _attach_children(phrase: Node, graph: Graph) -> None:
    head = phrase.head_child = head_child(phrase)
    phrase.head = head.head
    for child in phrase.children:
        if child is head:
            continue
        if COORDINATION in phrase.functions and child.relation != "conj":
            conjunct = conjunct_of(phrase, child)
            context = conjunct if conjunct.children else phrase
            relation = "cc" if child.word == "/" else relation_of(child, context, conjunct)
            graph.attach(child.head, conjunct.head, relation)
        else:
            graph.attach(child.head, head.head, relation_of(child, phrase, head))
    if phrase.category == "SBAR" and "WH" in phrase.functions:
        _head_free_relative(phrase, graph)


def _head_free_relative(clause: Node, graph: Graph) -> None:
    """In "eat *what you like*" the wh-word is the noun, and the clause modifies it."""
    parent = clause.parent
    if parent is None or (parent.category in NOUN_PHRASES and parent.children[0] is not clause):
        return
    is_argument = parent.category == "PP" or not clause.functions.isdisjoint({"SBJ", "PRD", "NOM"})
    if clause.word in ("what", "whatever", "whoever"):
        is_argument = is_argument or (parent.category == "VP" and not is_asked(clause))
    elif clause.word not in ("how", "where", "why", "when"):
        return
    fronted = clause.fronted
    # Badly numbered traces can put the wh-phrase outside its own clause.
    is_inside = fronted is not None and fronted.head != clause.head and graph.dominates(clause.head, fronted.head)
    if is_argument and fronted and is_inside and graph.words[fronted.head] == clause.word:
        relation = "acl:relcl" if clause.word.startswith(("what", "who")) else "advcl:relcl"
        graph.attach(fronted.head, NO_WORD, "root")
        graph.attach(clause.head, fronted.head, relation)
        clause.head, clause.category = fronted.head, "NP"
