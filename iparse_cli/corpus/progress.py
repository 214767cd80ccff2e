"""Showing on a terminal how far a long job has got."""

import logging
import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from threading import Event, Thread

from iparse_cli.data.tally import Tally
from iparse_cli.errors import DataError
from iparse_cli.formats.lines import STDIN, read_pieces
from iparse_cli.formats.sources import input_files, name_of

_QUIET_SECONDS = 2.0
_SECONDS_A_FRAME = 0.25


@contextmanager
def progress(files: Sequence[str], output: str | None, encoding: str, *, writes_last: bool = False) -> Iterator[Tally]:
    """A tally for the job to keep. It is shown unless results may reach the screen while the job goes on."""
    tally, is_over = Tally(), Event()
    is_typed = sys.stdin and sys.stdin.isatty() and (not files or STDIN in files)
    if not (sys.stderr and sys.stderr.isatty() and (writes_last or _goes_to_disk(output))) or is_typed:
        yield tally
        return
    watcher = Thread(target=_watch, args=(tally, is_over, files, encoding), daemon=True)
    watcher.start()
    try:
        yield tally
    finally:
        is_over.set()
        watcher.join()


def _goes_to_disk(output: str | None) -> bool:
    try:
        status = Path(output).stat() if output and output != STDIN else os.fstat(sys.stdout.fileno())
    except FileNotFoundError:
        return True
    except OSError, AttributeError:  # Standard output is closed, or in memory.
        return False
    return stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)


def _watch(tally: Tally, is_over: Event, files: Sequence[str], encoding: str) -> None:
    began = time.monotonic()
    if is_over.wait(_QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    console = Console(file=sys.stderr)
    display = Progress(
        BarColumn(20), TextColumn("{task.description}"), console=console, transient=True, auto_refresh=False,
        redirect_stdout=False,
    )  # fmt: skip
    task = display.add_task("", total=None)
    with display, _messages_through_stderr():
        line_counts = _line_counts(files, encoding, is_over)
        while not is_over.is_set():
            total = sum(count for name, count in line_counts.items() if name not in tally.left_out)
            # The job goes on in another thread, and may add a source meanwhile.
            share = sum(min(line, line_counts.get(name, 0)) for name, line in tally.lines.copy().items()) / (total or 1)
            text = _description(tally.words, share, time.monotonic() - began)
            display.update(task, description=text, completed=share, total=1 if total else None, refresh=True)
            is_over.wait(_SECONDS_A_FRAME)


@contextmanager
def _messages_through_stderr() -> Iterator[None]:
    """rich has replaced ``sys.stderr`` with a stream that keeps the bar below what is printed."""
    handlers = [each for each in logging.getLogger("iparse").handlers if type(each) is logging.StreamHandler]
    streams = [handler.setStream(sys.stderr) for handler in handlers]
    try:
        yield
    finally:
        for handler, stream in zip(handlers, streams, strict=True):
            handler.setStream(stream or handler.stream)


def _line_counts(files: Sequence[str], encoding: str, is_over: Event) -> dict[str, int]:
    """Nothing, if any input can be read only once."""
    with suppress(DataError):
        paths = input_files(files, encoding)
        if all(path != STDIN and Path(path).is_file() for path in paths):
            return {name_of(path): _line_count(read_pieces(path, path, encoding), is_over) for path in paths}
    return {}


def _line_count(pieces: Iterable[str | None], is_over: Event) -> int:
    count = 0
    for piece in pieces:
        if is_over.is_set():
            break
        count += (piece or "").count("\n")
    return count


def _description(words: int, share: float, seconds: float) -> str:
    text = f"{words:,} words  {words / seconds:,.0f} words/s"
    return f"{text}  {timedelta(seconds=round(seconds * (1 - share) / share))} left" if share else text
