"""Scoring function tags on the phrases that were found correctly, as Blaheta & Charniak (2000) do."""

import re
from collections.abc import Iterable

from iparse_cli.data.memo import Memo
from iparse_cli.data.normalise import category
from iparse_cli.data.sentence import Sentence
from iparse_cli.scoring.bracket_comparison import SCORED_LABELS, Bracket, Comparison, Placed, comparisons
from iparse_cli.scoring.counts import Counts

_TAGS_IN_LABEL: Memo[str, list[str]] = Memo(lambda label: re.findall(r"[^\W\d]+", label.removeprefix(category(label))))


def function_tag_counts(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Counts:
    """Of the pairs, in order, in which both sentences have brackets."""
    pairs = [pair for pair in zip(gold, predicted, strict=True) if pair[0].tree and pair[1].tree]
    return Counts.total(
        compare_function_tags(comparison, set(comparison.gold.brackets()).intersection(comparison.predicted.brackets()))
        for comparison in comparisons((truth for truth, _ in pairs), (guess for _, guess in pairs))
    )


def compare_function_tags(comparison: Comparison, found: set[Bracket]) -> Counts:
    """Each tag counts by itself, so LOC-PRD is two. Only the brackets ``found`` on both sides are looked at."""
    gold, predicted = _tagged(comparison.gold, found), _tagged(comparison.predicted, found)
    return Counts(len(gold & predicted), len(gold), len(predicted))


def has_function_tags(sentences: Iterable[Sentence]) -> bool:
    trees = (sentence.tree for sentence in sentences if sentence.tree)
    return any(any(tree.functions or [_TAGS_IN_LABEL[label] for label, _, _ in tree.phrases]) for tree in trees)


def _tagged(placed: Placed, found: set[Bracket]) -> set[tuple[Bracket, str]]:
    positions = placed.positions
    return {
        (bracket, tag)
        for label, start, end in placed.phrases
        if "-" in label and (bracket := (SCORED_LABELS[label], positions[start], positions[end])) in found
        for tag in _TAGS_IN_LABEL[label]
    }
