"""The ``tagged`` and ``ids`` formats: a header, then one sentence of tags on each line."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from iparse_cli.data.escapes import escape, unescape
from iparse_cli.data.sentence import MAX_WORDS, Sentence
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.sources import Block, Source

FORMAT_VERSION = 1
HEADER_MARK = "# iparse-tags"

_HEADER = re.compile(HEADER_MARK + r"=(\d{1,9}) inventory=(\w+) model=(\S+)\s*", re.ASCII)
_TAGGED_WORD = re.compile(r"(?:(.+)/)?([0-9]{1,9})")
_TOKEN = re.compile(r"[^ \t]+")


class Header(NamedTuple):
    model: str
    inventory: str
    """The fingerprint of the model's tags."""
    version: int = FORMAT_VERSION

    def __str__(self) -> str:
        return f"{HEADER_MARK}={self.version} inventory={self.inventory} model={escape(self.model, brackets=False)}"


def write_tags(sentences: Iterable[Sentence], stream: TextIO, header: Header, *, with_words: bool) -> None:
    stream.write(f"{header}\n")
    for sentence in sentences:
        tokens: Iterable[str] = map(str, sentence.tags or [])
        if with_words:
            tokens = (f"{escape(word, brackets=False)}/{tag}" for word, tag in zip(sentence.words, tokens, strict=True))
        stream.write(" ".join(tokens) + "\n")


def find_header(source: Source) -> tuple[int, Header] | None:
    """The header above the first sentence, and its line."""
    found = source.peek(lambda line: bool(_HEADER.fullmatch(line) or (line.strip() and not line.startswith("# "))))
    return (found[0], header) if found and (header := _parse_header(found[1])) else None


def read_tags(source: Source, expected: Header, tag_count: int, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """Tagged sentences. Bare tags get placeholder words."""
    return source.sentences(_tag_lines(source, expected), lambda block: [_parse(block.lines[0], tag_count)], on_error)


def placeholder_word(index: int) -> str:
    return f"w{index + 1}"


def _parse_header(line: str) -> Header | None:
    match = _HEADER.fullmatch(line)
    return Header(unescape(match[3]), match[2], int(match[1])) if match else None


def _tag_lines(source: Source, expected: Header) -> Iterator[Block]:
    """Every header is checked, since files may have been joined. No option skips a wrong one."""
    for number, line in source.arrivals:
        if not line.startswith("# "):
            yield Block(number, [line])
        elif line.startswith(HEADER_MARK) and (cause := _header_fault(_parse_header(line), expected)):
            raise DataError(cause, source.name, number)


def _header_fault(header: Header | None, expected: Header) -> str | None:
    if header is None:
        return "this header is damaged"
    if header.version != expected.version:
        return f"tag format {header.version} needs a newer iparse; this reads {expected.version}"
    if header.inventory != expected.inventory:
        return (
            f"these tags are from inventory {header.inventory} ({header.model!r}), "
            f"but {expected.model!r} reads inventory {expected.inventory}"
        )
    return None


def _parse(line: str, tag_count: int) -> Sentence:
    words, tags = [], []
    for index, token in enumerate(found[0] for found in _TOKEN.finditer(line)):
        if index == MAX_WORDS:
            raise DataError(f"this line is over the limit of {MAX_WORDS:,} words a sentence")
        match = _TAGGED_WORD.fullmatch(token)
        if not match:
            raise DataError(f"expected WORD/TAG or a bare tag, as `iparse tag` writes, but found {token[:40]!r}")
        if int(match[2]) >= tag_count:
            raise DataError(f"there is no tag {match[2]}: this model's tags are 0 to {tag_count - 1}")
        words.append(unescape(match[1]) if match[1] else placeholder_word(index))
        tags.append(int(match[2]))
    return Sentence(words, tags=tags)
