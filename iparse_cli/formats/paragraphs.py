"""Cutting a document into the paragraphs that a segmenter is given, a bounded amount at a time."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from iparse_cli.data.escapes import visible
from iparse_cli.errors import DataError
from iparse_cli.formats.lines import DROPPED, PAUSE, Lines, check_lines
from iparse_cli.segmenting import fences

# Text with no blank lines is cut where a line ends a sentence, to keep memory flat.
_LONG_PARAGRAPH = 100_000
_LONGEST_PARAGRAPH = 1_000_000
_ENDS_SENTENCE = re.compile(r"([^\W\dA-Z]{5}[.!?]|[。！？।])\s*$")


class Paragraph(NamedTuple):
    line: int
    start: int
    """Where ``text`` begins in the document."""
    text: str
    """As it is written, with the blank lines after it."""
    goes_on: bool = False
    """It was cut for its length, and the next is more of it."""


def paragraphs(lines: Lines, *, one_a_line: bool = False) -> Iterator[Paragraph | DataError | None]:
    """From lines as they are written. A line that is not text comes as an error, and a pause as None."""
    held: list[str] = []
    first = start = size = 0
    has_words = is_ended = goes_on = False
    for number, line in lines if one_a_line else _with_fences_whole(lines):
        fault = _fault(number, line)
        is_blank = not visible(line).strip()
        is_no_text = fault is not None or number == DROPPED
        if (is_ended and (number == PAUSE or not is_blank)) or is_no_text or size > _LONGEST_PARAGRAPH:
            if has_words:
                yield Paragraph(first, start, "".join(held), goes_on or not (is_ended or is_no_text))
            held, start, size, has_words, is_ended, goes_on = [], start + size, 0, False, False, False
        if number == PAUSE:
            yield None
        elif is_no_text:  # It is reported by itself, so that skipping it costs no other line.
            start += len(line)
            if fault:
                yield fault
        else:
            first = first if held else number
            held.append(line)
            size += len(line)
            has_words = has_words or not is_blank
            goes_on = size > _LONG_PARAGRAPH and not one_a_line and not is_blank and _ends_sentence(line)
            is_ended = has_words and (is_blank or one_a_line or goes_on)
    if has_words:
        yield Paragraph(first, start, "".join(held))


def _fault(number: int, line: str) -> DataError | None:
    try:
        if number != DROPPED:
            check_lines([line.rstrip("\r\n")], number)
    except DataError as error:
        return error
    return None


def _ends_sentence(line: str) -> bool:
    return bool(_ENDS_SENTENCE.search(line[-40:]))


def _with_fences_whole(lines: Lines) -> Iterable[tuple[int, str]]:
    """A fenced block of code comes as one item, so that its blank lines end nothing. One never closed is no block."""
    held: list[tuple[int, str]] = []
    fence, size = "", 0
    for number, line in lines:
        if number == PAUSE:
            yield number, line
        elif held:
            held.append((number, line))
            size += len(line)
            if size > _LONG_PARAGRAPH or _fault(number, line):
                yield from held
                held = []
            elif fences.closes(line, fence):
                yield held[0][0], "".join(line for _, line in held)
                held = []
        elif fence := fences.opened_by(line):
            held, size = [(number, line)], len(line)
        else:
            yield number, line
    yield from held
