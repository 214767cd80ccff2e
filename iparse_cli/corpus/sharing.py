"""Doing a job part by part in other processes, with the results, errors and warnings of doing it in one."""

import logging
import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from logging.handlers import BufferingHandler
from typing import Any

from iparse_cli.corpus.parts import Part
from iparse_cli.data.framing import Position
from iparse_cli.data.tally import Tally
from iparse_cli.errors import DataError, ErrorHandler, IparseError, stop

Work = Callable[[Iterable[Any], Position, ErrorHandler, Tally], Iterable[Any]]
"""From a part's items to its results. It is sent to other processes, so it must pickle."""

_log = logging.getLogger("iparse")


@dataclass
class Done:
    results: list[Any] = field(default_factory=list)
    skipped: list[DataError] = field(default_factory=list)
    warnings: list[tuple[str, str | None]] = field(default_factory=list)
    """Each one's text and, if a job gives it only once, the module that it is from."""
    failure: IparseError | None = None
    tally: Tally = field(default_factory=Tally)


@dataclass(eq=False)
class Order:
    """A part that a crew has taken on."""

    part: Part
    skips_errors: bool
    deaths: int = 0
    done: Done | None = None


def do_part(work: Work, part: Part, skips_errors: bool) -> Done:
    """What a worker runs. Nobody reads its own standard error."""
    done, held = Done(), BufferingHandler(capacity=sys.maxsize)
    handlers, _log.handlers = _log.handlers, [held]
    try:
        for result in work(part.items, part.position, done.skipped.append if skips_errors else stop, done.tally):
            done.results.append(result)
    except IparseError as error:
        done.failure = error
    finally:
        _log.handlers = handlers
    done.warnings = [
        (record.getMessage(), record.module if hasattr(record, "once") else None) for record in held.buffer
    ]
    return done


def reported(done: Done, warned: set[str], on_error: ErrorHandler, tally: Tally) -> Iterator[Any]:
    """A part's results, with all that doing it here would have said. ``warned`` is kept for the whole job."""
    for text, origin in done.warnings:
        if origin not in warned:
            _log.warning(text)
        if origin:
            warned.add(origin)
    for error in done.skipped:
        on_error(error)
    tally.add(done.tally)
    yield from done.results
    if done.failure:
        raise done.failure


class Crew(ABC):
    """Workers that all do the same work."""

    helps_at_once: bool
    """Otherwise the first part is done here, so that a small input starts no process."""
    part_words = 8_000

    def __init__(self, work: Work, size: int) -> None:
        self.work, self.size = work, size
        self._waiting: deque[Order] = deque()

    def start(self, part: Part, skips_errors: bool) -> Callable[[], Done]:
        """Give the part to a worker, and return a function that waits for it."""
        self._waiting.append(order := Order(part, skips_errors))
        self._collect(seconds=0)
        return partial(self._result, order)

    @abstractmethod
    def close(self) -> None:
        """Stop the workers, even in the middle of a part."""

    @abstractmethod
    def _collect(self, seconds: float | None) -> None:
        """Wait up to so long for results, and give waiting orders to the workers that are free."""

    def _result(self, order: Order) -> Done:
        while order.done is None:
            self._collect(seconds=None)
        return order.done


def shared_out(crew: Crew, parts: Iterable[Part], on_error: ErrorHandler, tally: Tally) -> Iterator[Any]:
    """The results of all the parts, in order. Only a few parts are in memory at a time.

    Workers write nothing themselves, so the death of one can neither lose a part nor double it.
    """
    running: deque[Callable[[], Done]] = deque()
    warned: set[str] = set()

    def finished(leaving: int) -> Iterator[Any]:
        while len(running) > leaving:
            yield from reported(running.popleft()(), warned, on_error, tally)

    for number, part in enumerate(_with_error_last(parts)):
        if isinstance(part, DataError):
            yield from finished(0)
            raise part
        if not isinstance(part.items, list):
            yield from finished(0)
            yield from crew.work(part.items, part.position, on_error, tally)
        elif not crew.helps_at_once and (number == 0 or (part.is_awaited and not running)):
            running.append(partial(do_part, crew.work, part, on_error is not stop))
            yield from finished(0)
        else:
            running.append(crew.start(part, on_error is not stop))
            yield from finished(0 if part.is_awaited else 2 * crew.size)
    yield from finished(0)


def _with_error_last(parts: Iterable[Part]) -> Iterator[Part | DataError]:
    """A fault in reading must wait for the parts before it, which may have results or faults of their own."""
    try:
        yield from parts
    except DataError as error:
        yield error
