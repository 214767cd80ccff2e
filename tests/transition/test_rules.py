import numpy as np
import pytest

from iparse_cli.data.dependencies import is_tree
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import Arcs, Columns
from iparse_cli.transition.config import Inventory, LinearConfig
from iparse_cli.transition.linear import LinearScorer
from iparse_cli.transition.model import TransitionModel, label_masks
from iparse_cli.transition.rules import RULES, rules_followed
from iparse_cli.transition.searchers import LinearSearcher
from iparse_cli.transition.systems import ARC_EAGER, ARC_STANDARD, ARC_STANDARD_WITH_SWAP
from iparse_cli.transition.tagger import PosTagger
from iparse_cli.transition.tokens import PretrainedVectors

TAGS = [(upos, "_") for upos in ("NOUN", "VERB", "AUX", "DET", "ADV", "PUNCT")]
RELATIONS = ["nsubj", "nsubj:pass", "csubj", "obj", "conj", "aux", "det", "advmod", "case", "punct", "dep"]


def random_model(system, rules, seed):
    chance = np.random.default_rng(seed)

    def scorer(classes):
        features = ["s0.word + b0.word", "s1.word + s0.word + distance", "b0.word"]
        weights = chance.integers(-99, 99, 2**12 + classes, np.int16)
        return LinearScorer(LinearConfig(features, features, 12, 1, 0, 0), classes, weights)

    inventory = Inventory(TAGS, [*RELATIONS, "root"], ["root"], RELATIONS, system == ARC_STANDARD_WITH_SWAP, rules)
    searcher = LinearSearcher(scorer(len(inventory.labels)), system, label_masks(inventory))
    return TransitionModel(inventory, PretrainedVectors.none(), PosTagger(scorer(len(TAGS)), TAGS), searcher)


def random_parses(system, rules, seed):
    chance = np.random.default_rng(seed)
    sentences = [Sentence(list(map(str, chance.choice(list("abcdefghijkl"), 1 + n % 12)))) for n in range(120)]
    return list(random_model(system, rules, seed).analyse(sentences, False))


@pytest.mark.parametrize("system", [ARC_EAGER, ARC_STANDARD, ARC_STANDARD_WITH_SWAP])
@pytest.mark.parametrize("rule", RULES)
def test_even_a_random_model_keeps_to_a_rule(system, rule):
    assert rule not in rules_followed(parse for seed in range(3) for parse in random_parses(system, [], seed))
    parses = [parse for seed in range(3) for parse in random_parses(system, [rule], seed)]
    assert all(is_tree(parse.arcs.heads) for parse in parses)
    assert all(rule in rules_followed([parse]) for parse in parses)


def test_punctuation_heads_nothing_but_a_sentence_of_punctuation():
    for parse in random_parses(ARC_EAGER, list(RULES), 0):
        heads = {parse.columns.upos[head - 1] for head in parse.arcs.heads if head}
        assert "PUNCT" not in heads or set(parse.columns.upos) == {"PUNCT"}


def test_an_outer_subject_is_no_second_subject():
    def rules(first):
        arcs = Arcs([3, 3, 0], [first, "nsubj", "root"])
        return rules_followed([Sentence(list("abc"), columns=Columns(upos=["NOUN", "NOUN", "VERB"]), arcs=arcs)])

    assert rules("nsubj:outer") == list(RULES)
    assert set(RULES) - set(rules("csubj")) == {"one-subject"}
