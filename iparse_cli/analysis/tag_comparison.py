"""Two sentences side by side, and where their tags part."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from iparse_cli.data.sentence import Sentence
from iparse_cli.formats.writing import as_brackets
from iparse_cli.tables import Cell, format_table, printable


class Tagged(NamedTuple):
    word: str
    tag: int


class Pair(NamedTuple):
    """Words that face each other. None is a gap."""

    first: Tagged | None
    second: Tagged | None

    @property
    def differs(self) -> bool:
        return not (self.first and self.second and self.first.tag == self.second.tag)


@dataclass
class TagComparison:
    pairs: list[Pair]
    trees: list[str]

    @property
    def parting(self) -> int | None:
        """The index of the first pair whose tags differ."""
        return next((index for index, pair in enumerate(self.pairs) if pair.differs), None)

    @property
    def summary(self) -> str:
        return "The tags are the same" if self.parting is None else f"The tags part at word {self.parting + 1}"

    def as_dict(self) -> dict[str, Any]:
        pairs = [
            {side: tagged and tagged._asdict() for side, tagged in pair._asdict().items()} | {"differs": pair.differs}
            for pair in self.pairs
        ]
        return {"parting": self.parting, "pairs": pairs, "trees": self.trees}

    def __str__(self) -> str:
        rows: list[list[Cell]] = [["first", "tag", "", "second", "tag"]]
        rows += [[*(p.first or ("", "")), "≠" * p.differs, *(p.second or ("", ""))] for p in self.pairs]
        return "\n".join([format_table(rows), "", self.summary, *map(printable, self.trees)])


def compare_tags(first: Sentence, second: Sentence) -> TagComparison:
    """Of two parsed sentences. Words that they share face each other, even after one has gained a few."""
    left, right = (list(map(Tagged, sentence.words, sentence.tags or [], strict=False)) for sentence in (first, second))
    pairs = [
        Pair(*facing)
        for _, a, b, c, d in SequenceMatcher(None, first.words, second.words, autojunk=False).get_opcodes()
        for facing in zip_longest(left[a:b], right[c:d])
    ]
    return TagComparison(pairs, [as_brackets(sentence).rstrip() for sentence in (first, second)])
