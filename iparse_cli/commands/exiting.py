"""Ending a command quickly, and without leaving scratch files or a traceback behind."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_STOPPING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def tidy_exit() -> Iterator[None]:
    """Let a request to stop unwind the command, as Ctrl-C does, so that every ``finally`` runs."""
    received: list[int] = []

    def unwind(number: int, _frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    # A signal that is ignored, as under nohup, stays so.
    is_main = threading.current_thread() is threading.main_thread()
    handled = [number for number in _STOPPING_SIGNALS if is_main and signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, unwind) for number in handled}
    try:
        yield
    except OSError:
        _abandon_unwritable_output()
        raise
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
        # Whatever was raised: numba and half-imported libraries turn an interrupt into errors of their own.
        if received:
            with suppress(OSError):
                print(f"iparse: stopped by {signal.Signals(received[0]).name}", file=sys.stderr, flush=True)
            signal.signal(received[0], signal.SIG_DFL)
            signal.raise_signal(received[0])  # So that a shell loop stops too.


def skip_last_collection() -> None:
    """Triton, which torch's optimisers import, would print all its uncollected objects as leaks."""
    if "triton" not in sys.modules:
        gc.freeze()


def _abandon_unwritable_output() -> None:
    """Python would try to flush it again at exit, and print a second error."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
