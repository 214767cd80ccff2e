"""What lies behind a score: results by label and by length, confusions, and the worst sentences."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from iparse_cli.scoring.counts import Counts
from iparse_cli.tables import Cell, format_table, printable

NOTHING = "(none)"

_LENGTH_STEP = 10
_LONGEST_BAND = 50
_CONFUSIONS_SHOWN = 10
_WORST_SHOWN = 5


class Difference(NamedTuple):
    """Some words, and what each file makes of them."""

    words: str
    gold: str
    predicted: str


class SentenceResult(NamedTuple):
    place: str
    words: Sequence[str]
    counts: Counts
    differences: list[Difference]

    @property
    def errors(self) -> int:
        return self.counts.gold + self.counts.predicted - 2 * self.counts.matched


@dataclass
class Details:
    """Of labelled brackets, or of labelled attachments."""

    matched: Counter[str] = field(default_factory=Counter)
    gold: Counter[str] = field(default_factory=Counter)
    predicted: Counter[str] = field(default_factory=Counter)
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often the first label was given as the second."""
    worst: list[SentenceResult] = field(default_factory=list)
    """The few sentences with the most errors."""
    _bands: defaultdict[int, Counts] = field(default_factory=lambda: defaultdict(Counts))

    def add(self, sentence: SentenceResult) -> None:
        band = min((len(sentence.words) - 1) // _LENGTH_STEP * _LENGTH_STEP, _LONGEST_BAND)
        self._bands[band] = self._bands[band].plus(sentence.counts)
        if sentence.errors:
            insort(self.worst, sentence, key=lambda result: -result.errors)
            del self.worst[_WORST_SHOWN:]

    def by_label(self) -> dict[str, Counts]:
        labels = sorted(self.gold | self.predicted, key=lambda label: (-self.gold[label], label))
        return {label: Counts(self.matched[label], self.gold[label], self.predicted[label]) for label in labels}

    def by_length(self) -> dict[str, Counts]:
        return {
            f"{low + 1}+" if low == _LONGEST_BAND else f"{low + 1}-{low + _LENGTH_STEP}": counts
            for low, counts in sorted(self._bands.items())
        }

    def as_dict(self) -> dict[str, Any]:
        confusions = self.confusions.most_common(_CONFUSIONS_SHOWN)
        return {
            "by_label": {label: counts.as_dict() for label, counts in self.by_label().items()},
            "by_length": {band: counts.as_dict() for band, counts in self.by_length().items()},
            "confusions": [{"gold": gold, "predicted": ours, "count": count} for (gold, ours), count in confusions],
            "worst": [
                {
                    "place": s.place,
                    "words": s.words,
                    "f1": s.counts.f1,
                    "differences": [d._asdict() for d in s.differences],
                }
                for s in self.worst
            ],
        }

    def __str__(self) -> str:
        confusions = [(*pair, count) for pair, count in self.confusions.most_common(_CONFUSIONS_SHOWN)]
        sections = [
            _counts_table("label", self.by_label()),
            _counts_table("words", self.by_length()),
            format_table([("gold", "predicted", "confusions"), *confusions]),
        ]
        for sentence in self.worst:
            heading = printable(f"{sentence.place} (F1 {sentence.counts.f1:.2f}): {' '.join(sentence.words)}")
            sections.append(f"{heading}\n{format_table([Difference._fields, *sentence.differences])}")
        return "\n\n".join(sections)


def _counts_table(title: str, groups: dict[str, Counts]) -> str:
    rows: Iterable[Sequence[Cell]] = (
        (name, counts.gold, counts.predicted, counts.precision, counts.recall, counts.f1)
        for name, counts in groups.items()
    )
    return format_table([(title, "gold", "predicted", "precision", "recall", "f1"), *rows])
