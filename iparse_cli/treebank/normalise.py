"""The one normalisation that training and scoring share."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, chain, islice

from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.tree import TOP, TRACE_POS, Phrase, Tree

Chain = tuple[str, ...]
"""The labels of all phrases over the same words, outermost first."""

_FUNCTION_TAGS = re.compile(r"(?<=.)[-=].*")
_PENN_CATEGORIES = re.compile(r"S|SBARQ?|SINV|SQ|(WH)?(ADJ|ADV|N|P)P|VP|QP|UCP|FRAG|INTJ|PRN|NML|NX|X")
_TREES_SAMPLED = 100


def normalise(tree: Tree, *, keep_traces: bool = False, keep_function_tags: bool = False) -> Tree:
    """The tree under ``TOP``, without traces, the phrases they leave empty, function tags or indices."""
    words, pos, phrases = tree.words, tree.pos, tree.phrases
    position: range | list[int] = range(len(words) + 1)
    if not keep_traces and TRACE_POS in pos:
        position = [0, *accumulate(tag != TRACE_POS for tag in pos)]
        words, pos = tree.spoken_words(), [tag for tag in pos if tag != TRACE_POS]
    phrases = [
        Phrase(label if keep_function_tags else category(label), position[start], position[end])
        for label, start, end in phrases
        if label and position[start] < position[end]
    ]
    return Tree(words, pos, phrases, TOP)


@lru_cache(maxsize=4096)
def category(label: str) -> str:
    """``NP`` for ``NP-SBJ-1`` or ``NP=2``."""
    return label if label.startswith("-") else _FUNCTION_TAGS.sub("", label)


def unary_chains(tree: Tree) -> dict[tuple[int, int], Chain]:
    """One label for each span that has any phrase, as a chart parser needs."""
    chains: dict[tuple[int, int], Chain] = {}
    for label, start, end in tree.phrases:
        chains[start, end] = (*chains.get((start, end), ()), label)
    return chains


def unwrap_unusual_roots(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Recognise a file's root wrapper by its behaviour, where its name is not a usual one.

    A wrapper tops every tree, occurs nowhere else, and mostly has a single child.
    """
    sentences = iter(sentences)
    for first in sentences:
        if first.tree:
            break
        yield first
    else:
        return
    # Reading ahead delays output, so a file that starts with a usual wrapper is spared it.
    sample = [first, *islice(sentences, _TREES_SAMPLED if first.tree.root is None else 0)]
    wrapper = _wrapper_of([sentence.tree for sentence in sample if sentence.tree])
    for sentence in chain(sample, sentences):
        tree = sentence.tree
        if tree and tree.root is None and tree.phrases and tree.phrases[0].label == wrapper:
            sentence.tree = replace(tree, phrases=tree.phrases[1:], root=wrapper)
        yield sentence


def _wrapper_of(trees: list[Tree]) -> str | None:
    if not trees or any(tree.root is not None or not tree.phrases for tree in trees):
        return None
    label = trees[0].phrases[0].label
    everywhere_on_top = all(tree.phrases[0].label == label for tree in trees)
    found_below = any(phrase.label == label for tree in trees for phrase in tree.phrases[1:])
    unary = sum(len(unary_chains(tree)[0, len(tree.words)]) > 1 or len(tree.words) == 1 for tree in trees)
    is_category = _PENN_CATEGORIES.fullmatch(category(label))
    return label if everywhere_on_top and not found_below and not is_category and 2 * unary > len(trees) else None
