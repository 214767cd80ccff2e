"""A tree as linked nodes, which rules can look around in and rearrange."""

import re
from functools import lru_cache

from iparse_cli.conversion.penn import PUNCTUATION
from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.normalise import category
from iparse_cli.data.tree import TOP, TRACE_POS, Tree

NO_WORD = -1


class Node:
    """A phrase, or a leaf whose category is its part of speech."""

    __slots__ = (
        "category",
        "children",
        "fronted",
        "functions",
        "head",
        "head_child",
        "index",
        "parent",
        "relation",
        "word",
    )

    def __init__(self, category: str, functions: frozenset[str] = frozenset(), index: str = "") -> None:
        self.category = category
        self.functions = functions
        self.index = index
        """The number that links a trace with its antecedent."""
        self.children: list[Node] = []
        self.parent: Node | None = None
        self.word = ""
        """A leaf's word, in lower case."""
        self.head = NO_WORD
        """The number of the head word, from 0."""
        self.head_child: Node | None = None
        self.fronted: Node | None = None
        """For a clause that opens with a wh-phrase: that phrase, in the place where it is understood."""
        self.relation = ""
        """Set where the relation to the parent's head is known before the general rules run."""

    def adopt(self, children: list["Node"]) -> "Node":
        self.children = children
        for child in children:
            child.parent = self
        return self

    def mark(self, function: str) -> None:
        self.functions |= {function}

    def content(self) -> list["Node"]:
        return [child for child in self.children if child.category not in PUNCTUATION]

    def child(self, *categories: str) -> "Node | None":
        for child in self.children:
            if child.category in categories:
                return child
        return None

    def with_function(self, function: str) -> "Node | None":
        for child in self.children:
            if function in child.functions:
                return child
        return None

    def sibling(self, offset: int) -> "Node":
        """The next (1) or previous (-1) child of the same parent, or a blank node."""
        siblings = self.parent.children if self.parent else [self]
        at = siblings.index(self) + offset
        return siblings[at] if 0 <= at < len(siblings) else Node("")

    def edge(self, side: int) -> "Node":
        """The first (0) or last (-1) leaf."""
        node = self
        while node.children:
            node = node.children[side]
        return node

    def phrases(self) -> list["Node"]:
        """This node and the phrases under it, each before its children."""
        found = [self]
        for node in found:
            found += [child for child in node.children if child.children]
        return found


def linked(tree: Tree) -> tuple[Node, list[Node]]:
    """The root, and the leaves that are not traces."""
    root = Node(TOP)
    leaves: list[Node] = []
    path = [(root, len(tree.words) + 1)]
    phrases = tree.phrases[::-1]
    for position, (word, pos) in enumerate(zip(tree.words, tree.pos, strict=True)):
        while path[-1][1] <= position:
            path.pop()
        while phrases and phrases[-1].start == position:
            label, _, end = phrases.pop()
            path.append((_append(path[-1][0], Node(*_parse_label(label))), end))
        leaf = _append(path[-1][0], Node(pos))
        leaf.word = plain_spelling(word).lower()
        if pos != TRACE_POS:
            leaf.head = len(leaves)
            leaves.append(leaf)
    return root, leaves


def _append(parent: Node, child: Node) -> Node:
    child.parent = parent
    parent.children.append(child)
    return child


@lru_cache(maxsize=4096)
def _parse_label(label: str) -> tuple[str, frozenset[str], str]:
    name = category(label)
    index = re.search(r"-(\d+)", label)
    return name, frozenset(re.findall(r"-([A-Z]+)", label[len(name) :])), index[1] if index else ""
