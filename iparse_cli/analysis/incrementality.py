"""How incremental a transition system is (Nivre 2004): the number of connected components on its stack."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iparse_cli.data.dependencies import lifted, tree_fault
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.windows import windows
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.scoring.counts import percentage
from iparse_cli.tables import Cell, format_table
from iparse_cli.transition.greedy import LiveStates, follow, gold_policy
from iparse_cli.transition.oracles import Gold, gold_trees
from iparse_cli.transition.systems import ARC_EAGER, ARC_STANDARD, HEADLESS, SIZES

_WINDOW_WORDS = 10_000
_SYSTEMS = {"arc-eager": ARC_EAGER, "arc-standard": ARC_STANDARD}


@dataclass
class ComponentTable:
    sentences: int = 0
    non_projective: int = 0
    counts: dict[str, Counter[int]] = field(default_factory=lambda: {name: Counter() for name in _SYSTEMS})
    """For each system, how many configurations have each number of components."""

    def share_up_to(self, system: str, components: int) -> float:
        counts = self.counts[system]
        return percentage(sum(count for found, count in counts.items() if found <= components), counts.total())

    def as_dict(self) -> dict[str, Any]:
        systems = {
            name: {"components": [counts[n] for n in range(max(counts) + 1)], "incremental": self.share_up_to(name, 1)}
            for name, counts in self.counts.items()
        }
        return {"sentences": self.sentences, "non_projective": self.non_projective, **systems}

    def __str__(self) -> str:
        rows: list[list[Cell]] = [["components", *(title for name in _SYSTEMS for title in (name, "%", "cumulative"))]]
        for components in range(max(max(counts) for counts in self.counts.values()) + 1):
            rows.append([components])
            for name, counts in self.counts.items():
                count = counts[components]
                rows[-1] += [count, percentage(count, counts.total()), self.share_up_to(name, components)]
        shares = ", ".join(f"{name} {self.share_up_to(name, 1):.1f}%" for name in _SYSTEMS)
        return (
            f"{format_table(rows)}\n\nIncremental (at most one component): {shares}\n"
            f"{self.sentences:,} sentences; {self.non_projective:,} were non-projective, and had arcs lifted"
        )


def count_components(sentences: Iterable[Sentence], on_error: ErrorHandler = stop) -> ComponentTable:
    """Over every configuration from which each system's oracle makes a move. The root is not counted."""
    table = ComponentTable()
    for window in windows(sentences, _WINDOW_WORDS):
        trees = []
        for sentence in window:
            if sentence.words and (fault := tree_fault(sentence)):
                on_error(sentence.error(f"not a dependency tree: {fault}"))
            elif sentence.arcs:
                trees.append(lifted(heads := sentence.arcs.heads))
                table.non_projective += trees[-1] != heads
        table.sentences += len(trees)
        if trees:
            gold, lengths = gold_trees(trees, [[0] * len(tree) for tree in trees]), np.array(list(map(len, trees)))
            for name, system in _SYSTEMS.items():
                table.counts[name].update(_components(system, gold, lengths))
    if not table.sentences:
        raise DataError("there are no trees to analyse")
    return table


def _components(system: int, gold: Gold, lengths: NDArray) -> list[int]:
    oracle, found = gold_policy(gold), []

    def record(step: LiveStates) -> tuple[NDArray, NDArray]:
        # Each component on the stack has exactly one word without a head.
        found.extend(step.states[step.rows, SIZES, HEADLESS].tolist())
        return oracle(step)

    follow(system, lengths, record)
    return found
