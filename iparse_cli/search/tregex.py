"""Tregex, the language of patterns over brackets (Levy and Andrew 2006)."""

import re
from itertools import count

from iparse_cli.data.tree_index import TreeIndex
from iparse_cli.search import views
from iparse_cli.search.conditions import ANY_NODE, AnyOf, Condition, Is, Like, Named, Not, Related, all_of
from iparse_cli.search.grammar import NAME, Grammar
from iparse_cli.search.relations import (
    ANYWHERE,
    AT_TOP,
    BEFORE,
    DOWN,
    JUST_BEFORE,
    SAME,
    SISTER_BEFORE,
    SISTER_JUST_BEFORE,
    UP,
    Relation,
    as_child,
    either,
    having,
    path,
    repeated,
    where,
)
from iparse_cli.search.values import ANY_VALUE, ValueTest, one_of, read_expression, refuse_quoted
from iparse_cli.search.walk import Nodes, Walk

FUNCTION_TAGS = "function tags"

_LABEL = r"(?!-?[0-9]|_)[^\s()/|@!#%&=?\[\]><~.,$:;{}]+"
_WITH_FUNCTION_TAG = re.compile(r"(S|SBAR|[A-Z]{1,5}P)(-[A-Z]{3})+")
_WRAPPER_LABELS = {"TOP", "ROOT"}


def _heads_among(walk: Walk, nodes: Nodes) -> Nodes:
    from iparse_cli.search.heads import head_place

    labels, heads = walk.index.labels, set()
    for parent in UP.forward(walk, nodes):
        children = walk.index.children[parent]
        walk.spend(len(children))
        heads.add(children[head_place(labels[parent], tuple(map(labels.__getitem__, children)))])
    return heads.intersection(nodes)


def _wrapper_among(walk: Walk, nodes: Nodes) -> Nodes:
    has_wrapper = isinstance(walk.view, views.BracketView) and walk.view.tree.root is not None
    return {0} if has_wrapper and 0 in nodes else set()


def _at(number: int) -> slice:
    """The first of a sequence for 1 and the last for -1, if there are that many."""
    return slice(number - 1, number) if number > 0 else slice(number, number + 1 or None)


def _nth_child(number: int) -> Relation:
    place = _at(number)
    return as_child(lambda index, node, parent: node in index.children[parent][place])


def _to_nth_leaf(number: int) -> Relation:
    def leaf_of(index: TreeIndex, node: int) -> range:
        return index.words[index.starts[node] : index.ends[node]][_at(number)]

    def backward(walk: Walk, leaves: Nodes) -> Nodes:
        return {node for node in walk.view.nodes for leaf in leaf_of(walk.index, node) if leaf in leaves}

    return Relation(lambda walk, nodes: {leaf for node in nodes for leaf in leaf_of(walk.index, node)}, backward)


_FIRST = as_child(lambda index, node, parent: index.starts[node] == index.starts[parent])
_LAST = as_child(lambda index, node, parent: index.ends[node] == index.ends[parent])
_ONLY = as_child(lambda index, _, parent: len(index.children[parent]) == 1)
_HEAD = path(Relation(_heads_among, _heads_among), UP)

_RELATIONS = {
    "==": SAME,
    ":": ANYWHERE,
    "<=": either(SAME, DOWN),
    "<<<": path(repeated(DOWN), where(lambda index, node: node in index.words)),
    "$": either(SISTER_BEFORE, SISTER_BEFORE.converse),
}
for _mark, _up in {"": UP, ",": _FIRST, "-": _LAST, "`": _LAST, ":": _ONLY, "#": _HEAD}.items():
    _RELATIONS |= {f">{_mark}": _up, f">>{_mark}": repeated(_up)}
    _RELATIONS |= {f"<{_mark}": _up.converse, f"<<{_mark}": repeated(_up).converse}
for _before, _after, _order in [
    (".", ",", JUST_BEFORE),
    ("..", ",,", BEFORE),
    ("$+", "$-", SISTER_JUST_BEFORE),
    ("$.", "$,", SISTER_JUST_BEFORE),
    ("$++", "$--", SISTER_BEFORE),
    ("$..", "$,,", SISTER_BEFORE),
]:
    _RELATIONS |= {_before: _order, _after: _order.converse}

_SYMBOL = "|".join(map(re.escape, sorted(_RELATIONS, key=len, reverse=True)))


class Tregex(Grammar):
    relation_start = r"[<>$.,:]|=="

    def whole(self) -> Condition:
        return self.inside_brackets()

    def inside_brackets(self) -> Condition:
        ends_in_label = False

        def alternative() -> Condition:
            nonlocal ends_in_label
            if ends_in_label and self.scanner.peek(rf"[!@]*(?:{_LABEL}|/[^/]*/)\s*(?:[|)]|\Z)"):
                self.scanner.fail("write A|B with no spaces for either label, or repeat the relation after the |")
            start = self.scanner.position
            condition = self.related_node()
            text = self.scanner.text[start : self.scanner.position]
            ends_in_label = not text.endswith(")") and bool(re.search(rf"\s(?:{self.relation_start})", text))
            return condition

        return self.alternatives(alternative, r"\|")

    def description(self) -> Condition:
        if found := self.scanner.take(rf"=({NAME})"):
            return Like(self._known(found[1]))
        if found := self.scanner.take(rf"(@?)~({NAME})"):
            parts: list[Condition] = [Like(self._known(found[2]), views.categories if found[1] else views.labels)]
        else:
            is_negated = bool(self.scanner.take("!"))
            column, test, described = self._label()
            parts = [Not(described) if is_negated else described]
            parts += self.captures(column, test, allowed=not is_negated)
        if self.scanner.take("=(?!=)"):
            name = self.scanner.expect(NAME, "a name that begins with a letter")[0]
            if name in self.known:
                self.scanner.fail(f"this name is taken; a bare ={name} refers back to it", self.scanner.token_start)
            self.declare(name)
            parts.append(Named(name))
        return all_of(parts)

    def relation(self) -> Condition:
        if self.scanner.take(r"<\.\.\."):
            return self._exact_children()
        if found := self.scanner.take(r"[<>.,](?=\+)"):
            relation = self._unbroken_chain(_RELATIONS[found[0]])
        elif found := self.scanner.take(r"(<<<|<|>)(-?[0-9]{1,9})"):
            relation = self._numbered(found[1], int(found[2]))
        else:
            relation = _RELATIONS[self.scanner.expect(_SYMBOL, "a relation, such as < or $+")[0]]
        return Related(relation, self.node())

    def _known(self, name: str) -> str:
        if name not in self.known:
            self.scanner.fail(f"no node before this is named {name}", self.scanner.token_start)
        return name

    def _label(self) -> tuple[views.Column, ValueTest, Condition]:
        scanner = self.scanner
        column = views.categories if scanner.take("@") else views.labels
        if scanner.take(r"__(?!\w)"):
            return column, ANY_VALUE, ANY_NODE
        if scanner.take(r"_ROOT_"):
            return column, ANY_VALUE, Is(AT_TOP)
        if test := read_expression(scanner, whole=False):
            return column, test, Is(having(column, test.accepts))
        scanner.refuse(r"-?[0-9]", "a label that begins with a digit needs a regular expression, as in /^1984$/")
        scanner.refuse(r"[A-Z]+\*(?![\w*])", "* is no wildcard; write a regular expression, as in /^VB/")
        refuse_quoted(scanner)
        found = scanner.expect(rf"{_LABEL}(?:\|{_LABEL})*", "a label, a /regular expression/ or __")
        scanner.refuse(r"\.[*?]|\|/", "a regular expression goes between slashes, as in /^VB/", adjacent=True)
        cause = r"$ is the sister relation; a label with it needs a regular expression, as in /^PRP\$$/"
        scanner.refuse(r"\$(?:\s*(?:[)\]|]|\Z)|\s+[<>$=])", cause, adjacent=True)
        labels = found[0].split("|")
        if any(map(_WITH_FUNCTION_TAG.fullmatch, labels)):
            self.needs.add(FUNCTION_TAGS)
        test = one_of(labels)
        described = Is(having(column, test.accepts))
        if _WRAPPER_LABELS.intersection(labels):
            return column, test, AnyOf(described, Is(Relation(_wrapper_among, _wrapper_among)))
        return column, test, described

    def _numbered(self, symbol: str, number: int) -> Relation:
        if number == 0:
            self.scanner.fail("children and leaves count from 1, or back from -1", self.scanner.position - 1)
        if symbol == "<<<":
            return _to_nth_leaf(number)
        return _nth_child(number) if symbol == ">" else _nth_child(number).converse

    def _unbroken_chain(self, step: Relation) -> Relation:
        opener = self.scanner.expect(r"\+\s*([(\[]?)", "+")[1]
        if not (opener or self.scanner.peek("!?/")):
            self.scanner.fail("expected the label of the chain in brackets, as in <+(VP)")
        is_negated = self.scanner.take("!")
        _, _, link = self._label()
        if opener:
            self.scanner.expect(
                r"\)" if opener == "(" else r"\]", "the end of the chain's label, which has no relations"
            )
        through = (Not(link) if is_negated else link).narrow
        return path(step, repeated(path(Relation(through, through), step), least=0))

    def _exact_children(self) -> Condition:
        self.scanner.expect(r"\{", "the children in braces, as in <... { DT ; NN }")
        parts: list[Condition] = []
        with self.nested():
            for number in count(1):
                parts.append(Related(_nth_child(number).converse, self.related_node()))
                if self.scanner.expect("[;}]", "; or }")[0] == "}":
                    break
        return all_of([*parts, Not(Related(_nth_child(len(parts) + 1).converse, ANY_NODE))])
