import json
import math
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from toy import settings

import iparse_cli
from iparse_cli import Sentence
from iparse_cli.analysis.attention import Ablation, Window, plan_conditions, score_conditions
from iparse_cli.analysis.tag_comparison import compare_tags
from iparse_cli.data.tree import Tree


@pytest.fixture(scope="module")
def factored_model(iparse, toy, tiny_chart):
    """Bidirectional, with a bottleneck."""
    choices = settings(readout__attention="factored", readout__layers=2, encoder__causal="false", training__epochs=4)
    iparse("train", toy / "train.mrg", "--dev", toy / "dev.mrg", "--out", toy / "factored", *tiny_chart, *choices)
    return toy / "factored"


@pytest.fixture
def analyze(iparse, tmp_path):
    """The JSON, and the texts in the plot."""

    def run(*arguments):
        result = json.loads(iparse("analyze", *arguments, "--json", "--plot", tmp_path / "plot.svg").stdout)
        return result, {text.text for text in ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}text")}

    return run


def test_tag_counts_and_entropy(iparse, analyze, toy, factored_model):
    result, texts = analyze("tags", toy / "dev.mrg", "--model", factored_model)
    parsed = iparse_cli.load(factored_model).parse(iparse_cli.read(toy / "dev.mrg"))
    counts = Counter(tag for sentence in parsed for tag in sentence.tags)
    assert {entry["tag"]: entry["count"] for entry in result["tags"]} == counts
    shares = [count / counts.total() for count in counts.values()]
    assert result["entropy"] == pytest.approx(-sum(share * math.log2(share) for share in shares))
    assert iparse("analyze", "tags", toy / "dev.mrg", "--model", factored_model).stdout.splitlines()[-1] in texts


def test_contexts_come_from_the_given_tree(iparse, toy_model):
    gold = "(TOP (A (B (P the) (Q old) (R otter)) (C (S sees))) (T .))"
    result = iparse("analyze", "tags", "--input", "ptb", "--json", "--model", toy_model, stdin=gold)
    tags = json.loads(result.stdout)["tags"]
    assert {context for tag in tags for context in tag["contexts"]} == {"A>[B", "A>B", "A>B]", "A>[C]", "TOP"}
    assert {pos for tag in tags for pos in tag["pos"]} == set("PQRST")


def test_shared_words_face_each_other():
    first, second = (
        Sentence(words, tags=tags, tree=Tree(words, ["X"] * len(words), []))
        for words, tags in [(["a", "b", "c"], [1, 2, 3]), (["a", "x", "b", "c"], [1, 7, 5, 3])]
    )
    comparison = compare_tags(first, second)
    rows = [line.split() for line in str(comparison).splitlines()[1:5]]
    assert rows == [["a", "1", "a", "1"], ["≠", "x", "7"], ["b", "2", "≠", "b", "5"], ["c", "3", "c", "3"]]
    assert comparison.parting == 1 and compare_tags(first, first).parting is None


def test_compared_words_stay_text(analyze, toy_model):
    sentences = ["the otter sees $\\x^$", "the otter sees a crab"]
    result, texts = analyze("tags", "--compare", *sentences, "--input", "tokens", "--model", toy_model)
    assert result["parting"] >= 3 and "$\\x^$" in texts


def test_attention_agrees_with_eval(iparse, analyze, toy, factored_model):
    gold = toy / "dev.mrg"
    result, texts = analyze("attention", gold, "--model", factored_model, "--window", 1, "--window", 99)
    f1 = iparse_cli.evaluate(gold, iparse_cli.load(factored_model).parse(iparse_cli.read(gold))).f1
    assert result["f1"] == f1 and [window["f1"] for window in result["windows"][2:]] == [f1, f1]
    assert len(result["ablations"]) == 6 and "position 1-2" in texts


def test_each_condition_is_applied_and_undone(toy, factored_model):
    parser, seen = iparse_cli.load(factored_model), []

    def record(context, _):
        seen.append(([layer.silenced_factor for layer in context.layers], context.config.window))

    parser.network.context.register_forward_pre_hook(record)
    conditions = [Ablation("content", range(2, 3)), Window(3, "strict"), Ablation("position", range(1, 3)), None]
    score_conditions(parser, [next(iparse_cli.read(toy / "dev.mrg"))], conditions)
    assert seen == [([None, 0], 0), ([None, None], 3), ([1, 1], 0), ([None, None], 0)]


def test_eight_layers_give_the_papers_rows(factored_model):
    parser = iparse_cli.load(factored_model)
    parser.network.architecture.readout.layers = 8
    spans = [ablation.span for ablation in plan_conditions(parser, [])[1:]]
    assert spans == ["1-8", "1-8", "5-8", "1-4", "7-8", "1-2", *"12345678" * 2]


def test_unfactored_attention_gets_only_windows(iparse, toy, toy_model):
    result = iparse("analyze", "attention", toy / "dev.mrg", "--model", toy_model, "--window", 2)
    assert "only windows" in result.stderr and "relaxed" in result.stdout and "content" not in result.stdout


def test_embeddings_are_seeded_and_put_like_with_like(iparse, analyze):
    result, texts = analyze("embeddings")
    pos = {point["name"]: point for point in result["pos"]}
    noun, plural, comma = (np.array([pos[n]["x"], pos[n]["y"]]) for n in ("NOUN/NN", "NOUN/NNS", "PUNCT/,"))
    assert "NOUN/NNS" in pos["NOUN/NN"]["nearest"] and np.linalg.norm(noun - plural) < np.linalg.norm(noun - comma)
    assert {"nsubj", "NOUN/NN"} <= texts and "root" not in texts
    row = next(line for line in iparse("analyze", "embeddings").stdout.splitlines() if line.startswith("NOUN/NN "))
    assert row.split()[1:3] == [f"{value:.2f}" for value in noun]


def test_a_perceptron_has_no_embeddings(iparse, toy, tmp_path):
    tiny = settings(tagger__bits=12, tagger__epochs=1, tagger__folds=2, linear__bits=12, linear__epochs=1)
    iparse("train", toy / "dev.conllu", "--dev", toy / "dev.conllu", "--out", tmp_path, "--recipe", "malt", *tiny)
    assert "is a perceptron" in iparse("analyze", "embeddings", "--model", tmp_path, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["tags", "--model", "en-transition"], 1, "has no tags"),
        (["attention", "-", "--model", "en-transition"], 1, "has no attention"),
        (["embeddings", "--model", "en-incremental"], 1, "not a transition parser"),
        (["embeddings", "--plot", "map.txt"], 2, ".png, .svg or .pdf"),
        (["tags", "a.txt", "--compare", "a", "b"], 2, "takes no FILE"),
        (["tags", "--compare", "a", " "], 2, "needs a word"),
    ],
)
def test_refusals(iparse, arguments, status, message):
    assert message in iparse("analyze", *arguments, status=status).stderr
