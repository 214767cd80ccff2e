import json
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import trees

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Phrase, Tree
from iparse_cli.scoring.bracket_comparison import side_by_side
from iparse_cli.scoring.brackets import BracketScore
from iparse_cli.scoring.counts import Counts

ONE = "(TOP (S (NP (NN a)) (VP (VB b))))\n"
TWO = "(TOP (S (NP (NN c)) (VP (VB d))))\n"


@pytest.fixture
def score(iparse, tmp_path):
    def run(gold, predicted, *options, status=0):
        (tmp_path / "gold").write_text(gold)
        result = iparse("eval", tmp_path / "gold", "-", "--json", *options, stdin=predicted, status=status)
        return result.stderr if status else json.loads(result.stdout)

    return run


@given(trees())
def test_a_tree_matches_itself(tree):
    sentences = [Sentence(tree.words, tree=tree)]
    assert BracketScore(sentences, sentences).counts == (len(tree.phrases),) * 3


@pytest.mark.parametrize(("name", "counts"), [("quote-vs-possessive", (6, 7, 6)), ("root-label-and-traces", (5, 5, 5))])
def test_collins_conventions(score, cases, name, counts):
    result = score(*((cases / f"{name}.{side}.mrg").read_text() for side in ("gold", "pred")))
    assert (result["matched"], result["gold"], result["predicted"]) == counts


def test_other_tokens_are_aligned_by_characters(score):
    gold = "(S (`` ``) (NP (JJ well-known) (NN U.S.)) (VP (VB won)) (. .))"
    predicted = '(S (`` ") (NP (ADJP (RB well) (HYPH -) (VBN known)) (NN U.S.)) (VP (VB won) (. .)))'
    result = score(gold, predicted)
    assert (result["matched"], result["gold"], result["predicted"]) == (3, 3, 4)
    assert "align:characters" in result["signature"]
    assert "align:tokens" in score(gold, gold)["signature"]


@pytest.mark.parametrize("predicted", ["\n" + TWO, ONE + "\n", "(())\n" + TWO])
def test_an_empty_line_scores_zero_recall(score, predicted):
    result = score(ONE + TWO, predicted)
    assert (result["precision"], result["recall"], result["missing"]) == (100, 50, 1)


def test_other_blank_lines_mean_nothing(score):
    assert score(ONE + TWO, f"\n{ONE}\n\n{TWO}\n")["f1"] == 100
    assert score(ONE * 5 + TWO, f"{ONE}\n" * 5 + TWO)["f1"] == 100


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["kept", "empty line", "skipped", "no gold"]))))
def test_gaps_stand_for_the_right_sentences(lines):
    def sentence(word):
        return Sentence([word], tree=Tree([word], ["NN"], [Phrase("NP", 0, 1)]))

    gaps = {"empty line": Sentence([], text=""), "skipped": Sentence([])}
    gold = [Sentence([]) if fate == "no gold" else sentence(word) for word, fate in lines]
    predicted = [gaps.get(fate) or sentence(word if fate == "kept" else "z") for word, fate in lines]
    fates = [fate for _, fate in lines]
    kept = fates.count("kept")
    assert BracketScore(gold, predicted).counts == (kept, len(lines) - fates.count("no gold"), kept)


def test_other_sentences_are_aligned_by_characters(score):
    joined = "(TOP (S (S (NP (NN a)) (VP (VB b))) (S (NP (NN c)) (VP (VB d)))))\n"
    result = score(ONE + TWO + ONE, joined + ONE, "--details")
    assert (result["matched"], result["gold"], result["predicted"]) == (9, 9, 10)
    assert (result["sentences"], result["resplit"], result["exact_match"]) == (3, 2, pytest.approx(200 / 3))
    assert result["worst"][0]["differences"] == [{"words": "a b …", "gold": "(none)", "predicted": "S"}]
    assert "align:characters" in result["signature"]
    result = score(ONE + TWO, "(TOP (NP (NN a)))\n(TOP (VP (VB bc)))\n(TOP (VP (VB d)))\n")
    assert (result["matched"], result["gold"], result["predicted"], result["pos_accuracy"]) == (2, 6, 3, 50)


@given(st.lists(trees(), min_size=1, max_size=4), st.data())
def test_joining_sentences_loses_no_bracket(forest, data):
    def split_anywhere():
        cuts = [0, *(at for at in range(1, len(forest)) if data.draw(st.booleans())), len(forest)]
        parts = (side_by_side(forest[start:end]) for start, end in pairwise(cuts))
        return [Sentence(part.words, tree=part) for part in parts]

    forest = [replace(tree, words=[f"w{len(word)}" for word in tree.words]) for tree in forest]
    score = BracketScore(split_anywhere(), split_anywhere(), by_sentence=True)
    assert score.counts == Counts.total(score.by_sentence) == (sum(len(tree.phrases) for tree in forest),) * 3


@pytest.mark.parametrize("label", ["ADVP", "PRT", "ADVP|PRT", "PRT|ADVP-CLR"])
def test_particles_count_as_adverbs(score, label):
    assert score("(VP (VB go) (ADVP|PRT (RB up)))", f"(VP (VB go) ({label} (RB up)))")["f1"] == 100


def test_function_tags_are_scored_if_both_files_have_them(score):
    gold = "(S (NP-SBJ-1 (NN a)) (VP (VB is) (PP-LOC-PRD (IN in)) (NP-TMP (NN c))))"
    predicted = "(S (NP-SBJ (NN a)) (VP (VB is) (PP-PRD (IN in)) (ADVP-MNR (NN c))))"
    assert score(gold, predicted)["function_tag_f1"] == 80
    assert "function_tag_f1" not in score(gold, "(S (NP-1 (NN a)) (VB is) (IN in) (NN c))")


def test_an_unusual_root_is_no_bracket_however_long_the_file(score):
    assert score(ONE.replace("TOP", "START") * 1100, ONE * 1100)["f1"] == 100


def test_a_pipe_is_utf_8_beside_another_encoding(iparse, tmp_path):
    tree = "(NP (NN café))\n"
    (tmp_path / "gold").write_text(tree, encoding="cp1252")
    for predicted in ("-", tmp_path / "gold"):
        result = iparse("eval", tmp_path / "gold", predicted, "--encoding", "cp1252", "--json", stdin=tree.encode())
        assert json.loads(result.stdout)["f1"] == 100


def test_differing_files_are_refused(score):
    assert "gold:2: 2 gold sentences but 1 predicted" in score(ONE + TWO, ONE, status=1)
    assert "<stdin>:2: the text differs" in score(ONE + TWO, ONE + ONE, status=1)
    assert "iparse convert --to ptb" in score(ONE, "1\ta\t_\t_\t_\t_\t0\t_\t_\t_\n", status=1)


def test_details(score):
    result = score(ONE + TWO, ONE + TWO.replace("VP", "ADJP"), "--details")
    assert result["by_label"]["VP"]["recall"] == 50
    assert result["by_length"]["1-10"]["matched"] == 5
    assert result["confusions"] == [{"gold": "VP", "predicted": "ADJP", "count": 1}]
    assert [worst["differences"] for worst in result["worst"]] == [[{"words": "d", "gold": "VP", "predicted": "ADJP"}]]


def test_bootstrap_tells_a_real_gain_from_none(score, tmp_path):
    gold, worse = ONE * 60, ONE * 30 + ONE.replace("VP", "X") * 30
    (tmp_path / "better").write_text(gold)
    (tmp_path / "same").write_text(worse)
    test = score(gold, worse, tmp_path / "better")["bootstrap"]
    assert test == score(gold, worse, tmp_path / "better")["bootstrap"]
    # Half the sentences gain a third; the standard error of that mean is 2.15.
    assert (test["low"], test["difference"], test["high"]) == pytest.approx((12.4, 100 / 6, 20.9), abs=0.6)
    assert test["p_value"] < 0.001
    assert score(gold, worse, tmp_path / "same")["bootstrap"]["p_value"] == 1
