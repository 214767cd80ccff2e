"""What the lines of a paragraph say about its sentences: lists, headings, code, quoted mail and wrapping."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple
from unicodedata import east_asian_width, name

from iparse_cli.data.sentence import Offsets

_MARGIN = re.compile(r"(?P<quotes>(?:[ \t]{0,3}>(?![=\d]))*)(?P<indent>[\s\ufeff]*)")
_FENCE = re.compile(r"(?:`{3,}|~{3,})(?P<language>[^`~]*)$")
_MARKER = re.compile(
    r"(?P<heading>#{1,6}\s)"
    r"|(?P<bullet>[•‣◦▪▫■□●○►▶✓✔・]|[*+·]\s)"
    r"|(?P<dash>[-–—]\s)"
    r"|(?P<number>[(\[]?\d{1,3}(?:\.\d{1,2})*[.)\]]\s|\d{1,2}(?:\.\d{1,2})+\s(?=[A-Z])"
    r"|[（(]?[\d一二三四五六七八九十]{1,3}[、）．](?!\d)|[①-⑳])"
    r"|(?P<letter>\(?(?:[A-Za-zа-яα-ω]|[ivx]{2,4}|[IVX]{2,4})[.)]\s)"
)
_RULE_OR_ROW = re.compile(r"[-=_*~]{2,}$|(?:[-*_] ){2,}[-*_]$|-{3,}[^-].*---$|\|.*\|$")
_LABEL = re.compile(r"[^\W\d_][\w-]{0,24} ?(?::\s|：)")
_HEADER = re.compile(r"(?:From|To|Cc|CC|Bcc|Subject|Date|Sent|Reply-To|Attachments):\s")
_BROKEN_WORD = re.compile(r"(?<![\w-])(?P<compound>[\w-]*-)?(?P<start>[^\W\d_]+)[-‐\u00ad]$")
_LETTERS = re.compile(r"[^\W\d_]+")
_AFTER_OPEN_HYPHEN = frozenset({"and", "or", "und", "oder"})
_UNSPACED_SCRIPTS = ("THAI", "LAO", "KHMER", "MYANMAR")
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


def passages(paragraph: str, compounds: Container[str] = ()) -> Iterator[Passage]:
    """``compounds`` are the words, in lower case, that keep their hyphen when a line ends at it."""
    lines = list(_lines(paragraph))
    width = max(_NARROWEST_PAGE, *(len(line.text) for line in lines))
    for group, is_code in _groups(lines):
        yield _joined(group, is_code, width, compounds)


def _lines(paragraph: str) -> Iterator[Line]:
    at = 0
    for line in paragraph.split("\n"):
        margin = _MARGIN.match(line)
        assert margin
        text = line[margin.end() :].rstrip()
        marker = _MARKER.match(text)
        kind, marker_end = (marker.lastgroup or "", marker.end()) if marker else ("", 0)
        yield Line(at + margin.end(), text, margin["quotes"].count(">"), len(margin["indent"]), kind, marker_end)
        at += len(line) + 1


def _groups(lines: list[Line]) -> Iterator[tuple[list[Line], bool]]:
    """The lines of each passage, and whether it is code."""
    if len(lines) == 1:
        yield from [(lines, False)] if lines[0].text else []
        return
    markers = Counter(line.marker for line in lines)
    has_labels = sum(map(_is_labelled, lines)) > 1
    group: list[Line] = []
    for line, is_code in zip(lines, _code_lines(lines), strict=True):
        stands_alone = is_code or line.marker == "heading" or bool(_RULE_OR_ROW.match(line.text))
        if group and (stands_alone or not line.text or _begins_passage(line, group, markers, has_labels)):
            yield group, False
            group = []
        if stands_alone and line.text:
            yield [line], is_code
        elif line.text:
            group.append(line)
    if group:
        yield group, False


def _code_lines(lines: list[Line]) -> Iterator[bool]:
    fences = [_FENCE.match(line.text) for line in lines]
    # A blank line in the code puts the opening fence in an earlier paragraph.
    is_inside = bool(fences[-1] and not fences[-1]["language"] and sum(map(bool, fences)) % 2)
    for fence in fences:
        yield is_inside or bool(fence)
        is_inside ^= bool(fence)


def _begins_passage(line: Line, group: list[Line], markers: Counter[str], has_labels: bool) -> bool:
    before = group[-1]
    if line.depth != before.depth or line.marker == "bullet":
        return True
    # Wrapping may put a dash, a number or an initial at the start of a line, but seldom twice.
    if line.marker and (markers[line.marker] > 1 or group[0].marker or before.text[-1] in ":.!?：。"):
        return True
    if _HEADER.match(group[0].text):
        return line.indent <= group[0].indent and (has_labels or not line.text[0].islower())
    return bool(_HEADER.match(line.text)) or (has_labels and _is_labelled(line))


def _is_labelled(line: Line) -> bool:
    """As a header is in any language, or a speaker's turn."""
    return not line.text[:1].islower() and bool(_LABEL.match(line.text))


def _joined(lines: list[Line], is_code: bool, width: int, compounds: Container[str]) -> Passage:
    first = lines[0]
    is_whole = is_code or first.marker == "heading" or bool(_HEADER.match(first.text))
    passage = Passage("", first.marker_end, is_whole, shifts=[first.start])
    pieces, size = [], 0
    for before, line in pairwise(lines):
        pieces.append(_unwrapped(before.text, line.text, compounds))
        size += len(pieces[-1])
        passage.starts.append(size)
        passage.shifts.append(line.start - size)
        had_room = len(before.text) + len(line.text.split(None, 1)[0]) < _SHORT_LINE * width
        leaves_item = bool(first.marker or _is_labelled(before)) and line.indent <= first.indent
        if (had_room or leaves_item) and not line.text[0].islower():
            passage.early_breaks.append(size)
    passage.text = "".join(pieces) + lines[-1].text
    return passage


def _unwrapped(line: str, following: str, compounds: Container[str]) -> str:
    """The line, ending as it would if the next one went straight on from it."""
    if _is_unspaced(line[-1]) and _is_unspaced(following[0]):
        return line
    if line[-1] not in "-‐\u00ad" or not line[-2:-1].isalnum() or not following[0].isalnum():
        return line + " "
    broken, rest = _BROKEN_WORD.search(line[-80:]), _LETTERS.match(following)
    if rest and rest[0] in _AFTER_OPEN_HYPHEN:  # As in "pre- and post-war".
        return line + " "
    if not (broken and rest) or broken["compound"] or f"{broken['start']}-{rest[0]}".lower() in compounds:
        return line
    is_name = rest[0][0].isupper() and not broken["start"].isupper()
    goes_on = re.match(r"-\w", following[rest.end() :])  # As in "mother-in-law".
    return line if is_name or goes_on else line[:-1]


def _is_unspaced(character: str) -> bool:
    if character.isascii():
        return False
    script = name(character, "")
    return script.startswith(_UNSPACED_SCRIPTS) or (east_asian_width(character) in "WF" and "HANGUL" not in script)
