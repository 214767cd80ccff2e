"""Workers on this machine's other cores.

Each has a pipe of its own, so that a death at any moment is an end of file. ProcessPoolExecutor would wait for ever
for a result that was cut short, and cannot stop a part that has begun.
"""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from iparse_cli.corpus.sharing import Crew, Order, Work, do_part
from iparse_cli.errors import IparseError

if TYPE_CHECKING:
    from multiprocessing import Process
    from multiprocessing.connection import Connection

# More would only wait for the one process that reads and writes.
_MOST_BY_DEFAULT = 16
# A terminal sends these to the whole group, and only the main process should answer them.
_STOPPING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGHUP")]


def process_count(threads: int | None) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return threads or min(cores or 1, _MOST_BY_DEFAULT)


class Processes(Crew):
    """Each starts only when there is a part for it, so that a fork inherits the model that the first part loaded."""

    helps_at_once = False

    def __init__(self, work: Work, size: int) -> None:
        super().__init__(work, size)
        self._processes: dict[Connection, Process] = {}
        self._busy: dict[Any, Order] = {}

    def close(self) -> None:
        for pipe, process in self._processes.items():
            process.kill()
            process.join()
            pipe.close()

    def _collect(self, seconds: float | None) -> None:
        from multiprocessing.connection import wait

        while len(self._processes) < min(len(self._busy) + len(self._waiting), self.size):
            self._hire()
        try:
            ready: list[Any] = wait(list(self._busy), seconds)
            for pipe in ready:
                self._busy.pop(pipe).done = pipe.recv()
            while self._waiting and len(self._busy) < self.size:
                pipe = next(pipe for pipe in self._processes if pipe not in self._busy)
                self._busy[pipe] = order = self._waiting.popleft()
                pipe.send(order)
        except (EOFError, OSError):
            raise IparseError("iparse: a worker process was killed; if memory ran out, lower --threads") from None

    def _hire(self) -> None:
        from multiprocessing import Pipe, Process

        ours, theirs = Pipe()
        process = Process(target=_serve, args=(self.work, theirs, [ours, *self._processes]), daemon=True)
        with theirs, _signals_held_back():
            process.start()
            self._processes[ours] = process


@contextmanager
def _signals_held_back() -> Iterator[None]:
    """A child inherits this, and so is safe from them while it starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(work: Work, pipe: "Connection", parents_ends: list["Connection"]) -> None:
    for number in _STOPPING_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # A fork holds copies of them, which would hide the parent's death.
    for end in parents_ends:
        end.close()
    with suppress(EOFError, ConnectionError):
        while True:
            order = pipe.recv()
            pipe.send(do_part(work, order.part, order.skips_errors))
