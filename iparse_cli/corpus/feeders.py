"""Processes that share this machine's GPU, since one's Python cannot keep it busy."""

from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any

from iparse_cli.corpus.processes import Processes, serve
from iparse_cli.corpus.sharing import Done, Order, Work, do_part

# Fewer would be done here before another process had started.
_PARTS_WORTH_HIRING = 4


class Feeders(Processes):
    """They take seconds to start, and may find the GPU closed to them. Until one is ready, this process works alone."""

    helps_at_once = True
    part_words = 64_000

    def __init__(self, work: Work, size: int, claim_device: Callable[[], object]) -> None:
        super().__init__(work, size)
        self._claim_device = claim_device
        self._arriving: list[Any] = []

    def _staff(self) -> None:
        if not self._processes and len(self._waiting) >= _PARTS_WORTH_HIRING:
            # CUDA does not survive a fork.
            self._arriving = [self._hire(partial(_feed, self._claim_device), "spawn") for _ in range(self.size)]
        for pipe in wait(self._arriving, 0):
            self._arriving.remove(pipe)
            if _says_ready(pipe):
                self._idle.append(pipe)

    def _result(self, order: Order) -> Done:
        self._collect(seconds=0)
        if order.done or self._idle or self._busy:
            return super()._result(order)
        self._waiting.remove(order)
        return do_part(self.work, order.part, order.skips_errors)


def _feed(claim_device: Callable[[], object], work: Work, pipe: Connection) -> None:
    try:
        claim_device()
    except RuntimeError:  # The GPU is full, or takes one process at a time.
        return
    pipe.send(True)
    serve(work, pipe)


def _says_ready(pipe: Any) -> bool:
    try:
        return pipe.recv()
    except EOFError, OSError:
        return False
