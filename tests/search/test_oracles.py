"""Counts that Tregex and Semgrex themselves give on GUM."""

import pytest

import iparse_cli
from iparse_cli.data.normalise import normalise
from iparse_cli.search.pattern import Pattern
from iparse_cli.search.views import ArcView, BracketView


def wrong_counts(views, oracle, column):
    wrong = {}
    rows = [line.split("\t") for line in oracle.read_text("utf-8").splitlines()[1:]]
    assert rows
    for row in rows:
        expected, count = int(row[column]), sum(map(Pattern(row[0]).count, views))
        if abs(count - expected) > (0.02 * expected if "#" in row[0] else 0):  # Head tables differ a little.
            wrong[row[0]] = count, expected
    return wrong


@pytest.mark.parametrize("has_function_tags", [False, True])
def test_tregex(shared, has_function_tags):
    trees = [sentence.tree for sentence in iparse_cli.read(shared / "treebanks/gum/dev.mrg")]
    views = [BracketView(normalise(tree, keep_traces=True, keep_function_tags=has_function_tags)) for tree in trees]
    assert wrong_counts(views, shared / "oracles/search/tregex.tsv", 1 + has_function_tags) == {}


def test_semgrex(shared):
    views = list(map(ArcView, iparse_cli.read(shared / "treebanks/gum/dev.conllu")))
    assert wrong_counts(views, shared / "oracles/search/semgrex.tsv", 1) == {}
