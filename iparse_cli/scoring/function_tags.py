"""Scoring function tags on the phrases that were found correctly, as Blaheta & Charniak (2000) do."""

from collections.abc import Iterable

from iparse_cli.data.normalise import with_functions_apart
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Phrase, Tree
from iparse_cli.scoring.counts import Counts


def function_tag_counts(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Counts:
    """Each tag counts by itself, so LOC-PRD is two. The sentences must have the same words."""
    counts = []
    for truth, guess in zip(gold, predicted, strict=True):
        if truth.tree and guess.tree:
            right, own = _tags_by_phrase(truth.tree), _tags_by_phrase(guess.tree)
            counts += [Counts(len(right[p] & own[p]), len(right[p]), len(own[p])) for p in right.keys() & own.keys()]
    return Counts.total(counts)


def _tags_by_phrase(tree: Tree) -> dict[Phrase, set[str]]:
    tree = with_functions_apart(tree)
    bundles = tree.functions or [""] * len(tree.phrases)
    return {phrase: set(filter(None, bundle.split("-"))) for phrase, bundle in zip(tree.phrases, bundles, strict=True)}
