import pytest

from iparse_cli.data.prefixes import cut_tree
from iparse_cli.data.tree import Phrase, Tree

PHRASES = [Phrase("S", 0, 4), Phrase("NP", 0, 1), Phrase("VP", 1, 4), Phrase("NP", 2, 4)]
TREE = Tree(["otters", "eat", "the", "crab"], ["NNS", "VBP", "DT", "NN"], PHRASES)


@pytest.mark.parametrize(
    ("length", "phrases", "is_open"),
    [
        (1, [("S", 0, 1), ("NP", 0, 1)], [True, False]),
        (3, [("S", 0, 3), ("NP", 0, 1), ("VP", 1, 3), ("NP", 2, 3)], [True, False, True, True]),
        (4, PHRASES, [False] * 4),
    ],
)
def test_phrases_that_go_on_are_cut_and_open(length, phrases, is_open):
    cut = cut_tree(TREE, length)
    assert (cut.words, cut.pos) == (TREE.words[:length], TREE.pos[:length])
    assert (cut.phrases, cut.is_open) == (phrases, is_open)
