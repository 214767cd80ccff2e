import io
import re

import nltk
import pytest
from hypothesis import given
from strategies import any_words, parse_brackets, read, trees

from iparse_cli.data.escapes import escape, plain_spelling, unescape
from iparse_cli.data.normalise import normalise, unary_chains, unwrap_unusual_roots
from iparse_cli.errors import DataError
from iparse_cli.formats.brackets import format_brackets, indent_brackets
from iparse_cli.formats.reading import read_treebanks
from iparse_cli.formats.sources import open_sources


@given(trees())
def test_trees_survive_writing_and_reading(tree):
    assert [sentence.tree for sentence in read(format_brackets(tree))] == [tree]
    assert [sentence.tree for sentence in read(indent_brackets(tree))] == [tree]


@given(any_words)
def test_an_escaped_word_is_one_token(word):
    assert not re.search(r"[()\s]", escape(word))
    assert unescape(escape(word)) == word


@pytest.mark.parametrize("word", ["-U+0020-", "-LRB(", "a-U+002D-b", "-U+D800-", ")RRB-"])
def test_words_that_look_like_escapes_survive(word):
    assert unescape(escape(word)) == word


def test_every_style_of_quote_and_bracket_looks_alike():
    assert {plain_spelling(word) for word in ['"', "``", "''", "“", "”", "«"]} == {'"'}
    assert [plain_spelling(word) for word in ["-LRB-", "-RSB-", "n’t"]] == ["(", "]", "n't"]


def test_nltk_reads_our_output():
    tree = parse_brackets("(TOP (NP (NN tenant-LRB-s-RRB-) (NN New-U+0020-York)))")
    assert tree.words == ["tenant(s)", "New York"]
    assert len(nltk.Tree.fromstring(format_brackets(tree)).leaves()) == 2


def test_depth_needs_no_recursion():
    text = "(TOP " + "(S " * 20_000 + "(NN a)" + ")" * 20_001
    assert format_brackets(normalise(parse_brackets(text))) == text


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("(S (NN a))\n(S (NN b)\n(S (NN c))\n", 2, "never closed"),
        ("(S (NN a))\n\n(S\n  (NN b)))\n", 4, "closes nothing"),
        ("(S\n  (NP the dog))", 2, "'the' has no"),
        ("(S (NP ) (NN a))", 1, "holds no word"),
        ("Plain words.", 1, "outside any tree"),
    ],
)
def test_errors_give_line_and_cause(text, line, cause):
    with pytest.raises(DataError, match=cause) as caught:
        list(read_treebanks([io.StringIO(text)]))
    assert caught.value.line == line


def test_a_truncated_tree_costs_only_itself(cases):
    errors = []
    sentences = list(read_treebanks([cases / "truncated-tree.mrg"], on_error=errors.append))
    assert [sentence.words[:1] for sentence in sentences] == [["Frogs"], [], ["Newts"]]
    assert [error.line for error in errors] == [2]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_two_faults_that_cancel_do_not_make_one_tree(tmp_path, gap):
    (tmp_path / "t.mrg").write_text(gap.join(["(S (NN a)", "(FRAG (NN b))", "(S (NN c)))", "(S (NN d))"]))
    errors = []
    assert [s.words for s in read_treebanks([tmp_path], on_error=errors.append)] == [[], ["b"], [], ["d"]]
    assert [error.line for error in errors] == [1, 1 + 2 * len(gap)]


@pytest.mark.parametrize(
    "text",
    [
        "(S (NP (NN a))\n(VP (VB b)))",
        "(S (S (NN a))\n(CC and)\n(S (NN b)))",
        "(S (NP (NN a))\n(VP (VB b)\n(NP (NN c))\n(NP (NN d))))",
        "( (NP (NN a))\n(NP (NN b))\n(NP (NN c)))",
    ],
)
def test_a_tree_that_has_lost_its_indentation_is_still_one(text):
    assert [sentence.tree for sentence in read(text)] == [parse_brackets(text.replace("\n", " "))]


def test_normalising_removes_traces_and_function_tags():
    tree = normalise(parse_brackets("( (S (NP-SBJ-1 (-NONE- *)) (VP=2 (VB Go) (NP (-NONE- *T*)) (-LRB- -LRB-))) )"))
    assert format_brackets(tree) == "(TOP (S (VP (VB Go) (-LRB- -LRB-))))"
    assert unary_chains(tree) == {(0, 2): ("S", "VP")}


@pytest.mark.parametrize(("top", "is_wrapper"), [("", True), ("ROOT", True), ("SENTENCE", True), ("FRAG", False)])
def test_a_wrapper_is_known_whatever_its_name(top, is_wrapper):
    sentences = read(f"({top} (NP (NN a)))\n({top} (VP (VB b) (NN c)))")
    unwrap_unusual_roots(sentences)
    assert [len(sentence.tree.phrases) for sentence in sentences] == [2 - is_wrapper] * 2


def test_a_label_that_is_a_phrase_in_the_other_file_is_no_wrapper():
    bare, wrapped = read("(IP (VP (VV go)))"), read("(TOP (IP (VP (VV go))))")
    unwrap_unusual_roots(bare, wrapped)
    assert bare[0].tree.phrases == wrapped[0].tree.phrases


def test_a_tree_closed_too_early_is_skipped_whole(tmp_path):
    (tmp_path / "t.mrg").write_text("(S (NP (NN cat)))\n  (VP (VBD sat))\n  (. .))\n(S (NN next))\n")
    assert [sentence.words for sentence in read_treebanks([tmp_path], on_error=id)] == [[], ["next"]]


def tokens(text):
    """Unescaped, since the thin spaces inside a few of CRAFT's words are written by code point."""
    return [unescape(token) if "U+" in token else token for token in re.findall(r"[()]|[^\s()]+", text, re.ASCII)]


def test_shared_treebanks_are_written_back_without_loss(shared):
    folder = shared / "treebanks"
    for path in [*folder.glob("*/dev.mrg"), folder / "masc/train.mrg.xz", *folder.glob("as-distributed/*")]:
        original = " ".join(line for _, line in next(open_sources([path])).lines)
        written = " ".join(format_brackets(sentence.tree) for sentence in read_treebanks([path]))
        assert tokens(written) == tokens(original), path
