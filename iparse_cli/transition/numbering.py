"""Running words or tags as their distinct types, and a number for each."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Numbered[Item: Hashable](NamedTuple):
    """Item ``i`` is ``types[ids[i]]``."""

    types: Sequence[Item]
    ids: NDArray


class Numbering[Item: Hashable]:
    def __init__(self) -> None:
        self._start()

    def extend(self, items: Iterable[Item]) -> None:
        self._ids += map(self._numbers.__getitem__, items)

    def take(self) -> Numbered[Item]:
        """All the items since the last time."""
        taken = Numbered(list(self._numbers), np.array(self._ids, np.int32))
        self._start()
        return taken

    def _start(self) -> None:
        self._numbers: dict[Item, int] = defaultdict(count().__next__)
        self._ids: list[int] = []


def numbered[Item: Hashable](items: Iterable[Item]) -> Numbered[Item]:
    numbering: Numbering[Item] = Numbering()
    numbering.extend(items)
    return numbering.take()
