"""One network for both kinds of tree."""

import math
import random
from collections import Counter

import msgspec
import numpy as np
import pytest
import torch
from toy import VOCABULARY, saved, scores, settings

import iparse_cli
from iparse_cli.data.dependencies import is_tree
from iparse_cli.data.normalise import with_functions_apart, with_functions_in_labels
from iparse_cli.neural.config import ChartRecipe
from iparse_cli.neural.files import read_architecture
from iparse_cli.neural.heads.functions import FunctionHead
from iparse_cli.neural.heads.head import Marginals
from iparse_cli.neural.reanalysis import probability_lost
from iparse_cli.neural.training.inventories import inventories
from iparse_cli.scoring.function_tags import function_tag_counts
from iparse_cli.storage.model_folder import open_model
from iparse_cli.storage.recipes import read_recipe, typed

NONSENSE = [random.Random(seed).choices(VOCABULARY, k=1 + seed % 15) for seed in range(60)]


@pytest.fixture(scope="module")
def incremental_joint(train_joint, annotated):
    rules = ["--set", 'data.forbidden_children={S=["VBZ"], NP=["IN", "VBZ"]}']
    train_joint(annotated / "incremental", "--recipe", "incremental", *settings(readout__arc_width=32), *rules)
    return annotated / "incremental"


@pytest.fixture(params=["joint_model", "incremental_joint"])
def model(request):
    return request.getfixturevalue(request.param)


def test_every_head_learns(iparse, annotated, model):
    assert scores(iparse, annotated / "dev.mrg", model)["f1"] > 95
    dependencies = scores(iparse, annotated / "dev.conllu", model)
    assert all(dependencies[name] > 95 for name in ("las", "upos", "xpos", "ufeats", "lemmas"))
    gold = list(iparse_cli.read(annotated / "dev.mrg"))
    parser = iparse_cli.load(model)
    assert function_tag_counts(gold, parser.parse(gold, function_tags=True)).f1 > 95
    assert function_tag_counts(gold, parser.parse(gold)).predicted == 0


def test_the_same_sentences_are_joined(joint_model):
    assert "train.conllu: 300 trees joined" in (joint_model / "train.log").read_text()


def test_conllu_alone_trains_a_dependency_parser(iparse, train_joint, annotated, tmp_path):
    small = settings(bottleneck__tags=0, readout__arc_width=32, training__epochs=3)
    train_joint(tmp_path, "--recipe", "graph", *small, kinds=["conllu"])
    assert saved(tmp_path)["architecture"]["labels"] == []
    assert scores(iparse, annotated / "dev.conllu", tmp_path)["las"] > 95
    with pytest.raises(iparse_cli.UsageError, match="only dependencies"):
        list(iparse_cli.load(tmp_path).parse(["the otter"], k_best=2))


def test_nonsense_still_gets_possible_trees(model):
    for sentence in iparse_cli.load(model).parse(NONSENSE):
        (heads, relations), upos = sentence.arcs, sentence.columns.upos
        assert is_tree(heads) and [head == 0 for head in heads] == [name == "root" for name in relations]
        assert set(upos) == {"PUNCT"} or all(upos[head - 1] != "PUNCT" for head in heads if head)
        assert all(tag == "VERB" for tag, feats in zip(upos, sentence.columns.feats, strict=True) if feats != "_")


def test_no_word_stands_under_a_label_that_forbids_it(incremental_joint):
    for sentence in iparse_cli.load(incremental_joint).parse(NONSENSE, k_best=5):
        for tree, _ in sentence.alternatives:
            parents = [""] * len(tree.words)
            for label, start, end in tree.phrases:
                parents[start:end] = [label] * (end - start)
            assert not set(zip(parents, tree.pos, strict=True)) & {("S", "VBZ"), ("NP", "IN"), ("NP", "VBZ")}


def test_both_trees_come_from_the_tags_alone(iparse, incremental_joint):
    parser = iparse_cli.load(incremental_joint)
    for parsed in parser.parse(NONSENSE[:15]):
        (bare,) = parser.readout([parsed.tags])
        assert (bare.arcs, bare.tree.phrases, bare.columns[1:3]) == (
            parsed.arcs,
            parsed.tree.phrases,
            parsed.columns[1:3],
        )
    options, text = ["--model", incremental_joint, "--input", "tokens"], "the otter sees a crab .\n"
    read_out = iparse("readout", "--format", "conllu", stdin=iparse("tag", *options, stdin=text).stdout).stdout
    assert read_out == iparse("parse", *options, "--format", "conllu", stdin=text).stdout


def test_a_stream_gives_provisional_heads(incremental_joint):
    stream = iparse_cli.load(incremental_joint).stream()
    heads = [stream.push(word).arcs.heads for word in ["the", "otter", "sees"]]
    assert heads == [[0], [2, 0], [2, 3, 0]]


def test_k_best_trees_are_distinct_and_begin_with_the_parse(model):
    parser = iparse_cli.load(model)
    for ranked, plain in zip(parser.parse(NONSENSE, k_best=6), parser.parse(NONSENSE), strict=True):
        trees, log_probabilities = zip(*ranked.alternatives, strict=True)
        assert trees[0] == plain.tree and len({tuple(tree.phrases) for tree in trees}) == len(trees)
        assert list(log_probabilities) == sorted(log_probabilities, reverse=True)
        assert 0 < sum(map(math.exp, log_probabilities)) <= 1 + 1e-6


def test_reanalysis_is_what_earlier_phrases_lose():
    def lost(*prefixes):
        return probability_lost([Marginals(*map(np.array, zip(*rows, strict=True))) for rows in prefixes])

    noun, verb, clause = range(3)
    assert lost([(noun, 0, 1, 0.9)], [(noun, 0, 2, 0.6), (noun, 0, 1, 0.3), (verb, 1, 2, 0.5)]) == pytest.approx([0, 0])
    assert lost([(noun, 0, 1, 0.9)], [(noun, 0, 2, 0.2), (clause, 0, 2, 1)]) == pytest.approx([0, 0.7])


def test_function_tags_leave_a_label_and_return():
    (sentence,) = iparse_cli.read(text="(S (NP-SBJ-1 (NN rain)) (PP-PRD-LOC=2 (IN in)))", format="ptb")
    tree = with_functions_apart(sentence.tree)
    assert tree.functions == ["", "SBJ", "LOC-PRD"]
    labels = Counter(phrase.label for phrase in with_functions_in_labels(tree).phrases)
    assert labels == Counter(["S", "NP-SBJ", "PP-LOC-PRD"])


def test_a_function_tag_that_bundles_share_is_not_outvoted(joint_model):
    bundles = ["", "LOC-PRD", "PRD", "PRD-TMP"]
    head = FunctionHead(msgspec.structs.replace(read_architecture(open_model(str(joint_model))), functions=bundles))
    probabilities = torch.tensor([[0.35, 0.3, 0.1, 0.25], [0.6, 0.2, 0.1, 0.1], [0.2, 0.6, 0.1, 0.1]])
    assert [bundles[at] for at in head.safest(probabilities.log())] == ["PRD", "", "LOC-PRD"]


def test_fine_tuning_gives_no_feature_head_to_a_model_that_has_tables(annotated, joint_model):
    recipe, sentences = typed(read_recipe("joint"), ChartRecipe), list(iparse_cli.read(annotated / "dev.conllu"))
    with_head = read_architecture(open_model(str(joint_model)))
    with_tables = msgspec.structs.replace(with_head, feats=[], feats_of_upos={})
    assert inventories(recipe, sentences, with_head, prefixes=False)["feats"]
    assert not inventories(recipe, sentences, with_tables, prefixes=False)["feats"]
