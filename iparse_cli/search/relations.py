"""Relations between nodes, built from a few moves. Both pattern languages define theirs with these.

A move takes a whole set of nodes at once, so its time is linear in the size of the tree, however deep that is.
"""

from collections.abc import Callable
from itertools import chain, compress
from typing import NamedTuple

from iparse_cli.data.tree_index import NO_PARENT, TreeIndex
from iparse_cli.search.views import Column
from iparse_cli.search.walk import Nodes, Walk

Move = Callable[[Walk, Nodes], Nodes]


class Relation(NamedTuple):
    """In ``A relation B``, ``forward`` leads from some A to every B of theirs, and ``backward`` the other way."""

    forward: Move
    backward: Move

    @property
    def converse(self) -> Relation:
        return Relation(self.backward, self.forward)


def path(*relations: Relation) -> Relation:
    """One after another."""

    def joined(moves: list[Move]) -> Move:
        def move(walk: Walk, nodes: Nodes) -> Nodes:
            for step in moves:
                if not nodes:
                    break
                nodes = step(walk, nodes)
            return nodes

        return move

    return Relation(joined([part.forward for part in relations]), joined([part.backward for part in relations[::-1]]))


def either(one: Relation, other: Relation) -> Relation:
    def united(first: Move, second: Move) -> Move:
        return lambda walk, nodes: {*first(walk, nodes), *second(walk, nodes)}

    return Relation(*map(united, one, other, strict=True))


def repeated(relation: Relation, least: int = 1, most: int | None = None) -> Relation:
    def closure(step: Move) -> Move:
        def move(walk: Walk, nodes: Nodes) -> Nodes:
            for _ in range(least):
                if not (nodes := step(walk, nodes)):
                    break
                walk.spend(len(nodes))
            reached, distance = set(nodes), least
            while nodes and distance != most:
                nodes = set(step(walk, nodes)) - reached
                reached |= nodes
                distance += 1
            walk.spend(len(reached) + distance)
            return reached

        return move

    return Relation(*map(closure, relation))


def where(holds: Callable[[TreeIndex, int], object]) -> Relation:
    """Staying on the node, if that holds of it."""

    def move(walk: Walk, nodes: Nodes) -> Nodes:
        index = walk.index
        return {node for node in nodes if holds(index, node)}

    return Relation(move, move)


def as_child(holds: Callable[[TreeIndex, int, int], object]) -> Relation:
    """From a node to its parent, if that holds of the two."""
    return path(where(lambda index, node: (up := index.parents[node]) != NO_PARENT and holds(index, node, up)), UP)


def having(column: Column, accepts: Callable[[str], object]) -> Relation:
    """Staying on the node, if its value in the column is accepted."""

    def move(walk: Walk, nodes: Nodes) -> Nodes:
        values = column(walk.view)
        chosen = values if nodes is walk.view.nodes else map(values.__getitem__, nodes)
        return set(compress(nodes, map(accepts, chosen)))

    return Relation(move, move)


def _parents(walk: Walk, nodes: Nodes) -> Nodes:
    parents = set(map(walk.index.parents.__getitem__, nodes))
    parents.discard(NO_PARENT)
    return parents


def _children(walk: Walk, nodes: Nodes) -> Nodes:
    children = set(chain.from_iterable(map(walk.index.children.__getitem__, nodes)))
    walk.spend(len(children))
    return children


def _touching(edge: str, facing: str) -> Move:
    """To the nodes whose ``facing`` edge is where one of these has its ``edge``."""

    def move(walk: Walk, nodes: Nodes) -> Nodes:
        walk.spend(len(walk.view.nodes))
        places = set(map(getattr(walk.index, edge).__getitem__, nodes))
        return set(compress(walk.view.nodes, map(places.__contains__, getattr(walk.index, facing))))

    return move


def _later(walk: Walk, nodes: Nodes) -> Nodes:
    walk.spend(len(walk.view.nodes))
    first_end = min(map(walk.index.ends.__getitem__, nodes))
    return {node for node, start in enumerate(walk.index.starts) if start >= first_end}


def _earlier(walk: Walk, nodes: Nodes) -> Nodes:
    walk.spend(len(walk.view.nodes))
    last_start = max(map(walk.index.starts.__getitem__, nodes))
    return {node for node, end in enumerate(walk.index.ends) if end <= last_start}


def _touching_sisters(edge: str, facing: str) -> Move:
    neighbours = _touching(edge, facing)

    def move(walk: Walk, nodes: Nodes) -> Nodes:
        parents, edges, faces = walk.index.parents, getattr(walk.index, edge), getattr(walk.index, facing)
        places = {(parents[node], edges[node]) for node in nodes if parents[node] != NO_PARENT}
        return {node for node in neighbours(walk, nodes) if (parents[node], faces[node]) in places}

    return move


def _sisters(side: int) -> Move:
    """To all those on the right (1) or on the left (-1)."""

    def move(walk: Walk, nodes: Nodes) -> Nodes:
        sisters: set[int] = set()
        for parent in _parents(walk, nodes):
            children = walk.index.children[parent][::side]
            walk.spend(len(children))
            first = next(place for place, child in enumerate(children) if child in nodes)
            sisters.update(children[first + 1 :])
        return sisters

    return move


def _unless_empty(move: Move) -> Move:
    return lambda walk, nodes: nodes and move(walk, nodes)


SAME = Relation(lambda _, nodes: nodes, lambda _, nodes: nodes)
UP = Relation(_parents, _children)
DOWN = UP.converse
JUST_BEFORE = Relation(_touching("ends", "starts"), _touching("starts", "ends"))
BEFORE = Relation(_unless_empty(_later), _unless_empty(_earlier))
SISTER_JUST_BEFORE = Relation(_touching_sisters("ends", "starts"), _touching_sisters("starts", "ends"))
SISTER_BEFORE = Relation(_sisters(1), _sisters(-1))
ANYWHERE = Relation(*[_unless_empty(lambda walk, _: walk.view.nodes)] * 2)
AT_TOP = where(lambda index, node: index.parents[node] == NO_PARENT)
