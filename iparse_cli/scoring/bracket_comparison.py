"""The brackets of a gold sentence and of its prediction, on one scale, under Collins's conventions."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from operator import eq

from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.memo import Memo
from iparse_cli.data.normalise import category, unwrap_unusual_roots, with_functions_in_labels
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import TRACE_POS, Phrase, Tree
from iparse_cli.scoring.pairing import same_text_groups, with_opening

PUNCTUATION_POS = frozenset({",", ":", "``", "''", "."})

Bracket = tuple[str, int, int]


@dataclass(slots=True)
class Placed:
    """Phrases as they stand in a tree, and the position on the common scale of each edge of a leaf."""

    phrases: list[Phrase]
    positions: list[int]

    def brackets(self) -> list[Bracket]:
        """They may repeat. A phrase of nothing but traces and punctuation has none."""
        positions, labels = self.positions, SCORED_LABELS
        return [
            (labels[label], first, last)
            for label, start, end in self.phrases
            if (first := positions[start]) < (last := positions[end]) and label
        ]


@dataclass(slots=True)
class Comparison:
    """One gold sentence, and the predicted phrases that start in it."""

    sentence: Sentence
    gold: Placed
    predicted: Placed
    starts: list[int]
    """The position of each of the sentence's words, and of its end. Punctuation takes no room."""
    right_pos: int = 0
    difference: str = ""
    """``missing``, ``retokenised`` or ``resplit``, if the prediction is not of just these words."""


def comparisons(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Iterator[Comparison]:
    """One for each gold sentence, lazily."""
    (gold_opening, gold), (opening, predicted) = with_opening(gold), with_opening(predicted)
    gold_wrapper, wrapper = _unusual_wrappers(gold_opening, opening)
    for golds, predictions in same_text_groups(gold, predicted, _text):
        truth = golds[0]
        if not predictions:
            tree = _tree(truth, gold_wrapper)
            yield replace(
                _compare(truth, tree, truth.words, replace(tree, phrases=[])), right_pos=0, difference="missing"
            )
        elif len(golds) == len(predictions) == 1:
            guess = predictions[0]
            yield _compare(truth, _tree(truth, gold_wrapper), guess.words, _tree(guess, wrapper))
        else:
            yield from _compare_resplit(golds, gold_wrapper, predictions, wrapper)


def _unusual_wrappers(*openings: list[Sentence]) -> list[str | None]:
    """For each file, the label of a root wrapper that the reader took for a phrase."""
    forests = [[sentence.tree for sentence in opening if sentence.tree] for opening in openings]
    are_bare = [bool(trees) and trees[0].root is None for trees in forests]
    if any(are_bare):
        forests = [list(map(copy, trees)) for trees in forests]  # Unwrapping changes them.
        unwrap_unusual_roots(*([Sentence([], tree=tree) for tree in trees] for trees in forests))
    return [trees[0].root if is_bare else None for trees, is_bare in zip(forests, are_bare, strict=True)]


def _tree(sentence: Sentence, wrapper: str | None) -> Tree:
    tree = sentence.tree
    if tree is None:
        raise sentence.error("expected a bracketed tree")
    if tree.functions:
        tree = with_functions_in_labels(tree)
    if tree.root is None and tree.phrases and tree.phrases[0].label == wrapper:
        return replace(tree, phrases=tree.phrases[1:])
    return tree


def _compare(sentence: Sentence, gold: Tree, words: list[str], predicted: Tree) -> Comparison:
    gold_pos, pos = _spoken_pos(gold, sentence.words), _spoken_pos(predicted, words)
    counted = [tag not in PUNCTUATION_POS for tag in gold_pos]
    if sentence.words == words or _spellings(sentence.words) == _spellings(words):
        starts = predicted_starts = [0, *accumulate(counted)]
        right_pos = len(pos) if gold_pos == pos else sum(map(eq, gold_pos, pos, strict=True))
        difference = ""
    else:
        gold_edges, edges = ([0, *accumulate(map(len, _spellings(side)))] for side in (sentence.words, words))
        gold_spans = list(pairwise(gold_edges))
        characters = (is_counted for is_counted, span in zip(counted, gold_spans, strict=True) for _ in range(*span))
        positions = [0, *accumulate(characters)]
        starts, predicted_starts = [positions[at] for at in gold_edges], [positions[at] for at in edges]
        right_pos = len(set(zip(gold_spans, gold_pos, strict=True)) & set(zip(pairwise(edges), pos, strict=True)))
        difference = "retokenised"
    return Comparison(
        sentence, _placed(gold, starts), _placed(predicted, predicted_starts), starts, right_pos, difference
    )


def _spoken_pos(tree: Tree, words: list[str]) -> list[str]:
    return tree.pos if len(tree.pos) == len(words) else [tag for tag in tree.pos if tag != TRACE_POS]


def _placed(tree: Tree, starts: list[int]) -> Placed:
    if len(starts) > len(tree.pos):
        return Placed(tree.phrases, starts)
    positions, at = starts.copy(), -1
    for _ in range(len(tree.pos) + 1 - len(starts)):  # A trace takes no room.
        at = tree.pos.index(TRACE_POS, at + 1)
        positions.insert(at, positions[at])
    return Placed(tree.phrases, positions)


def _compare_resplit(
    golds: list[Sentence], gold_wrapper: str | None, predictions: list[Sentence], wrapper: str | None
) -> Iterator[Comparison]:
    """Compare the sentences as if each side were one, and then share the phrases out among the gold sentences."""
    gold, predicted = _joined(golds, gold_wrapper), _joined(predictions, wrapper)
    whole = _compare(Sentence(gold.spoken_words()), gold, predicted.spoken_words(), predicted)
    first_words = [0, *accumulate(len(sentence.words) for sentence in golds)]
    boundaries = [whole.starts[word] for word in first_words[1:-1]]

    def shares(placed: Placed) -> list[Placed]:
        parts = [Placed([], placed.positions) for _ in golds]
        for phrase in placed.phrases:
            parts[bisect_right(boundaries, placed.positions[phrase.start])].phrases.append(phrase)
        return parts

    for at, (theirs, ours) in enumerate(zip(shares(whole.gold), shares(whole.predicted), strict=True)):
        starts = whole.starts[first_words[at] : first_words[at + 1] + 1]
        yield Comparison(golds[at], theirs, ours, starts, whole.right_pos if at == 0 else 0, "resplit")


def _joined(sentences: list[Sentence], wrapper: str | None) -> Tree:
    return side_by_side(_tree(sentence, wrapper) for sentence in sentences)


def side_by_side(trees: Iterable[Tree]) -> Tree:
    """One tree, with no root, that holds the words and phrases of them all."""
    whole = Tree([], [], [], None)
    for tree in trees:
        before = len(whole.words)
        whole.phrases += [Phrase(label, before + start, before + end) for label, start, end in tree.phrases]
        whole.words += tree.words
        whole.pos += tree.pos
    return whole


def _text(sentence: Sentence) -> str:
    return "".join(_spellings(sentence.words))


def _spellings(words: list[str]) -> list[str]:
    return list(map(_SPELLINGS.__getitem__, words))


def _spelling(word: str) -> str:
    # Two single quotation marks may be one token or two, so a double mark counts as two.
    return "".join(plain_spelling(word).split()).replace('"', "''")


def _scored_label(label: str) -> str:
    return "ADVP" if category(label) == "PRT" else category(label)


_SPELLINGS = Memo(_spelling)
SCORED_LABELS = Memo(_scored_label)
