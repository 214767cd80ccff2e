"""The phrases of one head word, built from the inside out."""

from collections.abc import Callable
from itertools import takewhile

from iparse_cli.conversion.to_brackets.words import Word
from iparse_cli.data.tree import Phrase

Test = Callable[[Word], object]


def is_a(*relations: str) -> Test:
    return lambda word: word.relation in relations


def is_not_a(*relations: str) -> Test:
    return lambda word: word.relation not in relations


class Projection:
    """A span that starts as the word and takes in its dependents, nearest first, so no brackets can cross."""

    def __init__(self, word: Word) -> None:
        self.word = word
        self.start, self.end = word.position, word.position + 1
        self.left, self.right = word.left.copy(), word.right.copy()
        """The dependents that are still outside."""
        self.phrases: list[Phrase] = []
        """Innermost first."""

    def take_left(self, wanted: Test) -> list[Word]:
        """Take in dependents as far as the last one that is wanted."""
        taken = _through_last(self.left, wanted)
        self.start = taken[-1].start if taken else self.start
        return taken

    def take_right(self, wanted: Test) -> list[Word]:
        taken = _through_last(self.right, wanted)
        self.end = taken[-1].end if taken else self.end
        return taken

    def take_left_while(self, wanted: Test) -> list[Word]:
        """Take in dependents up to the first one that is not wanted."""
        return self.take_left(_leading(self.left, wanted).__contains__)

    def take_right_while(self, wanted: Test) -> list[Word]:
        return self.take_right(_leading(self.right, wanted).__contains__)

    def take_left_through(self, dependent: Word) -> None:
        self.take_left(lambda word: word is dependent)

    def take_all(self) -> list[Word]:
        return self.take_left(self.is_own) + self.take_right(bool)

    def is_own(self, dependent: Word) -> bool:
        """The conjunction before a conjunct belongs to the coordination as a whole."""
        return not (self.word.relation == "conj" and dependent.relation == "cc")

    def close(self, label: str) -> None:
        self.phrases.append(Phrase(label, self.start, self.end))

    @property
    def label(self) -> str:
        return self.phrases[-1].label if self.phrases else ""


def _through_last(outside: list[Word], wanted: Test) -> list[Word]:
    for count in range(len(outside), 0, -1):
        if wanted(outside[count - 1]):
            taken, outside[:count] = outside[:count], []
            return taken
    return []


def _leading(outside: list[Word], wanted: Test) -> set[Word]:
    return set(takewhile(wanted, outside))
