"""Labelled bracket scores under Collins's conventions."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, pairwise, zip_longest
from operator import eq
from typing import NamedTuple

from iparse_cli.data.normalise import normalise, unwrap_unusual_roots
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Tree
from iparse_cli.scoring.counts import Counts, percentage
from iparse_cli.scoring.details import NOTHING, Details, Difference, SentenceResult
from iparse_cli.scoring.pairing import character_starts, pair_sentences
from iparse_cli.version import VERSION

PUNCTUATION_POS = frozenset({",", ":", "``", "''", "."})
_WORDS_SHOWN = 6

Bracket = tuple[str, int, int]


class _Comparison(NamedTuple):
    """One sentence's brackets (which may repeat), on a scale where gold word ``i`` starts at ``starts[i]``."""

    starts: list[int]
    gold: list[Bracket]
    predicted: list[Bracket]
    right_pos: int = 0
    by_characters: bool = False

    def counts(self) -> Counts:
        distinct = set(self.gold)
        if len(distinct) == len(self.gold):
            matched = len(distinct.intersection(self.predicted))
        else:
            matched = (Counter(self.gold) & Counter(self.predicted)).total()
        return Counts(matched, len(self.gold), len(self.predicted))


def _with_own_trees(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Unwrapping changes a tree that has no known root, so the caller's are copied."""
    return [replace(s, tree=replace(s.tree)) if s.tree and s.tree.root is None else s for s in sentences]


class BracketScore:
    headline = "f1"

    def __init__(self, gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> None:
        gold, predicted = _with_own_trees(gold), _with_own_trees(predicted)
        unwrap_unusual_roots(gold, predicted)
        self._pairs = list(pair_sentences(gold, predicted))
        self.by_sentence: list[Counts] = []
        self._right_pos = self._retokenised = self._exact = 0
        for pair in self._pairs:
            comparison = _compare(*pair)
            self.by_sentence.append(counts := comparison.counts())
            self._right_pos += comparison.right_pos
            self._retokenised += comparison.by_characters
            self._exact += counts.matched == counts.gold == counts.predicted and bool(pair[1].words)
        self.counts = Counts.total(self.by_sentence)
        self.precision, self.recall, self.f1 = self.counts.precision, self.counts.recall, self.counts.f1
        self.pos_accuracy = percentage(self._right_pos, sum(len(gold.words) for gold, _ in self._pairs))

    @property
    def signature(self) -> str:
        alignment = "characters" if self._retokenised else "tokens"
        return f"brackets|labelled|collins|punctuation:gold-tags|root:ignored|align:{alignment}|iparse:{VERSION}"

    def as_dict(self) -> dict[str, float | str]:
        return {
            "precision": self.precision,
            "recall": self.recall,
            "f1": self.f1,
            "exact_match": percentage(self._exact, len(self._pairs)),
            "pos_accuracy": self.pos_accuracy,
            **self.counts._asdict(),
            "sentences": len(self._pairs),
            "missing": sum(not predicted.words for _, predicted in self._pairs),
            "retokenised": self._retokenised,
            "signature": self.signature,
        }

    def details(self) -> Details:
        details = Details()
        for gold, predicted in self._pairs:
            comparison = _compare(gold, predicted)
            theirs, ours = Counter(comparison.gold), Counter(comparison.predicted)
            for tally, brackets in (
                (details.gold, theirs),
                (details.predicted, ours),
                (details.matched, theirs & ours),
            ):
                tally.update(label for label, _, _ in brackets.elements())
            differences = []
            for (start, end), labels in _disagreements(theirs - ours, ours - theirs):
                details.confusions[labels] += 1
                words = gold.words[bisect_right(comparison.starts, start) - 1 : bisect_left(comparison.starts, end)]
                words[_WORDS_SHOWN // 2 : -_WORDS_SHOWN // 2] = ["…"] * (len(words) > _WORDS_SHOWN)
                differences.append(Difference(" ".join(words), *labels))
            details.sentences.append(SentenceResult(gold.place, gold.words, comparison.counts(), differences))
        return details


def _compare(gold: Sentence, predicted: Sentence) -> _Comparison:
    gold_tree = _normalised(gold)
    tree = _normalised(predicted) if predicted.words else Tree([], [], [])
    counted = [pos not in PUNCTUATION_POS for pos in gold_tree.pos]
    characters = character_starts(gold, predicted) if predicted.words else None
    # Positions skip gold's punctuation, so that no bracket depends on it.
    if characters is None:
        starts = [0, *accumulate(counted)]
        right_pos = sum(map(eq, gold_tree.pos, tree.pos))
        return _Comparison(starts, _brackets(gold_tree, starts), _brackets(tree, starts), right_pos)

    gold_spans, spans = (list(pairwise(side)) for side in characters)
    squeezed = [
        0,
        *accumulate(is_counted for is_counted, span in zip(counted, gold_spans, strict=True) for _ in range(*span)),
    ]
    starts, predicted_starts = ([squeezed[at] for at in side] for side in characters)
    right_pos = len(set(zip(gold_spans, gold_tree.pos, strict=True)) & set(zip(spans, tree.pos, strict=True)))
    return _Comparison(starts, _brackets(gold_tree, starts), _brackets(tree, predicted_starts), right_pos, True)


def _normalised(sentence: Sentence) -> Tree:
    if sentence.tree is None:
        raise sentence.error("expected a bracketed tree")
    return normalise(sentence.tree)


def _brackets(tree: Tree, position: list[int]) -> list[Bracket]:
    return [
        ("ADVP" if label == "PRT" else label, first, last)
        for label, start, end in tree.phrases
        if (first := position[start]) < (last := position[end])
    ]


def _disagreements(missed: Counter[Bracket], extra: Counter[Bracket]) -> list[tuple[tuple[int, int], tuple[str, str]]]:
    """Each span that differs, in bracket order, with its gold and predicted label."""
    labels: dict[tuple[int, int], tuple[list[str], list[str]]] = {}
    for side, brackets in enumerate((missed, extra)):
        for label, start, end in brackets.elements():
            labels.setdefault((start, end), ([], []))[side].append(label)
    spans = sorted(labels, key=lambda span: (span[0], -span[1]))
    return [(span, pair) for span in spans for pair in zip_longest(*labels[span], fillvalue=NOTHING)]
