"""The distribution over bracketings and the spanning tree, against enumeration."""

import math
from itertools import combinations, product

import numpy as np
import pytest
import torch

from iparse_cli.data.dependencies import dependents_of, is_tree, top_down
from iparse_cli.neural.decoders.punctuation import with_punctuation_projective
from iparse_cli.neural.decoders.spanning_tree import best_forest, best_heads
from iparse_cli.neural.heads.relation_rules import RelationRules
from iparse_cli.neural.heads.span_distribution import SpanDistribution

CHAINS = [("NP",), ("S",), ("S", "VP")]
FORBIDDEN = {"S": ["V"], "VP": ["P"]}


def bracketings(spans):
    """Every set of labelled spans that do not cross."""
    found = [[]]
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        fitting = [tree for tree in found if not any(left < start < right < end for left, right, _ in tree)]
        found += [[*tree, (start, end, chain)] for tree in fitting for chain in range(len(CHAINS))]
    return found


def obeys(tree, pos, forbidden):
    for word, tag in enumerate(pos):
        around = [(end - start, chain) for start, end, chain in tree if start <= word < end]
        if around and tag in forbidden.get(CHAINS[min(around)[1]][-1], ()):
            return False
    return True


@pytest.mark.parametrize("forbidden", [{}, FORBIDDEN])
@pytest.mark.parametrize("pos", ["V", "NP", "NVP", "PVN"])
def test_k_best_and_marginals_are_those_of_enumeration(pos, forbidden):
    spans = list(combinations(range(len(pos) + 1), 2))
    log_odds = np.random.default_rng(len(pos)).normal(size=(len(spans), len(CHAINS)))
    distribution = SpanDistribution(CHAINS, forbidden)
    every = bracketings(spans)
    assert [distribution.is_possible(tree, pos) for tree in every] == [obeys(tree, pos, forbidden) for tree in every]
    weighted = [
        (sum(log_odds[spans.index((start, end)), chain] for start, end, chain in tree), tree)
        for tree in every
        if obeys(tree, pos, forbidden)
    ]
    weighted.sort(reverse=True)
    places = list(np.array(spans).T)
    for k in (1, 7, 40):
        ranked = distribution.best(log_odds, places, pos, k)
        assert [tree for _, tree in ranked] == [tree for _, tree in weighted[:k]]
        assert [weight for weight, _ in ranked] == pytest.approx([weight for weight, _ in weighted[:k]])

    total = sum(math.exp(weight) for weight, _ in weighted)
    expected = np.zeros_like(log_odds)
    for weight, tree in weighted:
        for start, end, chain in tree:
            expected[spans.index((start, end)), chain] += math.exp(weight) / total
    # Beside a longer sentence, so that padding is tested too.
    batch = [np.zeros(len(spans), int), *places]
    log_totals, marginals = distribution.summed(
        distribution.by_kind(torch.tensor(log_odds)).numpy(), batch, [pos, "NNNNN"]
    )
    assert log_totals[0] == pytest.approx(math.log(total))
    assert distribution.by_chain(marginals, torch.tensor(log_odds)).numpy() == pytest.approx(expected, abs=1e-9)


def test_a_flat_phrase_counts_once():
    """With even odds for one label, the total is the number of bracketings: the little Schröder numbers, doubled."""
    distribution = SpanDistribution([("X",)], {})
    for length, schroeder in enumerate([1, 1, 3, 11, 45, 197], 1):
        start, end = np.array(list(combinations(range(length + 1), 2))).T
        log_totals, _ = distribution.summed(np.zeros((len(start), 1)), [0 * start, start, end], ["N" * length])
        assert math.exp(log_totals[0]) == pytest.approx(schroeder * 2 ** (length + (length > 1)))


@pytest.mark.parametrize("length", [1, 2, 3, 4, 5])
def test_the_spanning_tree_and_forest_are_the_best_of_all(length):
    every = [list(heads) for heads in product(range(length + 1), repeat=length)]
    forests = np.array([heads for heads in every if len(top_down(dependents_of(heads))) > length])
    trees = np.array([heads for heads in every if is_tree(heads)])
    for seed in range(30):
        scores = np.random.default_rng(seed).normal(size=(length, length + 1))
        for decode, candidates in ((best_heads, trees), (best_forest, forests)):
            assert decode(scores) == candidates[scores[np.arange(length), candidates].sum(1).argmax()].tolist()


def test_punctuation_takes_its_best_head_that_crosses_no_arc():
    # The mark, word 3, lies under the arc from 4 to 2, and so cannot reach 1 or 5.
    scores = np.tile([9.0, 8, 1, 0, 2, 7], (5, 1))
    assert with_punctuation_projective([0, 4, 1, 1, 1], [2], scores) == [0, 4, 4, 1, 1]
    assert with_punctuation_projective([0, 4, 2, 1, 1], [2], scores) == [0, 4, 2, 1, 1]


def test_only_a_fixed_expression_makes_an_adverb_of_a_preposition():
    relations, heads, places = ["advmod", "fixed", "nsubj", "obl", "root"], np.array([3, 1, 0]), np.arange(1, 4)
    for second, expected in ((1, 0), (2, 3)):
        scores = np.float32([[2, 0, 0, 1, 0], np.eye(5)[second], np.eye(5)[4]])
        chosen = RelationRules(relations, {}).choose(scores, ["ADP", "NOUN", "VERB"], places, heads, is_prefix=False)
        assert chosen == [expected, second, 4]


def test_relations_obey_the_rules_whatever_the_scores():
    relations = ["conj", "csubj", "nsubj", "nsubj:outer", "obj", "obl", "punct", "root"]
    rules = RelationRules(relations, {"PUNCT": ["punct"], "NOUN": [name for name in relations if name != "punct"]})
    upos, heads, places = ["NOUN"] * 5 + ["PUNCT"], np.array([3, 3, 0, 3, 3, 3]), np.arange(1, 7)
    for seed in range(50):
        scores = np.random.default_rng(seed).normal(size=(12, len(relations))).astype(np.float32)
        chosen = rules.choose(scores, upos * 2, np.tile(places, 2), np.tile(heads, 2), is_prefix=False)
        for names in ([relations[number] for number in half] for half in (chosen[:6], chosen[6:])):
            assert [name == "root" for name in names] == list(heads == 0)
            assert names.index("punct") == 5 and "conj" not in names[:2]
            assert names.count("nsubj") + names.count("csubj") <= 1 and names.count("obj") <= 1
