"""Files, folders and standard input as numbered lines."""

import codecs
import gzip
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from iparse_cli.errors import DataError, ErrorHandler, UsageError
from iparse_cli.treebank.sentence import Sentence

StrPath = str | os.PathLike[str]
Lines = Iterator[tuple[int, str]]

STDIN = "-"
TERMINAL = "<terminal>"
MAX_LINE_CHARACTERS = 10_000_000
TREEBANK_EXTENSIONS = {".mrg": "ptb", ".ptb": "ptb", ".tree": "ptb", ".conllu": "conllu", ".conll": "conllu"}
DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}

_BYTES_AT_ONCE = 1 << 18
_UNDECODED = re.compile("[\0\udc80-\udcff]")
_ENCODING_ADVICE = "name the file's encoding with --encoding"


class Block(NamedTuple):
    """Consecutive lines that make up one record, and the number of the first."""

    line: int
    lines: list[str]


@dataclass
class Source:
    """One input: its name for messages, and its lines without their endings."""

    name: str
    lines: Lines

    def peek(self, wanted: Callable[[str], bool]) -> tuple[int, str] | None:
        """The first wanted line, if any, leaving every line to be read."""
        seen = []
        found = None
        for numbered in self.lines:
            seen.append(numbered)
            if wanted(numbered[1]):
                found = numbered
                break
        self.lines = chain(seen, self.lines)
        return found

    def sentences(
        self, blocks: Iterable[Block], parse: Callable[[Block], Iterable[Sentence]], on_error: ErrorHandler
    ) -> Iterator[Sentence]:
        """Parse each block, giving sentences and errors their place in this source."""
        for block in blocks:
            try:
                _check_decoded(block)
                for sentence in parse(block):
                    sentence.source = self.name
                    sentence.line = sentence.line or block.line
                    yield sentence
            except DataError as error:
                on_error(DataError(error.cause, self.name, error.line or block.line))
                yield Sentence([], self.name, block.line)


def open_sources(paths: Iterable[StrPath], encoding: str = "utf-8") -> Iterator[Source]:
    """Each file in turn. No path, or ``-``, is standard input; a folder is its treebank files."""
    try:
        b"a".decode(encoding, "ignore")
    except LookupError:
        raise UsageError(f"unknown encoding {encoding!r}") from None
    files = [file for path in list(paths) or [STDIN] for file in files_in(os.fspath(path))]
    for path in files:
        name = path if path != STDIN else TERMINAL if sys.stdin.isatty() else "<stdin>"
        yield Source(name, _numbered(_read_pieces(path, name, encoding), name))


def text_source(text: str) -> Source:
    return Source("<string>", _numbered([text], "<string>"))


def format_by_extension(path: StrPath) -> str | None:
    """``ptb`` or ``conllu``, if the name says so."""
    file = Path(os.fspath(path).lower())
    return TREEBANK_EXTENSIONS.get(Path(file.stem).suffix if file.suffix in DECOMPRESSORS else file.suffix)


def files_in(path: str) -> list[str]:
    if path != STDIN and not Path(path).exists():
        raise DataError("no such file or folder", path)
    if path == STDIN or not Path(path).is_dir():
        return [path]
    files = sorted(
        str(file)
        for file in Path(path).iterdir()
        if file.is_file() and format_by_extension(file) and not file.name.startswith(".")
    )
    if not files:
        raise DataError(f"this folder has no treebank files ({', '.join(TREEBANK_EXTENSIONS)})", path)
    return files


def _open_bytes(path: str) -> AbstractContextManager[Any]:
    if path == STDIN:
        return nullcontext(sys.stdin.buffer)
    return DECOMPRESSORS.get(Path(path).suffix.lower(), open)(path, "rb")


def _read_pieces(path: str, name: str, encoding: str) -> Iterator[str]:
    """The text as it arrives. Bad bytes pass as surrogates, to be reported with their line, or skipped."""
    try:
        with _open_bytes(path) as data:
            yield from codecs.iterdecode(iter(partial(data.read1, _BYTES_AT_ONCE), b""), encoding, "surrogateescape")
    except UnicodeError:
        raise DataError(f"this is not {encoding} text; {_ENCODING_ADVICE}", name) from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise DataError(f"cannot be read: {getattr(error, 'strerror', None) or error}", name) from None


def _numbered(pieces: Iterable[str], name: str) -> Lines:
    return enumerate(chain.from_iterable(_whole_lines(pieces, name)), 1)


def _whole_lines(pieces: Iterable[str], name: str) -> Iterator[list[str]]:
    """Many lines at a time, so that a long file runs no Python code for each."""
    rest, count = "", 0
    for piece in pieces:
        text = rest + piece
        *lines, rest = text.split("\n")
        yield _tidied(lines) if "\r" in text or "\ufeff" in text else lines
        count += len(lines)
        if len(rest) > MAX_LINE_CHARACTERS:
            raise DataError(f"this line has over {MAX_LINE_CHARACTERS:,} characters", name, count + 1)
    if not count and rest.count("\r") > 1:
        raise DataError("the lines of this file end in CR alone; save it with LF or CRLF", name, 1)
    if rest:
        yield _tidied([rest])


def _tidied(lines: list[str]) -> list[str]:
    # Joining files with `cat` leaves their byte-order marks at the starts of later lines.
    return [line.rstrip("\r").removeprefix("\ufeff") for line in lines]


def _check_decoded(block: Block) -> None:
    text = "\n".join(block.lines)
    if (not text.isascii() or "\0" in text) and (bad := _UNDECODED.search(text)):
        raise DataError(
            f"byte 0x{ord(bad[0]) & 0xFF:02X} is not text in this encoding; {_ENCODING_ADVICE}",
            line=block.line + text.count("\n", 0, bad.start()),
        )
