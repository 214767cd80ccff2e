"""Run a shell command and print its exit status, wall seconds, CPU seconds and peak bytes. Linux only.

Usage: python stopwatch.py OUTPUT COMMAND

This is a process of its own, with few imports, because Linux starts a child's peak memory at its parent's.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

_SECONDS_BETWEEN_SAMPLES = 0.25


def family(pid: int) -> list[int]:
    members = [pid]
    with suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            for child in (task / "children").read_text().split():
                members += family(int(child))
    return members


def kilobytes_together(pids: list[int]) -> int:
    """Proportional set sizes, so that a page which the processes share counts once."""
    total = 0
    for pid in pids:
        with suppress(OSError, IndexError):
            total += int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0])
    return total


def sample_memory(pid: int, sums: list[int]) -> None:
    """The kernel keeps the peak of the largest process, but not that of their sum."""
    while True:
        time.sleep(_SECONDS_BETWEEN_SAMPLES)
        if len(pids := family(pid)) > 1:
            sums.append(kilobytes_together(pids))


def main(output: str, command: str) -> None:
    redirect = (os.POSIX_SPAWN_OPEN, 1, output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
    started = time.monotonic()
    pid = os.posix_spawnp("bash", ["bash", "-o", "pipefail", "-c", command], os.environ, file_actions=[redirect])
    sums = [0]
    Thread(target=sample_memory, args=(pid, sums), daemon=True).start()
    _, status, usage = os.wait4(pid, 0)
    wall = time.monotonic() - started
    print(os.waitstatus_to_exitcode(status), wall, usage.ru_utime + usage.ru_stime, 1024 * max(*sums, usage.ru_maxrss))


if __name__ == "__main__":
    main(*sys.argv[1:])
