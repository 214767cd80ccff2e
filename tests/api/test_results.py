import copy
from dataclasses import replace

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import conllu_sentence, read, trees

import iparse_cli
from iparse_cli import DataError, Phrase, Sentence
from iparse_cli.formats.brackets import format_brackets

RAIN = "(TOP (S (NP (NN Rain)) (VP (VBD fell))))"


@given(trees(st.tuples(st.sampled_from("abc"), st.just("NN"))), st.sampled_from(["TOP", ""]))
def test_to_nltk_agrees_with_nltks_reader(tree, root):
    tree = replace(tree, root=root)
    assert Sentence(tree.words, tree=tree).to_nltk() == nltk.Tree.fromstring(format_brackets(tree))


def test_to_nltk_takes_what_nltks_reader_refuses(cases):
    assert read("(NP (SYM \\) (-LRB- -LRB-))")[0].to_nltk().pos() == [("\\", "SYM"), ("(", "-LRB-")]
    (deep,) = iparse_cli.read(cases / "deep-nesting.mrg")
    node, depth = deep.to_nltk(), 0
    while isinstance(node, nltk.Tree):
        node, depth = node[-1], depth + 1
    assert (node, depth) == ("works", 1204)


def test_either_kind_of_tree_gives_both_objects():
    tokens = read(RAIN)[0].to_conllu()
    assert [(token["form"], token["head"]) for token in tokens] == [("Rain", 2), ("fell", 0)]
    dependencies = conllu_sentence(["Rain", "fell"], [2, 0], ["nsubj", "root"], ["NOUN", "VERB"], ["NN", "VBD"])
    assert dependencies.to_nltk() == nltk.Tree.fromstring(RAIN)


def test_to_conllu_keeps_comments_and_multiword_tokens(cases):
    tokens = next(iparse_cli.read(cases / "comments-and-misc.conllu")).to_conllu()
    assert tokens.metadata["sent_id"] == "story-1-1" and tokens[1]["id"] == (2, "-", 3)


def test_a_sentence_with_no_tree():
    with pytest.raises(DataError, match="no tree"):
        Sentence(["Rain"]).to_nltk()
    assert Sentence(["Rain"])._repr_svg_() is None and Sentence([]).to_conllu() == []


def test_a_notebook_gets_a_picture():
    assert ">Rain</text>" in read(RAIN)[0]._repr_svg_()


def test_text_of_keeps_the_users_spacing():
    (sentence,) = read(" Ann’s  (old)\tdog ran.", "lines")
    assert sentence.text_of(Phrase("NP", 0, 6)) == "Ann’s  (old)\tdog"


@pytest.mark.parametrize(
    ("start", "end", "text"), [(1, 3, "can't"), (0, 2, "We ca"), (2, 4, "n't find"), (4, 7, "# 9."), (3, 3, "")]
)
def test_text_of_follows_conllu_tokens(cases, start, end, text):
    assert next(iparse_cli.read(cases / "comments-and-misc.conllu")).text_of(Phrase("X", start, end)) == text


def test_text_of_passes_over_traces():
    (sentence,) = read("(S (NP (-NONE- *)) (VP (VB Go) (ADVP (RB home))))")
    assert list(map(sentence.text_of, sentence.tree.phrases)) == ["Go home", "", "Go home", "home"]


def test_evaluate_leaves_its_trees_alone():
    gold = read(RAIN.replace("TOP", "SENTENCE"))
    before = copy.deepcopy(gold)
    assert iparse_cli.evaluate(gold, read(RAIN)).f1 == 100
    assert gold == before
