"""The state of one pattern's search through one tree."""

from collections.abc import Set

from iparse_cli.errors import DataError
from iparse_cli.search.views import View

MOST_STEPS = 5_000_000
"""A few seconds' work. Only a pattern that refers back to its own nodes comes near it on a real sentence."""

Nodes = Set[int] | range


class Walk:
    __slots__ = ("_steps", "found", "index", "view")

    def __init__(self, view: View) -> None:
        self.view = view
        self.index = view.index
        self.found: dict[object, tuple[Nodes, Nodes]] = {}
        """What each part of the pattern has worked out about the whole tree."""
        self._steps = 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise DataError(
                f"the pattern takes over {MOST_STEPS:,} steps on this sentence; "
                "describe its named nodes more narrowly, or refer back to fewer of them"
            )
