"""Attaching punctuation as UD asks: to the unit that it sets off, and without crossing arcs."""

from iparse_cli.conversion.nodes import NO_WORD
from iparse_cli.conversion.to_ud.graph import Graph

_CLOSERS = {"``": "''", "-LRB-": "-RRB-"}


def free_punctuation(graph: Graph) -> list[int]:
    """Detach the marks, give any dependents that they have to a word, and return their positions."""
    marks = [word for word, relation in enumerate(graph.relations) if relation == "punct"]
    for mark in marks:
        for word in list(graph.dependents[mark]):
            graph.attach(word, graph.heads[mark], graph.relations[word])
    for mark in marks:
        graph.attach(mark, NO_WORD, "punct")
    return marks


def attach_punctuation(graph: Graph, marks: list[int]) -> None:
    """Attach the free marks, from left to right."""
    previous, following = _neighbours(marks)
    limits = _limits(graph, marks, following)
    for mark in marks:
        start, end = limits.get(mark, (NO_WORD, len(graph)))
        left = _ancestors(graph, previous[mark], range(start + 1, mark))
        right = _ancestors(graph, following[mark], range(mark + 1, end))
        for head in _choices(graph, mark, left, right):
            if not _would_cross(graph, mark, head):
                break
        else:
            # A neighbouring word never crosses, so another mark is in the way. Sharing its head is safe.
            head = graph.heads[mark - 1]
        graph.attach(mark, head, "punct")


def _neighbours(marks: list[int]) -> tuple[dict[int, int], dict[int, int]]:
    """For each mark, the nearest position to the left and to the right that is not punctuation."""
    previous: dict[int, int] = {}
    following: dict[int, int] = {}
    for mark in marks:
        previous[mark] = previous.get(mark - 1, mark - 1)
    for mark in reversed(marks):
        following[mark] = following.get(mark + 1, mark + 1)
    return previous, following


def _limits(graph: Graph, marks: list[int], following: dict[int, int]) -> dict[int, tuple[int, int]]:
    """Where a pair of brackets or quotation marks stands, for the two marks themselves and those between them."""
    limits: dict[int, tuple[int, int]] = {}
    openers: list[int] = []
    for at, mark in enumerate(marks):
        if graph.tags[mark] in _CLOSERS:
            openers.append(at)
        elif openers and graph.tags[mark] == _CLOSERS[graph.tags[marks[openers[-1]]]]:
            enclosed = marks[openers.pop() : at + 1]
            if following[enclosed[0]] < mark:
                for inner in enclosed:
                    limits.setdefault(inner, (enclosed[0], mark))
    return limits


def _ancestors(graph: Graph, word: int, side: range) -> list[int]:
    """A word and its heads, for as long as they stay on one side of the mark."""
    chain = []
    while word in side:
        chain.append(word)
        word = graph.heads[word]
    return chain


def _choices(graph: Graph, mark: int, left: list[int], right: list[int]) -> list[int]:
    """The possible heads, best first. One chain hangs from a word of the other, and is the unit that is set off."""
    if right and graph.heads[right[-1]] in left and graph.tags[mark] != ".":
        return right[::-1] + left[::-1]
    return left[::-1] + right[::-1]


def _would_cross(graph: Graph, mark: int, head: int) -> bool:
    """Whether the arc would pass over a word that is not under ``head``, or that has an arc past the mark."""
    if head < mark:
        between, inside, beyond = range(head + 1, mark), range(head, mark), range(mark + 1, len(graph))
    else:
        between, inside, beyond = range(mark + 1, head), range(mark + 1, head + 1), range(mark)
    for word in between:
        governor = graph.heads[word]
        if governor not in inside:
            is_free_mark = governor == NO_WORD and graph.relations[word] == "punct"
            if not is_free_mark and (governor in beyond or not graph.dominates(head, word)):
                return True
    # The final mark, whose arc is the longest, has nothing beyond it.
    return bool(beyond) and any(other in beyond for word in between for other in graph.dependents[word])
