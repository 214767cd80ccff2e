"""A pattern of either language, ready to search trees."""

from iparse_cli.search.conditions import Bindings, in_reading_order
from iparse_cli.search.semgrex import OPENING, Semgrex
from iparse_cli.search.tregex import Tregex
from iparse_cli.search.views import View
from iparse_cli.search.walk import Walk


class Pattern:
    """A match is a node of the tree that the pattern's first node can stand for. It counts once, however many ways.

    >>> from iparse_cli.data.tree import Phrase, Tree
    >>> from iparse_cli.search.views import BracketView
    >>> view = BracketView(Tree(["the", "otter"], ["DT", "NN"], [Phrase("NP", 0, 2)]))
    >>> Pattern("NP < DT|NN").count(view)
    1
    """

    def __init__(self, text: str) -> None:
        self.is_for_arcs = bool(OPENING.match(text))
        """Semgrex searches an ``ArcView``, and Tregex a ``BracketView``."""
        grammar = Semgrex(text) if self.is_for_arcs else Tregex(text)
        self._condition = grammar.read()
        self.names = grammar.names
        self.needs = grammar.needs

    def count(self, view: View) -> int:
        if self._condition.refers:
            return len(self.find(view))
        return len(self._condition.narrow(Walk(view), view.nodes))

    def find(self, view: View) -> list[tuple[int, Bindings]]:
        """The matching nodes in reading order. Each name has the first node that completes the match."""
        walk, condition = Walk(view), self._condition
        if not (candidates := condition.narrow(walk, view.nodes)):
            return []
        nodes = in_reading_order(walk, candidates)
        if not (condition.binds or condition.refers):
            return [(node, {}) for node in nodes]
        solved = ((node, next(condition.solutions(walk, node, {}), None)) for node in nodes)
        return [(node, bound) for node, bound in solved if bound is not None]
