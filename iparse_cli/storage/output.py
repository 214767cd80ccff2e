"""Where results go: standard output, or a file that appears only once it is whole."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO, cast

from iparse_cli.errors import UsageError
from iparse_cli.formats.lines import DECOMPRESSORS, STDIN
from iparse_cli.formats.sources import StrPath, is_file_of
from iparse_cli.storage.atomic import replacing

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")


class _Terminal(io.TextIOBase):
    """Shows control characters by name, so that users' words cannot give the terminal orders."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(_CONTROL.sub(lambda match: repr(match[0])[1:-1], text))
        return len(text)

    def flush(self) -> None:
        if not self._stream.closed:
            self._stream.flush()

    def isatty(self) -> bool:
        return True


@contextmanager
def open_output(path: StrPath | None, *, in_place: bool = False, is_styled: bool = False) -> Iterator[TextIO]:
    """A UTF-8 stream with LF line endings, compressed if the name ends in ``.gz``, ``.xz`` or ``.bz2``.

    A terminal is sent no control characters, unless the text ``is_styled`` by a caller that has made users' words safe.
    """
    target = None if path is None or str(path) in (STDIN, "/dev/stdout", "/dev/fd/1") else Path(path)
    try:
        with _file_output(target, in_place) if target else _standard_output() as stream:
            yield cast(TextIO, _Terminal(stream)) if stream.isatty() and not is_styled else stream
    except OSError as error:  # A failed write names no file.
        error.filename = error.filename or str(target or "<stdout>")
        raise


@contextmanager
def _standard_output() -> Iterator[TextIO]:
    """Readers flush it whenever they wait for input."""
    if sys.stdout is None:
        raise UsageError("standard output is closed: use -o FILE")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    try:
        yield sys.stdout
    finally:
        # A request to stop must not wait for a pipe that nobody is reading.
        if not isinstance(sys.exception(), KeyboardInterrupt) or sys.stdout.seekable():
            sys.stdout.flush()


@contextmanager
def _file_output(target: Path, in_place: bool) -> Iterator[TextIO]:
    if not target.parent.is_dir():
        raise UsageError(f"{target}: there is no folder {target.parent}")
    if target.is_file() and is_file_of(sys.stdin, target):
        raise UsageError(f"{target} is also standard input; write to another file")
    compressing = DECOMPRESSORS.get(target.suffix.lower())
    # A device or a named pipe must be written to, not replaced.
    place = nullcontext(target) if in_place or (target.exists() and not target.is_file()) else replacing(target)
    with place as file, io.FileIO(file, "wb") as raw, io.BufferedWriter(raw) as data:
        raw.name = target.name  # gzip records a name, which must not be the scratch file's.
        packed = compressing(data, "wb") if compressing else data
        with io.TextIOWrapper(
            packed, "utf-8", newline="\n", line_buffering=target.is_fifo() or data.isatty()
        ) as stream:
            yield stream
