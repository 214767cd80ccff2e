"""EVALB's verdict on one pair of trees."""

import re
from collections import defaultdict
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, compress
from typing import NamedTuple

from iparse_cli.data.tree import Tree
from iparse_cli.scoring.evalb.parameters import Parameters

_QUOTE_LIKE_WORDS = ("'", '"', "/")
_NO_TREE = Tree([], [], [], None)

LabelsBySpan = dict[tuple[int, int], list[str]]


class Status(IntEnum):
    VALID = 0
    ERROR = 1
    SKIP = 2


class Verdict(NamedTuple):
    length: int
    status: Status
    matched: int = 0
    gold: int = 0
    predicted: int = 0
    crossing: int = 0
    words: int = 0
    right_tags: int = 0
    cause: str = ""


def compare(gold: Tree | None, predicted: Tree | None, parameters: Parameters) -> Verdict:
    gold, predicted = gold or _NO_TREE, predicted or _NO_TREE
    length = sum(pos not in parameters.delete_label_for_length for pos in gold.pos)
    # Each file's own tags decide what is deleted from it, so a tagging error can cost the sentence.
    gold_kept, kept = ([pos not in parameters.delete_label for pos in tree.pos] for tree in (gold, predicted))
    if not any(kept):
        return Verdict(length, Status.SKIP)
    if sum(gold_kept) != sum(kept):
        _restore_quotes(gold, gold_kept, predicted, kept, parameters)
    if sum(gold_kept) != sum(kept):
        return Verdict(length, Status.ERROR, cause=f"length {sum(kept)} against {sum(gold_kept)} in gold")
    for words in zip(compress(predicted.words, kept), compress(gold.words, gold_kept), strict=True):
        if words[0] != words[1] and words not in parameters.eq_word:
            return Verdict(length, Status.ERROR, cause=f"word {words[0]!r} against {words[1]!r} in gold")

    gold_labels, labels = _brackets(gold, gold_kept, parameters), _brackets(predicted, kept, parameters)
    tags = zip(compress(gold.pos, gold_kept), compress(predicted.pos, kept), strict=True)
    return Verdict(
        length,
        Status.VALID,
        matched=sum(_matches(ours, labels[span], parameters) for span, ours in gold_labels.items() if span in labels),
        gold=sum(map(len, gold_labels.values())),
        predicted=sum(map(len, labels.values())),
        crossing=sum(len(ours) for span, ours in labels.items() if _crosses(span, gold_labels)),
        words=sum(kept),
        right_tags=sum(pair[0] == pair[1] or pair in parameters.eq_label for pair in tags),
    )


def _restore_quotes(gold: Tree, gold_kept: list[bool], tree: Tree, kept: list[bool], parameters: Parameters) -> None:
    """Keep a quote-like word that only one side deleted, if QUOTE_LABEL lists both of its tags."""

    def quotes(tree: Tree) -> list[int]:
        leaves = enumerate(zip(tree.words, tree.pos, strict=True))
        return [at for at, (word, pos) in leaves if word in _QUOTE_LIKE_WORDS and pos in parameters.quote_label]

    for ours in quotes(tree):
        position = sum(kept[:ours])
        for theirs in quotes(gold):
            if gold_kept[theirs] != kept[ours] and sum(gold_kept[:theirs]) == position:
                gold_kept[theirs] = kept[ours] = True


def _brackets(tree: Tree, kept: list[bool], parameters: Parameters) -> LabelsBySpan:
    position = [0, *accumulate(kept)]
    deleted = parameters.delete_label | {one for one, other in parameters.eq_label if other in parameters.delete_label}
    root = [] if tree.root is None else [(tree.root, 0, len(kept))]
    labels = defaultdict(list)
    for label, start, end in (*root, *tree.phrases):
        if position[start] < position[end] and (trimmed := _trimmed(label)) not in deleted:
            labels[position[start], position[end]].append(trimmed)
    return labels


@lru_cache(maxsize=4096)
def _trimmed(label: str) -> str:
    return re.split("[-=]", label)[0]


def _matches(gold: list[str], predicted: list[str], parameters: Parameters) -> int:
    if gold == predicted or not parameters.labeled:
        return min(len(gold), len(predicted))
    unused = list(predicted)
    for label in gold:
        for other in unused:
            if label == other or (label, other) in parameters.eq_label:
                unused.remove(other)
                break
    return len(predicted) - len(unused)


def _crosses(span: tuple[int, int], gold: LabelsBySpan) -> bool:
    start, end = span
    return span not in gold and any(left < start < right < end or start < left < end < right for left, right in gold)
