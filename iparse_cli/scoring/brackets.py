"""Labelled bracket scores under Collins's conventions."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from iparse_cli.scoring.pairing import pair_sentences, shared_positions
from iparse_cli.treebank.normalise import normalise
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.tree import Tree
from iparse_cli.version import VERSION

PUNCTUATION_POS = frozenset({",", ":", "``", "''", "."})
_SAME_LABEL = {"PRT": "ADVP"}

Bracket = tuple[str, int, int]


class BracketComparison(NamedTuple):
    """One sentence's brackets, as multisets, and its parts of speech."""

    gold: Counter[Bracket]
    predicted: Counter[Bracket]
    words: int
    right_pos: int
    by_characters: bool
    is_missing: bool


@dataclass
class BracketScore:
    sentences: int = 0
    missing: int = 0
    """Sentences with no predicted tree, which score zero recall."""
    retokenised: int = 0
    """Sentences that had to be aligned by characters."""
    matched: int = 0
    gold: int = 0
    predicted: int = 0
    exact: int = 0
    words: int = 0
    right_pos: int = 0

    def add(self, comparison: BracketComparison) -> None:
        matched = (comparison.gold & comparison.predicted).total()
        gold, predicted = comparison.gold.total(), comparison.predicted.total()
        self.sentences += 1
        self.missing += comparison.is_missing
        self.retokenised += comparison.by_characters
        self.matched += matched
        self.gold += gold
        self.predicted += predicted
        self.exact += matched == gold == predicted and not comparison.is_missing
        self.words += comparison.words
        self.right_pos += comparison.right_pos

    @property
    def precision(self) -> float:
        return percentage(self.matched, self.predicted)

    @property
    def recall(self) -> float:
        return percentage(self.matched, self.gold)

    @property
    def f1(self) -> float:
        return percentage(2 * self.matched, self.gold + self.predicted)

    @property
    def exact_match(self) -> float:
        return percentage(self.exact, self.sentences)

    @property
    def pos_accuracy(self) -> float:
        return percentage(self.right_pos, self.words)

    @property
    def signature(self) -> str:
        alignment = "characters" if self.retokenised else "tokens"
        return f"brackets|labelled|collins|punctuation:gold-tags|root:ignored|align:{alignment}|iparse:{VERSION}"

    def as_dict(self) -> dict[str, float | str]:
        scores = ("precision", "recall", "f1", "exact_match", "pos_accuracy")
        counts = ("sentences", "missing", "retokenised", "matched", "gold", "predicted", "words", "signature")
        return {name: round(getattr(self, name), 4) for name in scores} | {name: getattr(self, name) for name in counts}


def percentage(part: float, whole: float) -> float:
    return 100.0 * part / whole if whole else 0.0


def score_brackets(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> BracketScore:
    score = BracketScore()
    for pair in pair_sentences(gold, predicted):
        score.add(compare_brackets(*pair))
    return score


def compare_brackets(gold: Sentence, predicted: Sentence) -> BracketComparison:
    gold_tree = _normalised(gold)
    positions = shared_positions(gold, predicted if predicted.words else gold)
    # The same positions with gold's punctuation squeezed out, so that no bracket depends on it.
    squeezed = [0]
    for pos, (start, end) in zip(gold_tree.pos, pairwise(positions.gold), strict=True):
        at = squeezed[-1]
        squeezed += [at] * (end - start) if pos in PUNCTUATION_POS else range(at + 1, at + 1 + end - start)
    gold_brackets = _brackets(gold_tree, [squeezed[at] for at in positions.gold])
    if not predicted.words:
        return BracketComparison(gold_brackets, Counter(), len(gold.words), 0, False, is_missing=True)

    tree = _normalised(predicted)
    brackets = _brackets(tree, [squeezed[at] for at in positions.predicted])
    gold_leaves = set(zip(pairwise(positions.gold), gold_tree.pos, strict=True))
    right_pos = len(gold_leaves.intersection(zip(pairwise(positions.predicted), tree.pos, strict=True)))
    return BracketComparison(gold_brackets, brackets, len(gold.words), right_pos, positions.by_characters, False)


def _normalised(sentence: Sentence) -> Tree:
    if sentence.tree is None:
        raise sentence.error("expected a bracketed tree")
    return normalise(sentence.tree)


def _brackets(tree: Tree, position: list[int]) -> Counter[Bracket]:
    return Counter(
        [
            (_SAME_LABEL.get(label, label), position[start], position[end])
            for label, start, end in tree.phrases
            if position[start] < position[end]
        ]
    )
