"""The one normalisation that training and scoring share."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain, compress

from iparse_cli.data.memo import Memo
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import SHARED_PHRASES, TOP, TRACE_POS, Phrase, Tree

Chain = tuple[str, ...]
"""The labels of all phrases over the same words, outermost first."""

_FUNCTION_TAGS = re.compile(r"(?<=.)[-=|].*")
_PENN_CATEGORIES = re.compile(r"S|SBARQ?|SINV|SQ|(WH)?(ADJ|ADV|N|P)P|VP|QP|UCP|FRAG|INTJ|PRN|NML|NX|X")


def normalise(tree: Tree, *, keep_traces: bool = False, keep_function_tags: bool = False) -> Tree:
    """The tree under ``TOP``, without traces, the phrases they leave empty, function tags or indices."""
    words, pos, phrases = tree.words, tree.pos, tree.phrases
    if keep_traces or TRACE_POS not in pos:
        if not keep_function_tags:
            phrases = list(map(_WITHOUT_FUNCTION_TAGS.__getitem__, phrases))
        return Tree(words, pos, [phrase for phrase in phrases if phrase[0]], TOP)
    is_word = [tag != TRACE_POS for tag in pos]
    position = [0, *accumulate(is_word)]
    phrases = [
        SHARED_PHRASES[label if keep_function_tags else _CATEGORIES[label], first, last]
        for label, start, end in phrases
        if (first := position[start]) < (last := position[end]) and label
    ]
    return Tree(list(compress(words, is_word)), list(compress(pos, is_word)), phrases, TOP)


def with_functions_apart(tree: Tree) -> Tree:
    """The normalised tree, with its function tags, less their indices, in ``functions``."""
    if tree.functions is not None:
        return tree
    tree = normalise(tree, keep_function_tags=True)
    functions = [_FUNCTIONS[phrase.label] for phrase in tree.phrases]
    return replace(normalise(tree), functions=functions)


def with_functions_in_labels(tree: Tree) -> Tree:
    """The inverse: ``NP`` with the function ``SBJ`` becomes ``NP-SBJ``."""
    if tree.functions is None:
        return tree
    phrases = [
        SHARED_PHRASES[f"{label}-{bundle}" if bundle else label, start, end]
        for (label, start, end), bundle in zip(tree.phrases, tree.functions, strict=True)
    ]
    return replace(tree, phrases=phrases, functions=None)


def category(label: str) -> str:
    """``NP`` for ``NP-SBJ-1`` or ``NP=2``, and ``ADVP`` for the undecided ``ADVP|PRT``."""
    return label if label.startswith("-") else _FUNCTION_TAGS.sub("", label)


def _functions(label: str) -> str:
    """Treebanks write several tags in any order."""
    return "-".join(sorted(part for part in re.split("[-=]", label.removeprefix(category(label))) if part.isalpha()))


_CATEGORIES = Memo(category)
_FUNCTIONS = Memo(_functions)
_WITHOUT_FUNCTION_TAGS: Memo[Phrase, Phrase] = Memo(lambda phrase: phrase._replace(label=_CATEGORIES[phrase.label]))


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
