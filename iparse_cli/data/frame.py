"""All that CoNLL-U says of a sentence besides its word columns and its tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from operator import add
from typing import NamedTuple

from iparse_cli.data.memo import Memo
from iparse_cli.data.words import UNSET

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
COLUMN_NAMES = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
COLUMN_COUNT = 10

Row = list[str]

_SPACE_AFTER: Memo[str, str] = Memo(lambda misc: "" if "SpaceAfter=No" in misc.split("|") else " ")


class Token(NamedTuple):
    """Words that are written as one, from ``start`` up to ``end``, counting from 0."""

    start: int
    end: int
    form: str
    misc: str

    @property
    def has_space_after(self) -> bool:
        return bool(_SPACE_AFTER[self.misc])


@dataclass(slots=True)
class Frame:
    comments: list[str]
    """With their ``#``."""
    forms: list[str]
    """The words, as FORM spells them."""
    misc: list[str]
    other_rows: list[tuple[int, Row]] = field(default_factory=list)
    """The multiword-token ranges and empty nodes, each with the number of words above it."""
    deps: list[str] | None = None
    extra: dict[str, list[str]] | None = None
    """The further columns of CoNLL-U Plus, by name. ``other_rows`` have theirs at their ends."""

    def tokens(self) -> Iterator[Token]:
        ranges = {above: row for above, row in self.other_rows if "-" in row[ID]}
        start = 0
        while start < len(self.forms):
            if row := ranges.get(start):
                token = Token(start, int(row[ID].partition("-")[2]), row[FORM], row[MISC])
            else:
                token = Token(start, start + 1, self.forms[start], self.misc[start])
            yield token
            start = token.end

    def text(self, start: int = 0, end: int | None = None) -> str:
        """The sentence, or a slice of its words, as written: from the tokens and their ``SpaceAfter=No``."""
        end = len(self.forms) if end is None else end
        if not self.other_rows:
            spaces = map(_SPACE_AFTER.__getitem__, self.misc[start:end])
            spaced = "".join(map(add, self.forms[start:end], spaces, strict=False))
            return spaced.removesuffix(_SPACE_AFTER[self.misc[end - 1]])
        parts = []
        for token in self.tokens():
            first, last = max(token.start, start), min(token.end, end)
            if first < last:
                is_whole = (first, last) == (token.start, token.end)
                parts += [token.form if is_whole else "".join(self.forms[first:last]), " " * token.has_space_after]
        return "".join(parts[:-1])

    def offsets(self) -> list[tuple[int, int]]:
        """Where each word is in ``text()``. Words that do not spell their token, as in ``aux``, share its span."""
        offsets: list[tuple[int, int]] = []
        at = 0
        for token in self.tokens():
            forms = self.forms[token.start : token.end]
            if "".join(forms) == token.form:
                offsets += pairwise(accumulate(map(len, forms), initial=at))
            else:
                offsets += [(at, at + len(token.form))] * len(forms)
            at += len(token.form) + token.has_space_after
        return offsets

    def with_misc(self, additions: dict[int, str]) -> Frame:
        """With one more attribute on each of some tokens, which are given by their first words."""
        misc, other_rows = self.misc.copy(), [(above, row.copy()) for above, row in self.other_rows]
        ranges = {above: row for above, row in other_rows if "-" in row[ID]}
        for start, addition in additions.items():
            cells, at = (ranges[start], MISC) if start in ranges else (misc, start)
            cells[at] = addition if cells[at] == UNSET else f"{cells[at]}|{addition}"
        return replace(self, misc=misc, other_rows=other_rows)

    def without_enhanced_graph(self) -> Frame:
        """For a new tree: the old one's enhanced graph, empty nodes included, goes with it."""
        if not (self.deps or self.other_rows):
            return self
        return replace(self, other_rows=[(above, row) for above, row in self.other_rows if "-" in row[ID]], deps=None)
