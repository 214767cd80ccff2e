"""Words per CPU-second and peak memory of a whole process, pinned to one core.

Usage: python benchmarks/throughput.py WORDS COMMAND [ARGUMENT...]

WORDS is the number of words in the command's input. Its standard output is discarded. Linux only.
"""

import os
import resource
import subprocess
import sys
import time


def main(words: int, command: list[str]) -> None:
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    started = time.monotonic()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    wall = time.monotonic() - started
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss * 1024 / 1e6
    print(f"{words / cpu:,.0f} words per CPU-second; {cpu:.2f} s CPU, {wall:.2f} s wall, {megabytes:.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
