"""How far a job has got."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from iparse_cli.data.sentence import Sentence


@dataclass
class Tally:
    words: int = 0
    lines: dict[str, int] = field(default_factory=dict)
    """The line that has been reached in each source."""
    left_out: set[str] = field(default_factory=set)
    """Sources that need no work."""

    def counting(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            self.words += len(sentence.words)
            self.lines[sentence.source] = sentence.line
            yield sentence

    def add(self, later: Tally) -> None:
        self.words += later.words
        self.lines |= later.lines
