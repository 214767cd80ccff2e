"""Taking a stream of sentences a bounded amount at a time."""

from collections.abc import Iterable, Iterator

from iparse_cli.data.sentence import MAX_WORDS, Sentence
from iparse_cli.errors import DataError, ErrorHandler


def windows(sentences: Iterable[Sentence], words: int) -> Iterator[list[Sentence]]:
    """Consecutive sentences, cut as soon as they reach ``words``. Those before an error still come out.

    A window also ends where a pipe or terminal has nothing more ready.
    """
    window: list[Sentence] = []
    size = 0
    try:
        for sentence in sentences:
            window.append(sentence)
            size += len(sentence.words) or 1
            if size >= words or sentence.is_awaited:
                yield window
                window, size = [], 0
    except DataError:
        if window:
            yield window
        raise
    if window:
        yield window


def within_limit(sentences: Iterable[Sentence], on_error: ErrorHandler) -> Iterator[Sentence]:
    for sentence in sentences:
        if len(sentence.words) <= MAX_WORDS:
            yield sentence
            continue
        advice = "; --input text splits running prose at its full stops" if sentence.text else ""
        cause = f"{len(sentence.words):,} words, over the limit of {MAX_WORDS:,} a sentence{advice}"
        yield sentence.rejected(cause, on_error)
