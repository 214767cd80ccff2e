"""The processes that share a GPU, here with none to share."""

import os
import time
from contextlib import closing
from functools import partial
from itertools import count, takewhile

import psutil
import pytest

from iparse_cli.corpus import crews, feeders
from iparse_cli.corpus.feeders import Feeders
from iparse_cli.corpus.parts import Part
from iparse_cli.corpus.sharing import shared_out
from iparse_cli.data.tally import Tally
from iparse_cli.errors import stop


@pytest.fixture(autouse=True)
def importable_by_workers(monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)


def signed(items, position, on_error, tally):
    time.sleep(0.01)
    return [(item, os.getpid()) for item in items]


def closed_device(attempts):
    (attempts / str(os.getpid())).touch()
    raise RuntimeError("the device is busy")


def results(crew, numbers):
    return shared_out(crew, (Part([number]) for number in numbers), stop, Tally())


def test_a_small_input_starts_no_process():
    before = psutil.Process().children()
    with closing(Feeders(signed, 2, int)) as crew:
        assert list(results(crew, range(3))) == [(number, os.getpid()) for number in range(3)]
        assert psutil.Process().children() == before


def test_this_process_works_until_the_others_are_ready():
    done, workers = [], set()
    with closing(Feeders(signed, 2, int)) as crew:
        for number, worker in results(crew, takewhile(lambda number: len(workers) < 3 and number < 6000, count())):
            done.append((number, worker))
            workers.add(worker)
    assert [number for number, _ in done] == list(range(len(done)))
    assert done[0][1] == os.getpid() != done[-1][1]
    assert len(workers) == 3


def test_this_process_does_it_all_if_the_gpu_takes_no_other(tmp_path, capfd):
    def some_may_still_try(_):
        tried = [int(file.name) for file in tmp_path.iterdir()]
        return len(tried) < 2 or any(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE for pid in tried)

    with closing(Feeders(signed, 2, partial(closed_device, tmp_path))) as crew:
        done = list(results(crew, takewhile(some_may_still_try, range(6000))))
        done += results(crew, range(len(done), len(done) + 10))
    assert done == [(number, os.getpid()) for number in range(len(done))]
    assert capfd.readouterr().err == ""


def test_feeders_write_what_one_process_does(iparse, toy, monkeypatch):
    arguments = "parse", toy / "dev.mrg", "--format", "conllu"
    alone = iparse(*arguments).stdout

    class Patient(Feeders):
        part_words = 150

        def _staff(self):
            super()._staff()
            while self._arriving:
                time.sleep(0.01)
                super()._staff()

    monkeypatch.setattr(feeders, "_PARTS_WORTH_HIRING", 2)
    monkeypatch.setattr(crews, "_feeders", lambda job: crews.Labour(job, 2, partial(Patient, size=2, claim_device=int)))
    assert iparse(*arguments).stdout == alone != ""
