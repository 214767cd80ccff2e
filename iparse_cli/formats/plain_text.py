"""Plain text with a sentence on each line, and the sentences that a program hands over."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.settings import DEFAULTS, ReadSettings, or_english
from iparse_cli.formats.sources import Block, Source
from iparse_cli.segmenting.english_tokens import split_at_spaces
from iparse_cli.segmenting.segmenter import Segmenter

Inputs = Iterable[Sentence | str | Sequence[str]]

MAX_SENTENCE_CHARACTERS = 100_000
_PROGRAM = "<input>"


def read_lines(source: Source, on_error: ErrorHandler = stop, settings: ReadSettings = DEFAULTS) -> Iterator[Sentence]:
    """One sentence for each line, tokenised here."""
    return _read_by_line(source, partial(sentence_from_text, segmenter=or_english(settings.segmenter)), on_error)


def read_tokens(source: Source, on_error: ErrorHandler = stop, settings: ReadSettings = DEFAULTS) -> Iterator[Sentence]:
    """One sentence for each line, already tokenised."""
    return _read_by_line(source, _sentence_from_tokens, on_error)


def sentence_from_text(text: str, segmenter: Segmenter | None = None) -> Sentence:
    _check_length(text)
    segmenter = or_english(segmenter)
    words, offsets = segmenter.words(text) if text.strip() else ([], [])
    return Sentence(words, text=text, offsets=offsets, is_english=segmenter.is_english)


def as_sentences(
    inputs: Inputs, on_error: ErrorHandler = stop, segmenter: Segmenter | None = None
) -> Iterator[Sentence]:
    """Sentences from what a program may have at hand: text to tokenise, or lists of words."""
    for number, given in enumerate([inputs] if isinstance(inputs, str | Sentence) else inputs, 1):
        if isinstance(given, Sentence):
            yield given
            continue
        try:
            sentence = sentence_from_text(given, segmenter) if isinstance(given, str) else Sentence(list(given))
            if not all(sentence.words):
                raise DataError("a word is empty")
        except DataError as error:
            on_error(DataError(error.cause, _PROGRAM, number))
            sentence = Sentence([])
        yield replace(sentence, source=_PROGRAM, line=number)


def _sentence_from_tokens(text: str) -> Sentence:
    _check_length(text)
    offsets = [] if text.isspace() else split_at_spaces(text)
    return Sentence([text[start:end] for start, end in offsets], text=text, offsets=offsets)


def _check_length(text: str) -> None:
    if len(text) > MAX_SENTENCE_CHARACTERS:
        raise DataError(
            f"this line has over {MAX_SENTENCE_CHARACTERS:,} characters; for running prose, use --input text"
        )


def _read_by_line(source: Source, read: Callable[[str], Sentence], on_error: ErrorHandler) -> Iterator[Sentence]:
    blocks = (Block(number, [line]) for number, line in source.arrivals)
    return source.sentences(blocks, lambda block: [read(block.lines[0])], on_error)
