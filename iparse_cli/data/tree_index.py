"""The links that a walk over a tree needs, for brackets and for arcs. Nothing here changes the tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from iparse_cli.data.tree import BARE, Phrase, Tree
from iparse_cli.data.words import Arcs

NO_PARENT = -1


class Parents(NamedTuple):
    """The index of the smallest phrase around each phrase, and around each word."""

    of_phrases: list[int]
    of_words: list[int]


def find_parents(tree: Tree) -> Parents:
    """The wrapper is not a phrase, so its children have ``NO_PARENT``."""
    of_phrases: list[int] = []
    of_words = [NO_PARENT] * len(tree.words)
    ends = [end for _, _, end in tree.phrases] + [len(tree.words) + 1]  # NO_PARENT indexes the last of these.
    around, position = NO_PARENT, 0
    for index, (_, start, _) in enumerate([*tree.phrases, ("", len(tree.words), 0)]):
        while True:
            if ends[around] <= position:
                around = of_phrases[around]
            elif position < start:
                of_words[position] = around
                position += 1
            else:
                break
        of_phrases.append(around)
        around = index
    return Parents(of_phrases[:-1], of_words)


@dataclass
class TreeIndex:
    """Nodes are numbers, which index every list here. Sorted by start and then by number, they are in reading order.

    >>> index = index_brackets(Tree(["Otters", "swim"], ["NNS", "VBP"], [Phrase("S", 0, 2), Phrase("VP", 1, 2)]))
    >>> [index.labels[child] for child in index.children[1]]
    ['NNS', 'VP']
    """

    labels: Sequence[str]
    parents: Sequence[int]
    starts: Sequence[int]
    ends: Sequence[int]
    """A node stands over the words from its start up to its end, traces included."""
    words: range
    """The nodes that are words, from left to right."""

    @cached_property
    def children(self) -> list[list[int]]:
        """Each node's, from left to right."""
        children: list[list[int]] = [[] for _ in range(len(self.parents) + 1)]
        parents = self.parents
        for node in sorted(range(len(parents)), key=self.starts.__getitem__):
            children[parents[node]].append(node)
        return children[:-1]  # The last holds those with NO_PARENT.


def index_brackets(tree: Tree) -> TreeIndex:
    """The nodes are the wrapper if there is one, then the phrases, the parts of speech and the words."""
    count = len(tree.words)
    if tree.root is not None:
        tree = Tree(tree.words, tree.pos, [Phrase(tree.root, 0, count), *tree.phrases], None)
    labels, starts, ends = zip(*tree.phrases, strict=True) if tree.phrases else ((), (), ())
    of_phrases, of_words = find_parents(tree)
    tagged: Sequence[int] = range(count)
    tags, of_tags = tree.pos, of_words
    if BARE not in tags:
        of_words = list(range(len(labels), len(labels) + count))
    else:  # A bare word, as in (NP the dog), hangs from its phrase.
        tagged = [position for position in tagged if tags[position] != BARE]
        tags, of_tags = [tags[position] for position in tagged], [of_words[position] for position in tagged]
        for node, position in enumerate(tagged, len(labels)):
            of_words[position] = node
    first_word = len(labels) + len(tags)
    return TreeIndex(
        [*labels, *tags, *tree.words],
        of_phrases + of_tags + of_words,
        [*starts, *tagged, *range(count)],
        [*ends, *[position + 1 for position in tagged], *range(1, count + 1)],
        range(first_word, first_word + count),
    )


def index_arcs(arcs: Arcs) -> TreeIndex:
    """The nodes are the words, from 0, each labelled with its relation to its head. Every head must be set."""
    words = range(len(arcs.heads))
    return TreeIndex(arcs.relations, [head - 1 for head in arcs.heads], words, range(1, len(words) + 1), words)
