"""iparse's own threads, in which all of a parser's torch work is done, so that the caller's are left as they are."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock, Thread

import torch


def pool(workers: int, threads_each: int) -> ThreadPoolExecutor:
    # One for each process, since a fork leaves its threads behind.
    return _pool(workers, threads_each, os.getpid())


@cache
def _pool(workers: int, threads_each: int, process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, "iparse", _limit_this_thread, (threads_each, _lock(process)))


@cache
def _lock(_process: int) -> Lock:
    return Lock()


def _limit_this_thread(threads: int, lock: Lock) -> None:
    """torch sets the count for the calling thread and for every later one, so another thread puts that default back."""
    with lock:
        default = torch.get_num_threads()
        if default != threads:
            torch.set_num_threads(threads)
            (restorer := Thread(target=torch.set_num_threads, args=(default,))).start()
            restorer.join()
