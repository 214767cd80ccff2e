import multiprocessing
import sys
import threading
from functools import partial

import pytest
import torch

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, UsageError
from iparse_cli.neural.batch_runner import BatchRunner
from iparse_cli.neural.overlap import overlapped

CPU = torch.device("cpu")


def doubling_within(room, tried):
    def double(batch):
        tried.append(len(batch))
        if len(batch) > room:
            raise torch.OutOfMemoryError
        return [2 * item for item in batch]

    return double


def test_running_out_of_memory_shrinks_the_batches_for_good():
    runner, tried = BatchRunner(CPU), []
    assert runner.map(doubling_within(5, tried), range(100), [10] * 100) == list(range(0, 200, 2))
    assert max(tried) > 5
    tried.clear()
    runner.map(doubling_within(5, tried), range(100), [10] * 100)
    assert max(tried) <= 5


def test_no_room_for_one_sentence_is_an_error():
    with pytest.raises(UsageError, match="--device cpu"):
        BatchRunner(CPU).map(doubling_within(0, []), range(4), [10] * 4)


def test_threads_share_the_batches_and_keep_the_order(monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    both_running = threading.Barrier(2, timeout=20)

    def negate(batch):
        both_running.wait()
        return [-item for item in batch]

    assert BatchRunner(CPU, batch_size=2).map(negate, range(8), [3, 1, 4, 1, 5, 9, 2, 6]) == [-n for n in range(8)]


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_process_gets_threads_of_its_own(monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 2)
    work = partial(BatchRunner(CPU, batch_size=1).map, list, range(4), [1] * 4)
    assert work() == [0, 1, 2, 3]
    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(20)
    assert child.exitcode == 0


def test_overlapping_reads_ahead_but_answers_a_pause_and_loses_nothing_to_an_error():
    read = []

    def windows():
        for number in range(4):
            read.append(number)
            yield [Sentence([str(number)], is_awaited=number == 1)] * 100
        raise DataError("bad")

    seen = []
    with pytest.raises(DataError):
        for sentence, *_ in overlapped(list, windows(), 2):
            seen.append((int(sentence.words[0]), read[-1]))
    assert seen == [(0, 1), (1, 1), (2, 3), (3, 3)]
