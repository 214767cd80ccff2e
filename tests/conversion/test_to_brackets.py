import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import any_words, conllu_sentence, head_lists, parse_brackets, read, trees

import iparse_cli
from iparse_cli.conversion.to_brackets.convert import to_brackets
from iparse_cli.data.sentence import Sentence
from iparse_cli.formats.brackets import format_brackets
from iparse_cli.formats.conllu import format_conllu

EXAMPLES = [
    "(S (NP (DT The) (NN otter)) (VP (MD will) (VP (VB sit) (PP (IN on) (NP (DT a) (NN rock))))) (. .))",
    "(S (NP (PRP I)) (VP (VBP think) (SBAR (IN that) (S (NP (PRP it)) (VP (VBZ is) (ADJP (RB very) (JJ old)))))))",
    "(NP (NP (DT the) (NN man)) (SBAR (WHNP (WP who)) (S (NP (PRP I)) (VP (VBD met)))))",
    "(S (NP (NP (NNP Ann) (POS 's)) (NN dog)) (VP (VP (VBD ate) (NP (NN rice))) (CC and) (VP (VBD left))))",
    "(S (NP (PRP We)) (VP (VBP want) (S (VP (TO to) (VP (VB go))))))",
    "(SQ (VBD Did) (NP (PRP you)) (VP (VB see) (NP (NNS cats) (CC and) (NNS dogs))) (. ?))",
]
RELATIONS = (
    "nsubj nsubj:outer obj obl nmod nmod:poss amod advmod det case mark cop aux cc conj xcomp ccomp advcl acl "
    "acl:relcl compound compound:prt flat fixed nummod appos parataxis dep discourse punct expl other"
)
LEAVES = "NN/dog VBZ/want VBG/going JJ/due RB/not IN/of TO/to CD/5 WP/what POS/'s -LRB-/( -RRB-/) ,/, UH/oh"


@pytest.mark.parametrize("with_xpos", [True, False])
@pytest.mark.parametrize("text", EXAMPLES)
def test_common_constructions_survive_a_round_trip(text, with_xpos):
    tree = parse_brackets(f"(TOP {text})")
    (sentence,) = iparse_cli.convert([Sentence(tree.words, tree=tree)], "conllu")
    if not with_xpos:
        sentence.columns = sentence.columns._replace(xpos=None)
    assert to_brackets(sentence).phrases == tree.phrases


@settings(max_examples=1500)
@given(head_lists(), st.data())
def test_any_dependency_tree_gives_nested_brackets(heads, data):
    def some(choices):
        return data.draw(st.lists(st.sampled_from(choices.split()), min_size=len(heads), max_size=len(heads)))

    xpos, words = zip(*(leaf.split("/") for leaf in some(LEAVES)), strict=True)
    tree = to_brackets(conllu_sentence(words, heads, some(RELATIONS), xpos=xpos))
    assert tree.words == list(words)
    assert parse_brackets(format_brackets(tree)) == tree


@given(trees(st.tuples(any_words | st.sampled_from(["a\u2009", "a\ufffdb", "a  b", "a\tb"]), st.just("NN"))))
def test_words_survive_a_round_trip(tree):
    (sentence,) = iparse_cli.convert([Sentence(tree.words, tree=tree)], "conllu")
    (back,) = iparse_cli.convert(read(format_conllu(sentence), "conllu"), "ptb")
    assert read(format_brackets(back.tree))[0].words == tree.words


def test_crossing_arcs_keep_the_word_order(iparse, cases):
    path = cases / "non-projective.conllu"
    assert read(iparse("convert", path, "--to", "ptb").stdout)[0].words == read(path.read_text(), "conllu")[0].words


def test_accuracy_on_gum_dev(iparse, shared):
    for source, gold, to, metric, least in (("conllu", "mrg", "ptb", "f1", 87), ("mrg", "conllu", "conllu", "las", 88)):
        converted = iparse("convert", shared / f"treebanks/gum/dev.{source}", "--to", to).stdout
        result = iparse("eval", shared / f"treebanks/gum/dev.{gold}", "-", "--json", stdin=converted)
        assert json.loads(result.stdout)[metric] > least
