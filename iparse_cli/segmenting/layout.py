"""What the lines of a paragraph say about its sentences: lists, headings, code, quoted mail and wrapping."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from iparse_cli.data.sentence import Offsets
from iparse_cli.segmenting import fences
from iparse_cli.segmenting.line_ends import LineJoiner

_MARGIN = re.compile(r"(?P<quotes>(?:[ \t]{0,3}>(?!=))*)(?P<indent>[\s\ufeff]*)")
_GREATER_THAN = re.compile(r"[ \t]*>\d")
_MARKER = re.compile(
    r"(?P<heading>#{1,6}\s)"
    r"|(?P<bullet>[•‣◦▪▫■□●○◆❖►▶➢➤✓✔☐☑・\uf0a7\uf0b7]|[*+·]\s|o\s\s|o\t|\[\^\w+\]:)"
    r"|(?P<dash>[-–—→]\s|-(?=[^\W\d]))"
    r"|(?P<number>[(\[]?\d{1,3}(?:\.\d{1,2})*[.)\]]\s|\d{1,2}(?:\.\d{1,2})+\s(?=[A-Z])|\d{1,2}(?::| [-–]) (?!\d)"
    r"|\d{1,2}[.)](?=[^\W\d]{2})|[（(]?[\d一二三四五六七八九十]{1,3}[、）．](?!\d)|[①-⑳])"
    r"|(?P<letter>\(?(?:[A-Za-zА-яα-ω]|[ivx]{2,4}|[IVX]{2,4})[.)]\s)"
)
_NUMBER_OR_INITIAL = re.compile(r"(?P<number>\d{1,3})\.\s|(?P<initial>[A-ZА-Я])\.\s")
_OPENS_LIST = re.compile(r"[-–—→]|\(?1[.)]")
_RULE_OR_ROW = re.compile(r"[-=_*~]{2,}$|(?:[-*_] ){2,}[-*_]$|-{3,}[^-].*---$|\|.*\|$")
_UNDER_TABLE_HEAD = re.compile(r":?-{3,}:? *\|")
_LABEL = re.compile(r"[^\W\d_][\w-]{0,24}(?: \d{1,3}| [A-Z][\w-]{0,24})? ?(?::\s|：)")
_HEADER = re.compile(r"(?:From|To|Cc|CC|Bcc|Subject|Date|Sent|Reply-To|Attachments):\s")
_LONGEST_HEADING = 200
"""A longer line is a whole text that has lost its line breaks, as in a cell of a table."""
_SHORT_LINE = 0.7
_NARROWEST_PAGE = 40


class Line(NamedTuple):
    start: int
    text: str
    """Without its margin, or any whitespace at its end."""
    depth: int
    """How many times it is quoted."""
    indent: int
    marker: str
    """The kind of list marker or heading that it seems to begin with."""
    marker_end: int


@dataclass
class Passage:
    """Lines that no sentence reaches out of, joined up as if they had never been wrapped."""

    text: str
    marker_end: int = 0
    is_one_sentence: bool = False
    early_breaks: list[int] = field(default_factory=list)
    """Where a line begins though the one before it had room left, which hints at a new sentence."""
    starts: list[int] = field(default_factory=lambda: [0])
    """Where each line begins in ``text``."""
    shifts: list[int] = field(default_factory=lambda: [0])
    """How much later each line begins in the paragraph."""

    def in_paragraph(self, offsets: Offsets) -> Offsets:
        starts, shifts = self.starts, self.shifts
        if not any(shifts):
            return offsets
        return [
            (start + shifts[bisect_right(starts, start) - 1], end + shifts[bisect_left(starts, end) - 1])
            for start, end in offsets
        ]


def passages(paragraph: str, joiner: LineJoiner) -> Iterator[Passage]:
    lines = list(_lines(paragraph))
    width = max(_NARROWEST_PAGE, *(len(line.text) for line in lines))
    for group, is_code in _groups(lines, width):
        yield _joined(group, is_code, width, joiner)


def _lines(paragraph: str) -> Iterator[Line]:
    at = depth = 0
    for line in paragraph.split("\n"):
        margin = _MARGIN.match("" if not depth and _GREATER_THAN.match(line) else line)
        assert margin
        text, depth = line[margin.end() :].rstrip(), margin["quotes"].count(">")
        marker = _MARKER.match(text)
        kind, marker_end = (marker.lastgroup or "", marker.end()) if marker else ("", 0)
        yield Line(at + margin.end(), text, depth, len(margin["indent"]), kind, marker_end)
        at += len(line) + 1


def _groups(lines: list[Line], width: int) -> Iterator[tuple[list[Line], bool]]:
    """The lines of each passage, and whether it is code."""
    if len(lines) == 1:
        yield from [(lines, False)] if lines[0].text else []
        return
    lists = _Lists(lines, width)
    has_labels = sum(map(_is_labelled, lines)) > 1
    has_table = any(_UNDER_TABLE_HEAD.match(line.text) for line in lines)
    group: list[Line] = []
    for line, is_code in zip(lines, _code_lines(lines), strict=True):
        is_row = (has_table and "|" in line.text) or _RULE_OR_ROW.match(line.text)
        stands_alone = is_code or is_row or line.marker == "heading"
        if group and (stands_alone or lists.begins_item(line, group) or _begins_turn(line, group, has_labels)):
            yield group, False
            group = []
        if stands_alone and line.text:
            yield [line], is_code
        elif line.text:
            group.append(line)
    if group:
        yield group, False


def _code_lines(lines: list[Line]) -> list[bool]:
    """A fence that is never closed holds no code."""
    is_code = [False] * len(lines)
    opened, fence = 0, ""
    for at, line in enumerate(lines):
        if fence and fences.closes(line.text, fence):
            is_code[opened : at + 1], fence = [True] * (at + 1 - opened), ""
        elif opening := fences.opened_by(line.text):
            is_code[at] = True
            if not fence:
                opened, fence = at, opening
    return is_code


class _Lists:
    """Tells a paragraph's list markers from the dashes, numbers and initials that wrapping puts at a line's start."""

    def __init__(self, lines: list[Line], width: int) -> None:
        self._kinds = Counter(line.marker for line in lines)
        self._ordinals = Counter(map(_ordinal, lines))
        self._width = width

    def begins_item(self, line: Line, group: list[Line]) -> bool:
        first, before = group[0], group[-1]
        if not line.marker:
            return False
        if line.marker == "bullet" or before.text[-1] in ":.!?：。":
            return True
        if _OPENS_LIST.match(line.text) and (first.marker or _had_room(before, line, self._width)):
            return True
        if (ordinal := _ordinal(line)) is None:
            return bool(first.marker) or self._kinds[line.marker] > 1
        is_counted = self._ordinals[ordinal - 1] or self._ordinals[ordinal + 1] or self._ordinals[ordinal] > 1
        is_roman_one = line.text.startswith("I.") and self._kinds[line.marker] > 1
        return bool(is_counted) or is_roman_one or (first.marker == line.marker and line.indent <= first.indent)


def _ordinal(line: Line) -> int | None:
    """The place in its series of a marker that could as well be a sentence's last number, or an initial."""
    found = _NUMBER_OR_INITIAL.match(line.text)
    return found and (int(found["number"]) if found["number"] else -ord(found["initial"]))


def _had_room(before: Line, line: Line, width: int) -> bool:
    return len(before.text) + len(line.text.split(None, 1)[0]) < _SHORT_LINE * width


def _begins_turn(line: Line, group: list[Line], has_labels: bool) -> bool:
    """In mail or a transcript: at a change of quoting, an empty quoted line, a header or a speaker's name."""
    if line.depth != group[-1].depth or not line.text:
        return True
    if _HEADER.match(group[0].text):
        return line.indent <= group[0].indent and (has_labels or not line.text[0].islower())
    return bool(_HEADER.match(line.text)) or (has_labels and _is_labelled(line))


def _is_labelled(line: Line) -> bool:
    """As a header is in any language, or a speaker's turn."""
    return not line.text[:1].islower() and bool(_LABEL.match(line.text))


def _joined(lines: list[Line], is_code: bool, width: int, joiner: LineJoiner) -> Passage:
    first = lines[0]
    is_titled = first.marker == "heading" or bool(_HEADER.match(first.text))
    is_whole = is_code or (is_titled and len(first.text) <= _LONGEST_HEADING)
    passage = Passage("", first.marker_end, is_whole, shifts=[first.start])
    pieces, size = [], 0
    for before, line in pairwise(lines):
        pieces.append(joiner.unwrapped(before.text, line.text))
        size += len(pieces[-1])
        passage.starts.append(size)
        passage.shifts.append(line.start - size)
        leaves_item = bool(first.marker or _is_labelled(before)) and line.indent <= first.indent
        if (leaves_item or _had_room(before, line, width)) and not line.text[0].islower():
            passage.early_breaks.append(size)
    passage.text = "".join(pieces) + lines[-1].text
    return passage
