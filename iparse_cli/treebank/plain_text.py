"""Reading plain text: a sentence on each line, or running prose."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.treebank.prose import sentence_ranges
from iparse_cli.treebank.sentence import Offsets, Sentence
from iparse_cli.treebank.sources import Block, Lines, Source
from iparse_cli.treebank.tokenise import split_at_spaces, tokenise

Inputs = Iterable[Sentence | str | Sequence[str]]

MAX_SENTENCE_CHARACTERS = 100_000
_PROGRAM = "<input>"
_PARAGRAPH_CHARACTERS = 100_000


def read_lines(source: Source, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """One sentence for each line, tokenised here."""
    return _read_by_line(source, tokenise, on_error)


def read_tokens(source: Source, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """One sentence for each line, already tokenised."""
    return _read_by_line(source, split_at_spaces, on_error)


def read_prose(source: Source, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """The sentences of paragraphs that blank lines separate. A single line break is a space."""
    return source.sentences(_paragraphs(source.lines), _split_paragraph, on_error)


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
    blocks = (Block(number, [line]) for number, line in source.lines)
    return source.sentences(blocks, lambda block: [sentence_from_text(block.lines[0], split)], on_error)


def _paragraphs(lines: Lines) -> Iterator[Block]:
    block, size = Block(0, []), 0
    for number, line in lines:
        if line.strip():
            block = block if block.lines else Block(number, [])
            block.lines.append(line)
            size += len(line)
        # Text with no blank lines is cut where a line ends a sentence, to keep memory flat.
        overlong = size > _PARAGRAPH_CHARACTERS and _ends_with_full_stop(line)
        if block.lines and (overlong or size > 10 * _PARAGRAPH_CHARACTERS or not line.strip()):
            yield block
            block, size = Block(0, []), 0
    if block.lines:
        yield block


def _ends_with_full_stop(line: str) -> bool:
    return any(line[start:end] == "." for start, end in tokenise(line)[-1:])


def _split_paragraph(block: Block) -> Iterator[Sentence]:
    text = " ".join(block.lines)
    line_ends = list(accumulate(len(line) + 1 for line in block.lines))
    offsets = tokenise(text)
    words = [text[start:end] for start, end in offsets]
    for first, last in sentence_ranges(words, offsets):
        origin = offsets[first][0]
        yield Sentence(
            words[first:last],
            line=block.line + bisect_right(line_ends, origin),
            text=text[origin : offsets[last - 1][1]],
            offsets=[(start - origin, end - origin) for start, end in offsets[first:last]],
        )
