"""Where results go: standard output, or a file that appears only once it is whole."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from iparse_cli.errors import UsageError
from iparse_cli.formats.lines import DECOMPRESSORS, STDIN
from iparse_cli.formats.sources import StrPath, is_file_of
from iparse_cli.storage.atomic import replacing


@contextmanager
def open_output(path: StrPath | None, *, in_place: bool = False) -> Iterator[TextIO]:
    """A UTF-8 stream with LF line endings, compressed if the name ends in ``.gz`` or ``.xz``."""
    target = None if path is None or str(path) in (STDIN, "/dev/stdout", "/dev/fd/1") else Path(path)
    try:
        with _file_output(target, in_place) if target else _standard_output() as stream:
            yield stream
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
