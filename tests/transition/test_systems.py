import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import head_lists

from iparse_cli.data.dependencies import dependents_of, lifted, top_down
from iparse_cli.transition.greedy import follow, gold_policy
from iparse_cli.transition.oracles import WRONG, gold_trees, right_moves
from iparse_cli.transition.pseudo_projective import decode_lifts, encode_lifts
from iparse_cli.transition.systems import (
    ARC_EAGER,
    ARC_STANDARD,
    ARC_STANDARD_WITH_SWAP,
    HEAD,
    LABEL,
    NONE,
    apply_moves,
    initial_states,
    legal_moves,
    word_values,
)

SYSTEMS = [ARC_STANDARD, ARC_STANDARD_WITH_SWAP, ARC_EAGER]
ROW = np.arange(1)


@pytest.mark.parametrize("system", SYSTEMS)
@given(st.lists(head_lists(), min_size=1, max_size=4))
def test_replaying_the_oracle_gives_the_gold_tree(system, trees):
    trees = trees if system == ARC_STANDARD_WITH_SWAP else [lifted(tree) for tree in trees]
    labels = [list(range(len(tree))) for tree in trees]
    states = follow(system, np.array([len(tree) for tree in trees]), gold_policy(gold_trees(trees, labels)))
    assert word_values(states, HEAD).tolist() == [head for tree in trees for head in tree]
    assert word_values(states, LABEL).tolist() == [label for tree in labels for label in tree]


@pytest.mark.parametrize("system", SYSTEMS)
@given(st.integers(1, 12), st.integers(0, 10**6))
def test_any_legal_moves_end_in_one_tree(system, length, seed):
    chance = np.random.default_rng(seed)

    def at_random(step):
        assert (step.options != NONE).any()
        return (chance.random(step.options.shape) + (step.options != NONE)).argmax(axis=1), np.zeros(1, np.int64)

    heads = word_values(follow(system, np.array([length]), at_random), HEAD).tolist()
    assert heads.count(0) == 1
    assert len(top_down(dependents_of(heads))) == length + 1


def after(states, move):
    states = states.copy()
    apply_moves(ARC_EAGER, states, ROW, np.array([move]), np.zeros(1, np.int64))
    return states


def most_right_arcs(states, heads):
    """By trying every way to finish."""
    rows, options = legal_moves(ARC_EAGER, states, ROW)
    if not len(rows):
        return (word_values(states, HEAD) == heads).sum()
    return max(most_right_arcs(after(states, move), heads) for move in np.flatnonzero(options[0] != NONE))


@given(head_lists(max_words=5).map(lifted), st.integers(0, 10**6))
def test_the_dynamic_oracle_allows_exactly_the_moves_that_keep_the_gold_tree(heads, seed):
    gold, chance = gold_trees([heads], [[0] * len(heads)]), np.random.default_rng(seed)
    states = initial_states(ARC_EAGER, np.array([len(heads)]))
    for _ in range(2 * len(heads)):
        options = legal_moves(ARC_EAGER, states, ROW)[1]
        allowed = np.flatnonzero(right_moves(ARC_EAGER, True, states, ROW, options, *gold)[0] != WRONG).tolist()
        legal = np.flatnonzero(options[0] != NONE)
        assert allowed == [move for move in legal if most_right_arcs(after(states, move), heads) == len(heads)]
        states = after(states, chance.choice(allowed))


def test_the_dynamic_oracle_recovers_from_a_mistake():
    heads = [2, 0, 2, 5, 3, 2]
    gold, steps = gold_trees([heads], [[0] * 6]), []

    def slip_once(step):
        moves = (step.right_moves(gold, dynamic=True) != WRONG).argmax(axis=1)
        steps.append(moves)
        return moves * (len(steps) != 2), np.zeros(1, np.int64)  # A second SHIFT, which loses word 1's arc.

    found = word_values(follow(ARC_EAGER, np.array([6]), slip_once), HEAD).tolist()
    assert found[2:5] == heads[2:5]


def test_lifted_arcs_are_lowered_again():
    tree = [2, 3, 0, 3, 6, 2, 3], ["det", "nsubj", "root", "obl", "case", "nmod", "punct"]
    assert encode_lifts(*tree)[0] == [2, 3, 0, 3, 6, 3, 3]
    assert decode_lifts(*encode_lifts(*tree)) == tree


@given(head_lists(), st.data())
def test_lowering_always_leaves_a_tree(heads, data):
    labels = data.draw(st.lists(st.sampled_from(["a", "b", "a\tb", "b\ta"]), min_size=len(heads), max_size=len(heads)))
    lowered, _ = decode_lifts(heads, labels)
    assert lowered.count(0) == 1
    assert len(top_down(dependents_of(lowered))) == len(heads) + 1
