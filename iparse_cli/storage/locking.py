"""Keeping two runs out of one folder."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from iparse_cli.errors import UsageError

LOCK_FILE = ".iparse.lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder and hold it. The system frees the lock of a process that is killed."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK_FILE)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UsageError(f"another iparse is writing to {folder}: wait for it, or choose another folder") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot remove an open file.
            (folder / LOCK_FILE).unlink()
        lock.release()
