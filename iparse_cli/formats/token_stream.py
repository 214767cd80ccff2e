"""Tokens as soon as the whitespace after them arrives, the same as whole lines would give."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from iparse_cli.errors import DataError, ErrorHandler, UsageError
from iparse_cli.formats.lines import check_lines, numbered_lines, read_pieces
from iparse_cli.formats.plain_text import MAX_SENTENCE_CHARACTERS
from iparse_cli.formats.recognising import plain_opening
from iparse_cli.formats.registry import TREEBANK_FORMATS, format_by_extension
from iparse_cli.formats.sources import StrPath, input_files, name_of
from iparse_cli.segmenting.english_tokens import split_at_spaces, tokenise

_FORMATS = {"lines": (re.compile(r"(?<=\s)"), tokenise), "tokens": (re.compile(r"(?<=[ \t\n])"), split_at_spaces)}


class Token(NamedTuple):
    word: str
    start: int
    end: int


class LineEnd(NamedTuple):
    is_skipped: bool


def stream_tokens(
    paths: Iterable[StrPath], input_format: str | None, encoding: str, on_error: ErrorHandler, most_words: int
) -> Iterator[Token | LineEnd]:
    """Each token with its offsets in its line, and the end of each line. After an error, the line's rest is dropped."""
    if (input_format or "lines") not in _FORMATS:
        raise UsageError("a stream is a sentence on each line: --input must be lines or tokens")
    after_whitespace, split = _FORMATS[input_format or "lines"]
    for path in input_files(paths, encoding):
        name = name_of(path)
        if (named := format_by_extension(path)) in TREEBANK_FORMATS:
            raise UsageError(f"{name} is a treebank: `iparse convert --to text` gives its words to stream")
        if named and input_format is None:
            raise UsageError(f"{name} holds records, and a stream is a sentence on each line")
        if input_format is None and Path(path).is_file():
            list(plain_opening(numbered_lines(read_pieces(path, name, encoding), name), name))
        line, offset, count, is_skipped, before = 1, 0, 0, False, ""
        for chunk in _chunks(read_pieces(path, name, encoding), after_whitespace):
            chunk = chunk if offset else chunk.removeprefix("\ufeff")
            text = chunk.rstrip("\r\n")
            try:
                if not is_skipped:
                    check_lines([text], line, name)
                    if offset + len(text) > MAX_SENTENCE_CHARACTERS:
                        raise DataError(f"this line has over {MAX_SENTENCE_CHARACTERS:,} characters", name, line)
                    # The chunk before may decide a token, as in "Symphony No. 5".
                    known = len(before)
                    tokens = [(start - known, end - known) for start, end in split(before + text) if start >= known]
                    before = before if chunk.isspace() else chunk
                    if (count := count + len(tokens)) > most_words:
                        raise DataError(f"this line is over the limit of {most_words:,} words a sentence", name, line)
                    yield from (Token(text[start:end], offset + start, offset + end) for start, end in tokens)
            except DataError as error:
                on_error(error)
                is_skipped = True
            offset += len(chunk)
            if chunk.endswith("\n"):
                yield LineEnd(is_skipped)
                line, offset, count, is_skipped, before = line + 1, 0, 0, False, ""
        if offset:
            yield LineEnd(is_skipped)


def _chunks(pieces: Iterable[str | None], after_whitespace: re.Pattern[str]) -> Iterator[str]:
    """The text, cut after each whitespace character. An overlong chunk comes out in parts."""
    rest = ""
    for piece in filter(None, pieces):
        first, *others = after_whitespace.split(piece)
        *chunks, rest = rest + first, *others
        yield from chunks
        if len(rest) > MAX_SENTENCE_CHARACTERS:
            yield rest
            rest = ""
    if rest:
        yield rest
