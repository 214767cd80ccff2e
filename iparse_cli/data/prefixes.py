"""The tree of a sentence's first words."""

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import SHARED_PHRASES, Tree
from iparse_cli.data.words import Arcs, Columns

MAX_PREFIXED_WORDS = 1000
"""Each prefix is parsed afresh, so the time for all of them grows with the cube of the length."""


def cut_tree(tree: Tree, length: int) -> Tree:
    """The phrases that have begun within ``length`` words. Those that go on are cut there, and marked open."""
    begun = [phrase for phrase in tree.phrases if phrase.start < length]
    phrases = [SHARED_PHRASES[label, start, min(end, length)] for label, start, end in begun]
    is_open = [phrase.end > length for phrase in begun]
    functions = tree.functions and tree.functions[: len(begun)]
    return Tree(tree.words[:length], tree.pos[:length], phrases, tree.root, is_open=is_open, functions=functions)


def cut_sentence(sentence: Sentence, length: int) -> Sentence:
    """The first words with their annotation. A word whose head is still to come hangs from the root meanwhile."""
    tree, arcs = sentence.tree, sentence.arcs
    if arcs:
        arcs = Arcs([head if head <= length else 0 for head in arcs.heads[:length]], arcs.relations[:length])
    columns = Columns(*(column and column[:length] for column in sentence.columns))
    return Sentence(sentence.words[:length], tree=tree and cut_tree(tree, length), columns=columns, arcs=arcs)
