"""Attaching punctuation as UD asks: to the unit that it sets off, and without crossing arcs."""

from iparse_cli.conversion.nodes import NO_WORD
from iparse_cli.conversion.to_ud.graph import Graph

_CLOSERS = {"``": "''", "-LRB-": "-RRB-"}


def attach_punctuation(graph: Graph) -> None:
    marks = [word for word, relation in enumerate(graph.relations) if relation == "punct"]
    if not marks:
        return
    root = graph.heads.index(NO_WORD)
    for mark in marks:
        for word in list(graph.dependents[mark]):
            graph.attach(word, root if graph.relations[word] == "punct" else graph.heads[mark], graph.relations[word])
    limits = _attach_pairs(graph, marks)
    previous, following = _neighbours(graph)
    for mark in marks:
        start, end = limits.get(mark, (NO_WORD, len(graph)))
        if start == end:
            continue
        left = _ancestors(graph, previous[mark], range(start + 1, mark))
        right = _ancestors(graph, following[mark], range(mark + 1, end))
        graph.attach(mark, _choose(graph, mark, left, right, root), "punct")


def _attach_pairs(graph: Graph, marks: list[int]) -> dict[int, tuple[int, int]]:
    """Attach brackets and quotation marks to the head of what they enclose.

    Returns, for each mark between a pair, where the pair stands; and an empty range for the pair itself.
    """
    limits: dict[int, tuple[int, int]] = {}
    open_marks: list[int] = []
    for mark in marks:
        if graph.tags[mark] in _CLOSERS:
            open_marks.append(mark)
        elif open_marks and graph.tags[mark] == _CLOSERS[graph.tags[open_marks[-1]]]:
            opener = open_marks.pop()
            inside = range(opener + 1, mark)
            tops = [word for word in inside if graph.relations[word] != "punct" and graph.heads[word] not in inside]
            if tops:
                head = max(tops, key=lambda word: len(graph.dependents[word]))
                for word in inside:
                    limits.setdefault(word, (opener, mark))
                for paired in (opener, mark):
                    graph.attach(paired, head, "punct")
                    limits[paired] = (mark, mark)
    return limits


def _neighbours(graph: Graph) -> tuple[list[int], list[int]]:
    """For each position, the nearest word to the left and to the right that is not punctuation."""
    sides = []
    for order in (range(len(graph)), reversed(range(len(graph)))):
        nearest, last = [NO_WORD] * len(graph), NO_WORD
        for word in order:
            nearest[word] = last = last if graph.relations[word] == "punct" else word
        sides.append(nearest)
    return sides[0], sides[1]


def _ancestors(graph: Graph, word: int, side: range) -> list[int]:
    """A word and its heads, for as long as they stay on one side of the mark."""
    chain = []
    while word in side:
        chain.append(word)
        word = graph.heads[word]
    return chain


def _choose(graph: Graph, mark: int, left: list[int], right: list[int], root: int) -> int:
    """One chain hangs from a word of the other. That chain is the unit which the mark sets off."""
    if not left or not right:
        return (left or right or [root])[-1]
    is_stop = graph.tags[mark] == "."
    return right[-1] if graph.heads[right[-1]] in left and not is_stop else left[-1]
