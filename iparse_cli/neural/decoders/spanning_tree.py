"""The best dependency tree with one root: the algorithm of Chu & Liu (1965) and Edmonds (1967)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.neural.decoders.arrays import Indices


class _Contraction(NamedTuple):
    """A cycle that was merged into its first member."""

    members: Indices
    heads: Indices
    entered_at: Indices
    """For each head outside, the member that it would best take as its dependent."""
    left_from: Indices
    """For each dependent outside, the member that would be its best head."""


def best_heads(scores: NDArray[np.floating]) -> list[int]:
    """Each word's head, from finite ``[word, head]`` scores. Head 0 is the root, and the first word is head 1."""
    size = len(scores) + 1
    graph = np.vstack([np.full(size, -np.inf), scores.astype(np.float64)])
    # Each arc from the root costs more than any choice of other arcs can gain, so that there is only one.
    graph[:, 0] -= size * float(np.ptp(scores)) + 1
    np.fill_diagonal(graph, -np.inf)
    heads = graph.argmax(1)
    contractions = []
    # Under that cost no word prefers the root, so a walk along the heads meets cycles until one node is left.
    path = [1]
    while head := int(heads[path[-1]]):
        if head in path:
            first = path.index(head)
            contractions.append(_contract(graph, heads, np.array(path[first:])))
            del path[first + 1 :]
        else:
            path.append(head)
    for members, inner_heads, entered_at, left_from in reversed(contractions):
        outer_head = heads[members[0]]
        heads = np.where(heads == members[0], left_from, heads)
        heads[members] = inner_heads
        heads[entered_at[outer_head]] = outer_head
    return heads[1:].tolist()


def best_forest(scores: NDArray[np.floating]) -> list[int]:
    """As ``best_heads``, with any number of roots: they hang from one more word, which alone can be the root."""
    never = float(scores.min()) - len(scores) * float(np.ptp(scores)) - 1
    padded = np.full((len(scores) + 1, len(scores) + 2), never)
    padded[:-1, 1:-1], padded[:-1, -1], padded[-1, 0] = scores[:, 1:], scores[:, 0], scores.max()
    return [0 if head > len(scores) else head for head in best_heads(padded)[:-1]]


def _contract(graph: NDArray[np.float64], heads: Indices, members: Indices) -> _Contraction:
    """Merge a cycle into its first member, in place."""
    gains = graph[members] - graph[members, heads[members], None]
    as_head = graph[:, members]
    contraction = _Contraction(members, heads[members], members[gains.argmax(0)], members[as_head.argmax(1)])
    merged = members[0]
    graph[merged], graph[:, merged] = gains.max(0), as_head.max(1)
    graph[:, members[1:]] = graph[merged, merged] = -np.inf
    heads[(heads[:, None] == members).any(1)] = merged
    heads[merged] = graph[merged].argmax()
    return contraction
