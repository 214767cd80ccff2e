"""The three counts behind every precision, recall and F1."""

from typing import NamedTuple


def percentage(part: float, whole: float) -> float:
    return 100.0 * part / whole if whole else 0.0


class Counts(NamedTuple):
    matched: int = 0
    gold: int = 0
    predicted: int = 0

    @property
    def precision(self) -> float:
        return percentage(self.matched, self.predicted)

    @property
    def recall(self) -> float:
        return percentage(self.matched, self.gold)

    @property
    def f1(self) -> float:
        return percentage(2 * self.matched, self.gold + self.predicted)
