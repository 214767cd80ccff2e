"""Workers on this machine's other cores."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING

from iparse_cli.corpus.parts import Part
from iparse_cli.corpus.sharing import Done, Work, do_part
from iparse_cli.errors import IparseError

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

# More would only wait for the one process that reads and writes.
_MOST_BY_DEFAULT = 16

_work: Work


def process_count(threads: int | None) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return threads or min(cores or 1, _MOST_BY_DEFAULT)


class Processes:
    """They start only when they are given a part, so that a fork inherits the model that the first part loaded."""

    helps_at_once = False

    def __init__(self, work: Work, size: int) -> None:
        self.work, self.size = work, size
        self.pool: ProcessPoolExecutor | None = None

    def start(self, part: Part, skips_errors: bool) -> Callable[[], Done]:
        from concurrent.futures import ProcessPoolExecutor

        self.pool = self.pool or ProcessPoolExecutor(self.size, initializer=_begin, initargs=(self.work,))
        with _reporting_deaths():
            return partial(_result, self.pool.submit(_do, part, skips_errors))


@contextmanager
def processes(work: Work, size: int) -> Iterator[Processes]:
    crew = Processes(work, size)
    try:
        yield crew
    finally:
        if crew.pool:
            crew.pool.shutdown(cancel_futures=True)


def _result(future: "Future[Done]") -> Done:
    with _reporting_deaths():
        return future.result()


@contextmanager
def _reporting_deaths() -> Iterator[None]:
    from concurrent.futures import BrokenExecutor

    try:
        yield
    except BrokenExecutor:
        raise IparseError("iparse: a worker process was killed; if memory ran out, lower --threads") from None


def _begin(work: Work) -> None:
    global _work
    _work = work
    # Ctrl-C reaches the whole group, and only the main process should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(part: Part, skips_errors: bool) -> Done:
    return do_part(_work, part, skips_errors)
