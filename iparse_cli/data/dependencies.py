"""Dependency trees as lists of heads. Word ``i`` counts from 1 and has the head ``heads[i - 1]``; 0 is the root."""

from collections.abc import Sequence

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNATTACHED


def dependency_heads(sentence: Sentence) -> list[int]:
    if not (sentence.arcs or sentence.frame):
        raise sentence.error("expected CoNLL-U")
    if not sentence.arcs or UNATTACHED in sentence.arcs.heads:
        raise sentence.error("this sentence is not parsed: a HEAD is _")
    return sentence.arcs.heads


def tree_fault(sentence: Sentence) -> str | None:
    """Why the sentence is not one dependency tree, if it is not."""
    if not (sentence.arcs or sentence.frame):
        return "not CoNLL-U"
    if not sentence.arcs or UNATTACHED in (heads := sentence.arcs.heads):
        return "a HEAD is _"
    if len(top_down(dependents_of(heads))) <= len(heads):
        return "the heads form a cycle"
    return "more than one root" if heads.count(0) > 1 else None


def is_tree(heads: Sequence[int]) -> bool:
    """Whether there is one root, and no cycle."""
    return heads.count(0) == 1 and len(top_down(dependents_of(heads))) > len(heads)


def dependents_of(heads: Sequence[int]) -> list[list[int]]:
    """For the root and each word, its dependents from left to right."""
    dependents: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        dependents[head].append(word)
    return dependents


def top_down(dependents: list[list[int]], start: int = 0) -> list[int]:
    """``start`` and all that is under it, breadth first."""
    order = [start]
    for word in order:
        order.extend(dependents[word])
    return order


def projective_order(heads: Sequence[int]) -> list[int]:
    """The words in an order that has no crossing arcs, which for a projective tree is their own."""
    dependents = dependents_of(heads)
    order, pending = [], dependents[0][::-1]
    while pending:
        word = pending.pop()
        if word < 0:
            order.append(-word)
        else:
            # A negative number stands for the word alone, in its place among its dependents.
            pending += sorted([*dependents[word], -word], key=abs, reverse=True)
    return order


def non_projective_words(heads: Sequence[int]) -> list[int]:
    """The words whose arc passes over a word that their head does not dominate."""
    return [word for word, (head, new) in enumerate(zip(heads, _lifted_once(heads), strict=True), 1) if head != new]


def lifted(heads: Sequence[int]) -> list[int]:
    """A projective tree, made by moving each crossing arc up to the nearest ancestor that it can reach."""
    # A lifted word leaves a gap under its old head, which may cut off another.
    while (new_heads := _lifted_once(heads)) != list(heads):
        heads = new_heads
    return new_heads


def _lifted_once(heads: Sequence[int]) -> list[int]:
    order = projective_order(heads)
    if order == sorted(order):
        return list(heads)
    reach = _unbroken_yields(heads, order)
    new_heads = []
    for word, head in enumerate(heads, 1):
        while word not in reach[head]:
            head = heads[head - 1]
        new_heads.append(head)
    return new_heads


def _unbroken_yields(heads: Sequence[int], order: list[int]) -> list[range]:
    """For the root and each word, the longest stretch around it that it dominates."""
    # In projective order each subtree is one stretch, so dominance is a comparison.
    rank = [-1] * (len(heads) + 2)
    for position, word in enumerate(order):
        rank[word] = position
    first, last = rank.copy(), rank.copy()
    reach = [range(len(heads) + 1)] * (len(heads) + 1)
    for word in reversed(top_down(dependents_of(heads))[1:]):
        start, end = word, word + 1
        while first[word] <= rank[start - 1] <= last[word]:
            start = reach[start - 1].start
        while first[word] <= rank[end] <= last[word]:
            end = reach[end].stop
        reach[word] = range(start, end)
        head = heads[word - 1]
        first[head], last[head] = min(first[head], first[word]), max(last[head], last[word])
    return reach
