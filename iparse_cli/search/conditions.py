"""The matcher. A pattern of either language is a condition on one node, made of the classes here.

``narrow`` finds all the nodes that meet a condition at once, in time linear in the tree. It cannot follow a reference
back to a named node, so it then keeps too many. ``solutions`` settles those by backtracking, and binds names.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from iparse_cli.search.relations import Relation
from iparse_cli.search.views import Column
from iparse_cli.search.walk import Nodes, Walk

Bindings = Mapping[str, int | str]
"""A node for each name, and a string for each ``%variable``."""

_STEPS_OF_A_TRY = 5


class Condition:
    binds: frozenset[str] = frozenset()
    refers: frozenset[str] = frozenset()
    parts: Sequence[Condition] = ()
    _needs_every_solution = False

    def __init__(self, *parts: Condition) -> None:
        self.parts = parts
        self.binds = frozenset().union(*(part.binds for part in parts))
        self.refers = frozenset().union(*(part.refers for part in parts))

    def prepare(self, referred_to: frozenset[str]) -> None:
        """A second solution is only worth having if the pattern refers to a name that it may change."""
        self._needs_every_solution = bool(self.binds & referred_to)
        for part in self.parts:
            part.prepare(referred_to)

    def narrow(self, walk: Walk, nodes: Nodes) -> Nodes:
        return nodes

    def solutions(self, walk: Walk, node: int, bound: Bindings) -> Iterator[Bindings]:
        """``bound``, with the names that this condition adds, for each way in which the node meets it."""
        walk.spend(_STEPS_OF_A_TRY)
        if not (self.binds or self.refers):
            return iter([bound] if self.narrow(walk, {node}) else [])
        return islice(self._solutions(walk, node, bound), None if self._needs_every_solution else 1)

    def _solutions(self, walk: Walk, node: int, bound: Bindings) -> Iterator[Bindings]:
        raise NotImplementedError


class Is(Condition):
    """A description of the node itself."""

    def __init__(self, test: Relation) -> None:
        self._test = test.forward

    def narrow(self, walk: Walk, nodes: Nodes) -> Nodes:
        return self._test(walk, nodes)


class Related(Condition):
    """Some node in this relation to the node meets the ``target`` condition."""

    def __init__(self, relation: Relation, target: Condition) -> None:
        super().__init__(target)
        self._relation, self._target = relation, target

    def _both_ends(self, walk: Walk) -> tuple[Nodes, Nodes]:
        if (found := walk.found.get(self)) is None:
            targets = self._target.narrow(walk, walk.view.nodes)
            found = walk.found[self] = targets and self._relation.backward(walk, targets), targets
        return found

    def narrow(self, walk: Walk, nodes: Nodes) -> Nodes:
        return _common(nodes, self._both_ends(walk)[0])

    def _solutions(self, walk: Walk, node: int, bound: Bindings) -> Iterator[Bindings]:
        sources, targets = self._both_ends(walk)
        if node in sources:
            reached = _common(self._relation.forward(walk, {node}), targets)
            walk.spend(len(reached))
            for target in in_reading_order(walk, reached):
                yield from self._target.solutions(walk, target, bound)


class AllOf(Condition):
    def __init__(self, *parts: Condition) -> None:
        super().__init__(*parts)
        # A negation seldom rules out every node, which is what spares the rest.
        self._negations_last = sorted(parts, key=lambda part: isinstance(part, Not))

    def narrow(self, walk: Walk, nodes: Nodes) -> Nodes:
        for part in self._negations_last:
            if not (nodes := part.narrow(walk, nodes)):
                break
        return nodes

    def _solutions(self, walk: Walk, node: int, bound: Bindings) -> Iterator[Bindings]:
        choices = [self.parts[0].solutions(walk, node, bound)]
        while choices:
            if (solution := next(choices[-1], None)) is None:
                choices.pop()
            elif len(choices) == len(self.parts):
                yield solution
            else:
                choices.append(self.parts[len(choices)].solutions(walk, node, solution))


class AnyOf(Condition):
    def narrow(self, walk: Walk, nodes: Nodes) -> Nodes:
        return {node for part in self.parts for node in part.narrow(walk, nodes)}

    def _solutions(self, walk: Walk, node: int, bound: Bindings) -> Iterator[Bindings]:
        for part in self.parts:
            yield from part.solutions(walk, node, bound)


class Not(Condition):
    def narrow(self, walk: Walk, nodes: Nodes) -> Nodes:
        return nodes if self.refers else set(nodes).difference(self.parts[0].narrow(walk, nodes))

    def _solutions(self, walk: Walk, node: int, bound: Bindings) -> Iterator[Bindings]:
        if next(self.parts[0].solutions(walk, node, bound), None) is None:
            yield bound


class Maybe(Condition):
    """Always met. Its names have nodes if there are any for them."""

    def _solutions(self, walk: Walk, node: int, bound: Bindings) -> Iterator[Bindings]:
        solutions = self.parts[0].solutions(walk, node, bound)
        yield next(solutions, bound)
        yield from solutions


class Named(Condition):
    """The node takes a name. If the name ``is_repeated`` and already has a node, this must be that one."""

    def __init__(self, name: str, is_repeated: bool = False) -> None:
        self._name = name
        self.binds = frozenset([name])
        self.refers = self.binds if is_repeated else frozenset()

    def _solutions(self, walk: Walk, node: int, bound: Bindings) -> Iterator[Bindings]:
        if bound.get(self._name, node) == node:
            yield {**bound, self._name: node}


class Like(Condition):
    """The node is a named one or, given a ``column``, has the same value there."""

    def __init__(self, name: str, column: Column | None = None) -> None:
        self._name, self._column = name, column
        self.refers = frozenset([name])

    def _solutions(self, walk: Walk, node: int, bound: Bindings) -> Iterator[Bindings]:
        values = self._column(walk.view) if self._column else walk.view.nodes
        if isinstance(other := bound.get(self._name), int) and values[other] == values[node]:
            yield bound


class Captures(Condition):
    """A part of the node's value is a variable's, which is the same throughout the pattern."""

    def __init__(self, variable: str, column: Column, part_of: Callable[[str], str]) -> None:
        self._variable, self._column, self._part_of = f"%{variable}", column, part_of
        self.binds = self.refers = frozenset([self._variable])

    def _solutions(self, walk: Walk, node: int, bound: Bindings) -> Iterator[Bindings]:
        captured = self._part_of(self._column(walk.view)[node])
        if bound.get(self._variable, captured) == captured:
            yield {**bound, self._variable: captured}


ANY_NODE = Condition()


def all_of(parts: Sequence[Condition]) -> Condition:
    parts = [part for part in parts if part is not ANY_NODE]
    if len(parts) > 1:
        return AllOf(*parts)
    return parts[0] if parts else ANY_NODE


def any_of(parts: Sequence[Condition]) -> Condition:
    return AnyOf(*parts) if len(parts) > 1 else parts[0]


def in_reading_order(walk: Walk, nodes: Nodes) -> list[int]:
    return sorted(sorted(nodes), key=walk.index.starts.__getitem__)


def _common(some: Nodes, others: Nodes) -> Nodes:
    """A range is all the nodes of the tree."""
    if isinstance(some, range):
        return others
    return some if isinstance(others, range) else some & others
