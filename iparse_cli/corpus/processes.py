"""Workers on this machine's other cores.

Each has a pipe of its own, so that a death at any moment is an end of file. ProcessPoolExecutor would wait for ever
for a result that was cut short, and cannot stop a part that has begun.
"""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, cast

from iparse_cli.corpus.sharing import Crew, Order, Work, do_part
from iparse_cli.errors import IparseError

if TYPE_CHECKING:
    from multiprocessing import Process
    from multiprocessing.connection import Connection

# More would only wait for the one process that reads and writes.
_MOST_BY_DEFAULT = 16
# A terminal sends these to the whole group, and only the main process should answer them.
_STOPPING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGHUP")]
# Python's default on Linux is a fork server, whose workers would each load the model again.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"


def process_count(threads: int | None) -> int:
    return threads or min(os.process_cpu_count() or 1, _MOST_BY_DEFAULT)


class Processes(Crew):
    """Each starts only when there is a part for it, so that a fork inherits the model that the first part loaded."""

    helps_at_once = False

    def __init__(self, work: Work, size: int) -> None:
        super().__init__(work, size)
        self._processes: dict[Connection, Process] = {}
        self._idle: list[Any] = []
        self._busy: dict[Any, Order] = {}

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
        for pipe, process in self._processes.items():
            process.join()
            pipe.close()

    def _collect(self, seconds: float | None) -> None:
        from multiprocessing.connection import wait

        self._staff()
        try:
            self._hand_out()
            for pipe in wait(list(self._busy), seconds):
                self._busy.pop(pipe).done = cast("Connection", pipe).recv()
                self._idle.append(pipe)
            self._hand_out()
        except EOFError, OSError:
            raise IparseError("iparse: a worker process was killed; if memory ran out, lower --threads") from None

    def _hand_out(self) -> None:
        while self._waiting and self._idle:
            pipe = self._idle.pop()
            self._busy[pipe] = order = self._waiting.popleft()
            pipe.send(order)

    def _staff(self) -> None:
        while len(self._processes) < min(len(self._busy) + len(self._waiting), self.size):
            self._idle.append(self._hire(serve, _START_METHOD))

    def _hire(self, job: Callable[[Work, Connection], None], start_method: str) -> Connection:
        from multiprocessing import Pipe, get_context

        ours, theirs = Pipe()
        arguments = job, self.work, theirs, [ours, *self._processes], gc.get_threshold()
        process = cast(Any, get_context(start_method)).Process(target=_begin, args=arguments, daemon=True)
        with theirs, _signals_held_back():
            process.start()
            self._processes[ours] = process
        return ours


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


def _begin(
    job: Callable[[Work, Connection], None],
    work: Work,
    pipe: Connection,
    parents_ends: list[Connection],
    collector_thresholds: tuple[int, ...],
) -> None:
    for number in _STOPPING_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.set_threshold(*collector_thresholds)
    # A fork holds copies of them, which would hide the parent's death.
    for end in parents_ends:
        end.close()
    with suppress(EOFError, ConnectionError):
        job(work, pipe)


def serve(work: Work, pipe: Connection) -> None:
    while True:
        order = pipe.recv()
        pipe.send(do_part(work, order.part, order.skips_errors))
