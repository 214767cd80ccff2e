"""The one normalisation that training and scoring share."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain, compress

from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.tree import TOP, TRACE_POS, Tree, shared_phrase

Chain = tuple[str, ...]
"""The labels of all phrases over the same words, outermost first."""

_FUNCTION_TAGS = re.compile(r"(?<=.)[-=].*")
_PENN_CATEGORIES = re.compile(r"S|SBARQ?|SINV|SQ|(WH)?(ADJ|ADV|N|P)P|VP|QP|UCP|FRAG|INTJ|PRN|NML|NX|X")


def normalise(tree: Tree, *, keep_traces: bool = False, keep_function_tags: bool = False) -> Tree:
    """The tree under ``TOP``, without traces, the phrases they leave empty, function tags or indices."""
    words, pos, phrases = tree.words, tree.pos, tree.phrases
    has_traces = not keep_traces and TRACE_POS in pos
    if not has_traces and all(map(_is_bare_category, {phrase[0] for phrase in phrases})):
        return Tree(words, pos, phrases, TOP)
    position: Sequence[int] = range(len(words) + 1)
    if has_traces:
        is_word = [tag != TRACE_POS for tag in pos]
        position = [0, *accumulate(is_word)]
        words, pos = list(compress(words, is_word)), list(compress(pos, is_word))
    phrases = [
        shared_phrase(label if keep_function_tags else category(label), first, last)
        for label, start, end in phrases
        if (first := position[start]) < (last := position[end]) and label
    ]
    return Tree(words, pos, phrases, TOP)


@lru_cache(maxsize=4096)
def category(label: str) -> str:
    """``NP`` for ``NP-SBJ-1`` or ``NP=2``."""
    return label if label.startswith("-") else _FUNCTION_TAGS.sub("", label)


@lru_cache(maxsize=4096)
def _is_bare_category(label: str) -> bool:
    return bool(label) and category(label) == label


def unary_chains(tree: Tree) -> dict[tuple[int, int], Chain]:
    """One label for each span that has any phrase, as a chart parser needs."""
    chains: dict[tuple[int, int], Chain] = {}
    for label, start, end in tree.phrases:
        chains[start, end] = (*chains.get((start, end), ()), label)
    return chains


def unwrap_unusual_roots(*files: Sequence[Sentence]) -> None:
    """Recognise each file's root wrapper by its behaviour, where its name is not a usual one.

    A wrapper tops every tree, mostly over a single child, and is an ordinary phrase in none of the files.
    """
    forests = [[sentence.tree for sentence in sentences if sentence.tree] for sentences in files]
    for trees in forests:
        if not trees or any(tree.root is not None or not tree.phrases for tree in trees):
            continue
        label = trees[0].phrases[0].label
        if _PENN_CATEGORIES.fullmatch(category(label)) or any(tree.phrases[0].label != label for tree in trees):
            continue
        ordinary = (phrase for tree in chain(*forests) for phrase in tree.phrases[tree.root is None :])
        unary = sum(len(unary_chains(tree)[0, len(tree.words)]) > 1 or len(tree.words) == 1 for tree in trees)
        if 2 * unary > len(trees) and all(phrase.label != label for phrase in ordinary):
            for tree in trees:
                tree.root, tree.phrases = label, tree.phrases[1:]
