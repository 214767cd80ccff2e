"""The links that a walk over a tree needs, for brackets and for arcs. Nothing here changes the tree."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from iparse_cli.data.tree import BARE, Tree
from iparse_cli.data.words import Arcs

NO_PARENT = -1


class Parents(NamedTuple):
    """The index of the smallest phrase around each phrase, and around each word."""

    of_phrases: list[int]
    of_words: list[int]


def find_parents(tree: Tree) -> Parents:
    """The wrapper is not a phrase, so its children have ``NO_PARENT``."""
    _, starts, ends = _columns_of(tree.phrases)
    return Parents(*_parents(starts, ends, len(tree.words)))


def _columns_of(phrases: Sequence[tuple[str, int, int]]) -> Iterable[tuple]:
    return zip(*phrases, strict=True) if phrases else ((), (), ())


def _parents(starts: tuple[int, ...], ends: tuple[int, ...], word_count: int) -> tuple[list[int], list[int]]:
    of_phrases: list[int] = []
    of_words: list[int] = []
    ends += (word_count + 1,)  # NO_PARENT indexes the last of these.
    around, position = NO_PARENT, 0
    for index, start in enumerate((*starts, word_count)):
        while position < start:
            of_words.append(around)
            position += 1
            while ends[around] == position:
                around = of_phrases[around]
        of_phrases.append(around)
        around = index
    return of_phrases[:-1], of_words


@dataclass
class TreeIndex:
    """Nodes are numbers, which index every list here. Sorted by start and then by number, they are in reading order.

    >>> from iparse_cli.data.tree import Phrase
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
    labels, starts, ends = _columns_of(tree.phrases if tree.root is None else [(tree.root, 0, count), *tree.phrases])
    of_phrases, of_words = _parents(starts, ends, count)
    word_starts, word_ends = list(range(count)), list(range(1, count + 1))
    tags, of_tags, tag_starts, tag_ends = tree.pos, of_words, word_starts, word_ends
    if BARE not in tags:
        of_words = list(range(len(labels), len(labels) + count))
    else:  # A bare word, as in (NP the dog), hangs from its phrase.
        tag_starts = [position for position in word_starts if tags[position] != BARE]
        tag_ends = [position + 1 for position in tag_starts]
        tags, of_tags = [tags[position] for position in tag_starts], [of_words[position] for position in tag_starts]
        for node, position in enumerate(tag_starts, len(labels)):
            of_words[position] = node
    first_word = len(labels) + len(tags)
    return TreeIndex(
        [*labels, *tags, *tree.words],
        [*of_phrases, *of_tags, *of_words],
        [*starts, *tag_starts, *word_starts],
        [*ends, *tag_ends, *word_ends],
        range(first_word, first_word + count),
    )


def index_arcs(arcs: Arcs) -> TreeIndex:
    """The nodes are the words, from 0, each labelled with its relation to its head. Every head must be set."""
    words = range(len(arcs.heads))
    return TreeIndex(arcs.relations, [head - 1 for head in arcs.heads], words, range(1, len(words) + 1), words)
