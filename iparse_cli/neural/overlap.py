"""Keeping a GPU or several cores busy while the calling thread reads and writes."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError

Window = list[Sentence]

_FEWEST_WORTH_A_THREAD = 64


def overlapped(compute: Callable[[Window], Window], windows: Iterable[Window], at_once: int) -> Iterator[Window]:
    """As ``map``, but each window is computed while the one before is used and the one after is read."""
    threads = ThreadPoolExecutor(at_once)
    running: Future[Window] | None = None
    try:
        for window in windows:
            if running is None and len(window) < _FEWEST_WORTH_A_THREAD:
                yield compute(window)
                continue
            previous, running = running, threads.submit(compute, window)
            if previous:
                yield previous.result()
            if window[-1].is_awaited:
                previous, running = running, None
                yield previous.result()
    except DataError:
        if running:
            yield running.result()
        raise
    else:
        if running:
            yield running.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
