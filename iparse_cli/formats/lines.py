"""Bytes to numbered lines, as they arrive."""

import bz2
import codecs
import gzip
import lzma
import os
import re
import select
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, Any

from iparse_cli.errors import DataError

Lines = Iterator[tuple[int, str]]

STDIN = "-"
PAUSE = 0
"""The number of an empty item that is no line: the input has nothing more ready, and its writer may be waiting."""
DROPPED = -1
"""The number, among lines as they are written, of a further part of an overlong line."""
MAX_LINE_CHARACTERS = 10_000_000
DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}

_BYTES_AT_ONCE = 1 << 18
_SECONDS_FOR_A_WRITER_TO_START = 0.1
# A writer that sends this much at once is not waiting for an answer, but for room in the pipe.
_BYTES_IN_BULK = 1 << 12
_SECONDS_TO_REFILL = 0.02
_UNDECODED = re.compile("[\0\ud800-\udfff]")
_ENCODING_ADVICE = "name the file's encoding with --encoding"


def read_pieces(file: str | IO[Any], name: str, encoding: str) -> Iterator[str | None]:
    """The text of a path or an open file as it arrives, and None before each wait for more.

    Bad bytes pass as surrogates, to be reported with their line, or skipped.
    """
    decode = codecs.getincrementaldecoder(encoding)("surrogateescape").decode
    try:
        with _open_bytes(file) if isinstance(file, str) else nullcontext(file) as data:
            read = data.read1 if hasattr(data, "read1") else data.readline
            received: bytes | str = b"?"
            while received:
                if _would_wait(data, _SECONDS_TO_REFILL if len(received) >= _BYTES_IN_BULK else 0):
                    yield None
                received = read(_BYTES_AT_ONCE)
                yield received if isinstance(received, str) else decode(received, not received)
    except UnicodeError:
        raise DataError(f"this is not {encoding} text; {_ENCODING_ADVICE}", name) from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise DataError(f"cannot be read: {getattr(error, 'strerror', None) or error}", name) from None


def numbered_lines(pieces: Iterable[str | None], name: str, first: int = 1, *, as_written: bool = False) -> Lines:
    """Lines without their endings, and pauses. An overlong line is cut short, for ``check_lines`` to refuse.

    Lines ``as_written`` keep their endings, and with the ``DROPPED`` parts they add up to the whole text.
    """
    return chain.from_iterable(_runs_of_lines(pieces, name, first, as_written))


def is_text(line: str) -> bool:
    return len(line) <= MAX_LINE_CHARACTERS and not _UNDECODED.search(line)


def check_lines(lines: list[str], first_number: int, name: str = "") -> None:
    """Refuse a line that is overlong, or has bytes that are not text."""
    text = "\n".join(lines)
    if (not text.isascii() or "\0" in text) and (bad := _UNDECODED.search(text)):
        cause = f"byte 0x{ord(bad[0]) & 0xFF:02X} is not text in this encoding; {_ENCODING_ADVICE}"
        raise DataError(cause, name, first_number + text.count("\n", 0, bad.start()))
    if len(text) > MAX_LINE_CHARACTERS:
        for number, line in enumerate(lines, first_number):
            if len(line) > MAX_LINE_CHARACTERS:
                raise DataError(f"this line has over {MAX_LINE_CHARACTERS:,} characters", name, number)


def _open_bytes(path: str) -> AbstractContextManager[Any]:
    if path != STDIN:
        return DECOMPRESSORS.get(Path(path).suffix.lower(), open)(path, "rb")
    if sys.stdin is None:
        raise OSError("it is closed")
    return nullcontext(sys.stdin.buffer)


def is_ready(path: str) -> bool:
    """Whether reading can begin now, or as soon as a program that was started with this one has written."""
    if path != STDIN:
        return Path(path).is_file()
    return sys.stdin is None or not _would_wait(sys.stdin.buffer, _SECONDS_FOR_A_WRITER_TO_START)


def _would_wait(data: IO[bytes], seconds: float = 0) -> bool:
    try:
        if stat.S_ISREG(os.fstat(data.fileno()).st_mode):
            return False
    except OSError:  # A stream in memory.
        return False
    try:
        return not select.select([data], [], [], seconds)[0]
    except OSError, ValueError:  # Windows cannot tell, and a needless pause only makes a batch smaller.
        return True


def _runs_of_lines(
    pieces: Iterable[str | None], name: str, number: int, as_written: bool
) -> Iterator[Iterable[tuple[int, str]]]:
    """Many lines at a time, so that a long file runs no Python code for each."""
    unended: list[str] = []
    size, is_cut_short = 0, False
    for piece in pieces:
        if piece is None:
            yield [(PAUSE, "")]
            # All that was read has now been answered. As in C, waiting for input sends the output on its way.
            if sys.stdout:
                sys.stdout.flush()
            continue
        if is_cut_short:
            dropped, line_feed, piece = piece.partition("\n")
            is_cut_short = not line_feed
            if as_written:
                yield [(DROPPED, dropped + line_feed)]
        *lines, rest = piece.split("\n")
        if lines:
            lines[0] = "".join([*unended, lines[0]])
            if as_written:
                lines = [f"{line}\n" for line in lines]
            elif "\r" in piece or "\ufeff" in piece:
                lines = list(map(_tidied, lines))
            else:
                lines[0] = _tidied(lines[0])
            yield enumerate(lines, number)
            unended, size, number = [], 0, number + len(lines)
        if rest:
            unended.append(rest)
            size += len(rest)
        if size > MAX_LINE_CHARACTERS + len("\ufeff\r"):
            yield [_unended_line(unended, number, name, as_written)]
            unended, size, number, is_cut_short = [], 0, number + 1, True
    if unended:
        yield [_unended_line(unended, number, name, as_written)]


def _unended_line(parts: list[str], number: int, name: str, as_written: bool) -> tuple[int, str]:
    line = "".join(parts)
    if number == 1 and line.count("\r") > 1:
        raise DataError("the lines of this file end in CR alone; save it with LF or CRLF", name, number)
    return number, line if as_written else _tidied(line)


def _tidied(line: str) -> str:
    # Joining files with `cat` leaves their byte-order marks at the starts of later lines.
    return line.rstrip("\r").removeprefix("\ufeff")
