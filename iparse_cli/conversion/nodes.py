"""A tree as linked nodes, which rules can look around in and rearrange."""

import re
from functools import lru_cache

from iparse_cli.conversion.penn import PUNCTUATION
from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.memo import Memo
from iparse_cli.data.normalise import category
from iparse_cli.data.tree import TOP, TRACE_POS, Tree
from iparse_cli.data.tree_index import find_parents

NO_WORD = -1

_LOWER_CASE: Memo[str, str] = Memo(lambda word: plain_spelling(word).lower())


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

    def adopt(self, children: list[Node]) -> Node:
        self.children = children
        for child in children:
            child.parent = self
        return self

    def mark(self, function: str) -> None:
        self.functions |= {function}

    def content(self) -> list[Node]:
        return [child for child in self.children if child.category not in PUNCTUATION]

    def child(self, *categories: str) -> Node | None:
        for child in self.children:
            if child.category in categories:
                return child
        return None

    def with_function(self, function: str) -> Node | None:
        for child in self.children:
            if function in child.functions:
                return child
        return None

    def sibling(self, offset: int) -> Node:
        """The next (1) or previous (-1) child of the same parent, or a blank node."""
        siblings = self.parent.children if self.parent else [self]
        at = siblings.index(self) + offset
        return siblings[at] if 0 <= at < len(siblings) else Node("")

    def edge(self, side: int) -> Node:
        """The first (0) or last (-1) leaf."""
        node = self
        while node.children:
            node = node.children[side]
        return node

    def phrases(self) -> list[Node]:
        """This node and the phrases under it, each before its children."""
        found = [self]
        for node in found:
            found += [child for child in node.children if child.children]
        return found


def linked(tree: Tree) -> tuple[Node, list[Node]]:
    """The root, and the leaves that are not traces."""
    root = Node(TOP)
    phrases = [Node(*_parse_label(label)) for label, _, _ in tree.phrases] + [root]  # NO_PARENT indexes the root.
    of_phrases, of_words = find_parents(tree)
    leaves: list[Node] = []
    for word, pos, above in zip(tree.words, tree.pos, of_words, strict=True):
        node = Node(pos)
        node.word = _LOWER_CASE[word]
        if pos != TRACE_POS:
            node.head = len(leaves)
            leaves.append(node)
        # A phrase joins its parent along with its first word, which keeps children in order.
        while True:
            node.parent = parent = phrases[above]
            parent.children.append(node)
            if len(parent.children) > 1 or parent is root:
                break
            node, above = parent, of_phrases[above]
    return root, leaves


@lru_cache(maxsize=4096)
def _parse_label(label: str) -> tuple[str, frozenset[str], str]:
    name = category(label)
    index = re.search(r"-(\d+)", label)
    return name, frozenset(re.findall(r"-([A-Z]+)", label[len(name) :])), index[1] if index else ""
