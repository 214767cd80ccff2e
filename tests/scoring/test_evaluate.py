import weakref
from dataclasses import replace

import pytest
from strategies import read

import iparse_cli
from iparse_cli.errors import DataError

GOLD = "(S (NP (NNS Dogs)) (VP (VBP chase) (NP (NNS cats))))"
PREDICTED = "(S (NP (NNS Dogs)) (VP (VBP chase) (ADJP (NNS cats))))"


def with_both_trees(text):
    return list(iparse_cli.convert(read(text), "conllu"))


def test_both_kinds_of_tree_are_scored():
    gold, predicted = with_both_trees(GOLD), with_both_trees(PREDICTED)
    score = iparse_cli.evaluate(iter(gold), iter(predicted))
    assert (score.f1, score.dependencies.f1("las")) == (75, 200 / 3)
    assert score.as_dict() == {
        **iparse_cli.evaluate(gold, predicted, kind="brackets").as_dict(),
        "dependencies": iparse_cli.evaluate(gold, predicted, kind="dependencies").as_dict(),
    }


def test_the_kind_that_both_sides_have_is_scored():
    gold = with_both_trees(GOLD)
    assert iparse_cli.evaluate(gold, [replace(gold[0], tree=None)]).f1("las") == 100
    assert "dependencies" not in iparse_cli.evaluate(gold, read(GOLD)).as_dict()
    with pytest.raises(DataError, match="has no dependencies"):
        iparse_cli.evaluate(read(GOLD), gold, kind="dependencies")


@pytest.mark.parametrize("kind", ["brackets", "dependencies"])
def test_scored_sentences_are_let_go(kind):
    class Words(list):
        """Unlike a list, it can be weakly referred to."""

    (sentence,) = with_both_trees(GOLD)
    alive = weakref.WeakValueDictionary()
    most_alive = 0

    def gold():
        nonlocal most_alive
        for number in range(5000):
            words = alive[number] = Words(sentence.words)
            most_alive = max(most_alive, len(alive))
            yield replace(sentence, words=words)

    iparse_cli.evaluate(gold(), [sentence] * 5000, kind=kind)
    assert most_alive < 2500


def test_open_files_are_written_by_their_names_and_scored(tmp_path):
    with (path := tmp_path / "a.conllu").open("w") as file:
        iparse_cli.write(iparse_cli.read(text="(S (NP (NN Rain)) (VP (VBD fell)))", format="ptb"), file)
    with path.open() as gold, path.open("rb") as predicted:
        assert iparse_cli.evaluate(gold, predicted).f1("las") == 100
