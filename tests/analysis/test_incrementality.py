import json

from strategies import conllu_sentence

from iparse_cli.analysis.incrementality import count_components


def table(heads):
    return count_components([conllu_sentence("abc", heads, ["dep"] * 3)]).as_dict()


def test_only_arc_eager_is_incremental_on_a_right_branching_tree():
    assert table([0, 1, 2])["arc-eager"] == {"components": [1, 5], "incremental": 100}
    assert table([0, 1, 2])["arc-standard"]["components"] == [1, 2, 2, 1]


def test_two_left_dependents_cannot_be_connected():
    assert table([3, 3, 0])["arc-eager"]["components"] == [2, 3, 1]


def test_gold_trees_and_a_models_parses(iparse, cases):
    path = cases / "non-projective.conllu"
    assert "2 sentences; 1 were non-projective" in iparse("analyze", "incrementality", path).stdout
    result = iparse("analyze", "incrementality", "--model", "en-transition", "--json", stdin="The otter swam.")
    assert sum(json.loads(result.stdout)["arc-eager"]["components"]) == 8
