import doctest

from hypothesis import given
from hypothesis import strategies as st
from strategies import head_lists, trees

from iparse_cli.data import tree_index
from iparse_cli.data.dependencies import dependents_of
from iparse_cli.data.tree_index import NO_PARENT, find_parents, index_arcs, index_brackets
from iparse_cli.data.words import Arcs

SOME_BARE = st.tuples(st.just("word"), st.sampled_from(["NN", "NN", ""]))


def test_example():
    assert doctest.testmod(tree_index) == (0, 3)


@given(trees(SOME_BARE))
def test_a_parent_is_the_last_phrase_to_open_around_a_node(tree):
    def around(start, end, phrases):
        return max((at for at, p in enumerate(phrases) if p.start <= start and end <= p.end), default=NO_PARENT)

    parents = find_parents(tree)
    assert parents.of_phrases == [around(p.start, p.end, tree.phrases[:at]) for at, p in enumerate(tree.phrases)]
    assert parents.of_words == [around(at, at + 1, tree.phrases) for at in range(len(tree.words))]


@given(trees(SOME_BARE))
def test_children_tile_their_parent(tree):
    index = index_brackets(tree)
    assert [index.labels[node] for node in index.words] == tree.words
    assert all(index.labels) and index.parents.count(NO_PARENT) == 1
    for node, children in enumerate(index.children):
        covered = [word for child in children for word in range(index.starts[child], index.ends[child])]
        assert covered == ([] if node in index.words else list(range(index.starts[node], index.ends[node])))


@given(head_lists())
def test_arcs(heads):
    index = index_arcs(Arcs(heads, ["dep"] * len(heads)))
    assert [[child + 1 for child in children] for children in index.children] == dependents_of(heads)[1:]
