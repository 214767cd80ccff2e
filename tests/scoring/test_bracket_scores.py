import json

import pytest
from hypothesis import given
from strategies import trees

from iparse_cli.data.sentence import Sentence
from iparse_cli.scoring.brackets import BracketScore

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
