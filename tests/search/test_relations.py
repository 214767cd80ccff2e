"""Every relation against its definition, on random trees, and random patterns against enumeration."""

import doctest
import random
from itertools import pairwise, product

import pytest
from strategies import conllu_sentence

import iparse_cli
from iparse_cli.search import pattern as pattern_module
from iparse_cli.search.pattern import Pattern
from iparse_cli.search.views import ArcView, BracketView


class Node:
    """A node of a naive tree. Its ``key`` is a label that no other has."""

    def __init__(self, key, parent=None):
        self.key, self.parent, self.children = key, parent, []
        if parent:
            parent.children.append(self)

    def ancestors(self):
        return [self.parent, *self.parent.ancestors()] if self.parent else []

    def all(self):
        return [self, *(node for child in self.children for node in child.all())]

    def leaves(self):
        return [node for node in self.all() if not node.children]

    def __str__(self):
        return f"({self.key} {' '.join(map(str, self.children))})" if self.children else self.key


def random_brackets(rng):
    """Labels are A or B, and a number."""
    numbers = iter(range(1000))

    def grow(parent, depth):
        node = Node(f"{rng.choice('AB')}{next(numbers)}", parent)
        if depth and (parent is None or rng.random() < 0.7):
            for _ in range(rng.choice([1, 1, 2, 3])):
                grow(node, depth - 1)
        else:
            Node(f"{rng.choice('AB')}{next(numbers)}", node)
        return node

    root = grow(None, 3)
    return root.all(), BracketView(next(iparse_cli.read(text=str(root), format="ptb")).tree)


def random_arcs(rng):
    nodes = [Node(f"{rng.choice('AB')}{place}") for place in range(rng.randint(1, 9))]
    order = rng.sample(nodes, len(nodes))
    for at, node in enumerate(order):
        node.place, node.arc = nodes.index(node), rng.choice("xy")
        node.parent = rng.choice(order[:at]) if at else None
    heads = [node.parent.place + 1 if node.parent else 0 for node in nodes]
    return nodes, ArcView(conllu_sentence([node.key for node in nodes], heads, [node.arc for node in nodes]))


def chain(low, high):
    """The (child, parent) links from one node up to another, or none if it is not above."""
    above = low.ancestors()
    return list(pairwise([low, *above[: above.index(high) + 1]])) if high in above else []


def dominates(through):
    return lambda a, b: bool(chain(b, a)) and all(through(*link) for link in chain(b, a))


def sister_gap(a, b):
    are_sisters = a.parent and a.parent is b.parent
    return a.parent.children.index(b) - a.parent.children.index(a) if are_sisters else 0


def word_gap(a, b):
    leaves = [a, *a.ancestors()][-1].leaves()
    return leaves.index(b.leaves()[0]) - leaves.index(a.leaves()[-1])


def precedes_through_a(a, b):
    between = (c for c in [a, *a.ancestors()][-1].all() if c.key[0] == "A" and word_gap(a, c) == 1)
    return word_gap(a, b) == 1 or (word_gap(a, b) > 1 and any(precedes_through_a(c, b) for c in between))


def with_converses(definitions):
    relations = {}
    for symbols, holds in definitions.items():
        symbol, *converses = symbols.split()
        relations |= {symbol: holds} | dict.fromkeys(converses, lambda a, b, holds=holds: holds(b, a))
    return relations


TREGEX = with_converses(
    {
        "< >": lambda a, b: b in a.children,
        "<< >>": dominates(lambda *_: True),
        "<, >, >1": lambda a, b: a.children[:1] == [b],
        "<- >- >` >-1": lambda a, b: a.children[-1:] == [b],
        "<2 >2": lambda a, b: a.children[1:2] == [b],
        "<-2 >-2": lambda a, b: a.children[-2:-1] == [b],
        "<: >:": lambda a, b: a.children == [b],
        "<<, >>,": dominates(lambda child, parent: parent.children[0] is child),
        "<<- >>- >>`": dominates(lambda child, parent: parent.children[-1] is child),
        "<<: >>:": dominates(lambda _, parent: len(parent.children) == 1),
        # No rule of the head table knows these labels, so the first child is the head.
        "<# >#": lambda a, b: a.children[:1] == [b],
        "<<# >>#": dominates(lambda child, parent: parent.children[0] is child),
        "<+(/A/) >+(/A/)": lambda a, b: bool(chain(b, a)) and all(up.key[0] == "A" for _, up in chain(b, a)[:-1]),
        "<+(!/A/)": lambda a, b: bool(chain(b, a)) and all(up.key[0] != "A" for _, up in chain(b, a)[:-1]),
        "<<<": lambda a, b: b is not a and b in a.leaves(),
        "<<<1": lambda a, b: a.leaves()[:1] == [b],
        "<<<2": lambda a, b: a.leaves()[1:2] == [b],
        "<<<-1": lambda a, b: a.leaves()[-1:] == [b],
        "<=": lambda a, b: b is a or b in a.children,
        "==": lambda a, b: a is b,
        ":": lambda a, b: True,
        "$": lambda a, b: sister_gap(a, b) != 0,
        "$+ $- $,": lambda a, b: sister_gap(a, b) == 1,
        "$++ $-- $,,": lambda a, b: sister_gap(a, b) > 0,
        "$.": lambda a, b: sister_gap(a, b) == 1,
        "$..": lambda a, b: sister_gap(a, b) > 0,
        ". ,": lambda a, b: word_gap(a, b) == 1,
        ".. ,,": lambda a, b: word_gap(a, b) > 0,
        ".+(/A/) ,+(/A/)": precedes_through_a,
    }
)
SEMGREX = with_converses(
    {
        "> <": lambda a, b: b.parent is a,
        ">x <x </x|z/": lambda a, b: b.parent is a and b.arc == "x",
        ">++x <--x": lambda a, b: b.parent is a and b.arc == "x" and a.place < b.place,
        ">-- <++": lambda a, b: b.parent is a and b.place < a.place,
        "<>x": lambda a, b: (b.parent is a and b.arc == "x") or (a.parent is b and a.arc == "x"),
        ">> <<": lambda a, b: bool(chain(b, a)),
        ">>x": lambda a, b: bool(chain(b, a)) and b.arc == "x",
        "<<x": lambda a, b: bool(chain(a, b)) and chain(a, b)[-1][0].arc == "x",
        "2,3>> 2,3<<": lambda a, b: 2 <= len(chain(b, a)) <= 3,
        "0,1>> 1,1<<": lambda a, b: b.parent is a,
        "1,2>>y": lambda a, b: 1 <= len(chain(b, a)) <= 2 and b.arc == "y",
        "==": lambda a, b: a is b,
        ". -": lambda a, b: a.place + 1 == b.place,
        ".. --": lambda a, b: a.place < b.place,
        "$+ $-": lambda a, b: a.parent is b.parent and a.place + 1 == b.place,
        "$++ $--": lambda a, b: a.parent is b.parent and a.place < b.place,
    }
)
LANGUAGES = {
    "tregex": (TREGEX, random_brackets, "/^{}/".format, "={}".format),
    "semgrex": (SEMGREX, random_arcs, "{{word:/{}.*/}}".format, "{{}}={}".format),
}


def found(text, view):
    """Each match's key, with the keys of its named nodes."""
    keys = view.sentence.words if isinstance(view, ArcView) else view.index.labels
    pattern = Pattern(text)
    matches = [(keys[node], {name: keys[at] for name, at in bound.items()}) for node, bound in pattern.find(view)]
    assert pattern.count(view) == len(matches)
    return matches


def test_example():
    assert doctest.testmod(pattern_module) == (0, 4)


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_relation_holds_as_defined(language):
    relations, random_tree, described, _ = LANGUAGES[language]
    rng = random.Random(0)
    unseen = set(relations)
    for nodes, view in (random_tree(rng) for _ in range(8)):
        for (symbol, holds), (first, second) in product(relations.items(), [("", ""), ("", "A"), ("A", "B")]):
            targets = [b for b in nodes if b.key.startswith(second)]
            partners = [(a, next((b for b in targets if holds(a, b)), None)) for a in nodes if a.key.startswith(first)]
            expected = [(a.key, {"b": b.key}) for a, b in partners if b]
            assert found(f"{described(first)} {symbol} {described(second)}=b", view) == expected, symbol
            assert found(f"{described(first)} !{symbol} {described(second)}", view) == [
                (a.key, {}) for a, b in partners if not b
            ]
            unseen -= {symbol} if expected else set()
    assert not unseen


@pytest.mark.parametrize("language", LANGUAGES)
def test_references_to_named_nodes_agree_with_enumeration(language):
    relations, random_tree, described, again = LANGUAGES[language]
    rng = random.Random(1)
    matched = 0
    for _ in range(150):
        nodes, view = random_tree(rng)
        symbols = rng.choices(list(relations), k=4)
        (p, q, r, s), (one, two, three, four) = symbols, map(relations.get, symbols)
        any_node, a_node, ref = described(""), described("A"), again("b")
        text = f"{any_node} {p} {any_node}=b [{q} ({a_node} !{r} {ref}) | !{s} {any_node}] ?{s} ({a_node}=c {r} {ref})"
        a_nodes = [node for node in nodes if node.key[0] == "A"]
        expected = []
        for a in nodes:
            for b in (b for b in nodes if one(a, b)):
                if any(two(a, c) and not three(c, b) for c in a_nodes) or not any(four(a, c) for c in nodes):
                    optional = [{"c": c.key} for c in a_nodes if four(a, c) and three(c, b)]
                    expected.append((a.key, {"b": b.key} | (optional[0] if optional else {})))
                    break
        assert found(text, view) == expected, text
        matched += bool(expected)
    assert matched > 75
