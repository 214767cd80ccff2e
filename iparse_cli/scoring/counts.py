"""The three counts behind every precision, recall and F1."""

from collections.abc import Iterable
from typing import NamedTuple


def percentage(part: float, whole: float) -> float:
    return 100.0 * part / whole if whole else 0.0


class Counts(NamedTuple):
    matched: int = 0
    gold: int = 0
    predicted: int = 0

    @classmethod
    def total(cls, parts: Iterable[Counts]) -> Counts:
        return cls(*map(sum, zip(*parts, strict=True)))

    def plus(self, other: Counts) -> Counts:
        return Counts(self.matched + other.matched, self.gold + other.gold, self.predicted + other.predicted)

    def as_dict(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **self._asdict()}

    @property
    def precision(self) -> float:
        return percentage(self.matched, self.predicted)

    @property
    def recall(self) -> float:
        return percentage(self.matched, self.gold)

    @property
    def f1(self) -> float:
        return percentage(2 * self.matched, self.gold + self.predicted)
