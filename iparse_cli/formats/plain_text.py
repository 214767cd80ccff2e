"""Reading plain text: a sentence on each line, or running prose."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from iparse_cli.data.escapes import visible
from iparse_cli.data.sentence import Offsets, Sentence
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.lines import PAUSE, Lines, is_text
from iparse_cli.formats.sources import Block, Source
from iparse_cli.segmenting.english_sentences import sentence_ranges
from iparse_cli.segmenting.english_tokens import split_at_spaces, tokenise

Inputs = Iterable[Sentence | str | Sequence[str]]

MAX_SENTENCE_CHARACTERS = 100_000
_PROGRAM = "<input>"
_PARAGRAPH_CHARACTERS = 100_000
_REST_OF_CHUNK = re.compile(rf"\S{{0,{MAX_SENTENCE_CHARACTERS}}}")


def read_lines(source: Source, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """One sentence for each line, tokenised here."""
    return _read_by_line(source, tokenise, on_error)


def read_tokens(source: Source, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """One sentence for each line, already tokenised."""
    return _read_by_line(source, split_at_spaces, on_error)


def read_prose(source: Source, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """The sentences of paragraphs that blank lines separate. A single line break is a space."""
    return source.sentences(_paragraphs(source.arrivals), _split_paragraph, on_error)


def read_paragraphs(source: Source, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """The sentences of prose that has a paragraph on each line."""
    return source.sentences((Block(number, [line]) for number, line in source.arrivals), _split_paragraph, on_error)


def sentence_from_text(text: str, split: Callable[[str], Offsets] = tokenise) -> Sentence:
    if len(text) > MAX_SENTENCE_CHARACTERS:
        raise DataError(
            f"this line has over {MAX_SENTENCE_CHARACTERS:,} characters; for running prose, use --input text"
        )
    offsets = [] if text.isspace() else split(text)
    return Sentence([text[start:end] for start, end in offsets], text=text, offsets=offsets)


def as_sentences(inputs: Inputs, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """Sentences from what a program may have at hand: text to tokenise, or lists of words."""
    for number, given in enumerate([inputs] if isinstance(inputs, str | Sentence) else inputs, 1):
        if isinstance(given, Sentence):
            yield given
            continue
        try:
            sentence = sentence_from_text(given) if isinstance(given, str) else Sentence(list(given))
            if not all(sentence.words):
                raise DataError("a word is empty")
        except DataError as error:
            on_error(DataError(error.cause, _PROGRAM, number))
            sentence = Sentence([])
        yield replace(sentence, source=_PROGRAM, line=number)


def _read_by_line(source: Source, split: Callable[[str], Offsets], on_error: ErrorHandler) -> Iterator[Sentence]:
    blocks = (Block(number, [line]) for number, line in source.arrivals)
    return source.sentences(blocks, lambda block: [sentence_from_text(block.lines[0], split)], on_error)


def _paragraphs(lines: Lines) -> Iterator[Block]:
    block, size = Block(0, []), 0
    for number, line in lines:
        if number == PAUSE:
            yield Block(PAUSE, [])
            continue
        if not is_text(line):  # It is reported by itself, so that skipping it costs no other line.
            yield from filter(lambda part: part.lines, (block, Block(number, [line])))
            block, size = Block(0, []), 0
            continue
        if not (is_blank := not visible(line).strip()):
            block = block if block.lines else Block(number, [])
            block.lines.append(line)
            size += len(line)
        # Text with no blank lines is cut where a line ends a sentence, to keep memory flat.
        if block.lines and (
            is_blank or size > 10 * _PARAGRAPH_CHARACTERS or (size > _PARAGRAPH_CHARACTERS and _ends_with_stop(line))
        ):
            yield block
            block, size = Block(0, []), 0
    if block.lines:
        yield block


def _ends_with_stop(line: str) -> bool:
    chunk = line.rsplit(None, 1)[-1]
    return any(chunk[start:end] == "." for start, end in tokenise(chunk)[-1:])


def _split_paragraph(block: Block) -> Iterator[Sentence]:
    """A stretch at a time, since one line may hold a whole book."""
    paragraph = " ".join(block.lines)
    line_ends = list(accumulate(len(line) + 1 for line in block.lines))
    at = 0
    while at < len(paragraph):
        text = _stretch(paragraph, at)
        offsets = tokenise(text)
        words = [text[start:end] for start, end in offsets]
        ranges = list(sentence_ranges(words if text.isascii() else list(map(visible, words)), offsets))
        # The last sentence may go on in the next stretch, which then starts with it.
        used = offsets[ranges.pop()[0]][0] if at + len(text) < len(paragraph) and len(ranges) > 1 else len(text)
        for first, last in ranges:
            origin = offsets[first][0]
            yield Sentence(
                words[first:last],
                line=block.line + bisect_right(line_ends, at + origin),
                text=text[origin : offsets[last - 1][1]],
                offsets=[(start - origin, end - origin) for start, end in offsets[first:last]],
            )
        at += used


def _stretch(paragraph: str, start: int) -> str:
    """As much as one sentence may take, up to whitespace."""
    limit = start + MAX_SENTENCE_CHARACTERS
    rest = _REST_OF_CHUNK.match(paragraph, limit)
    if rest and len(rest[0]) == MAX_SENTENCE_CHARACTERS:
        raise DataError(f"this paragraph has over {MAX_SENTENCE_CHARACTERS:,} characters in a row without a space")
    return paragraph[start : rest.end() if rest else limit]
