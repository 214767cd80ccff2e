"""A program that writes one sentence and waits for its answer gets it."""

import os
import select
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from iparse_cli.commands.main import main
from iparse_cli.data.windows import windows
from iparse_cli.formats.reading import read_sentences

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs select on pipes")

ROW = "1\tRain\t_\tNOUN\tNN\t_\t0\troot\t_\t_\n"
TREE = "(S (NN Rain))\n"
GIVE_UP_SECONDS = 60


@pytest.mark.parametrize(
    ("command", "turns"),
    [
        ("parse --model toy", ["\n", "# 1\n", "Rain fell.\n|Snow", " fell.\n"]),
        ("parse --model en-transition --skip-errors", ["Rain fell.\n", "a " * 2001 + "\n", "\0\n"]),
        ("parse --model toy --input text --format json", ["Rain fell. Snow\nfell.\n\n\n|Hail", " fell.\n\n"]),
        ("parse --input conllu", [f"{ROW}\n\n", f"{ROW}\n|# next\n", f"{ROW}\n"]),
        ("parse --model toy --input ptb", [f"{TREE}\n", f"{TREE}# note\n", f"{TREE}|(S\n", "  (NN Snow))\n"]),
        ("tag --model toy", ["Rain fell.\n", "Snow fell.\n"]),
        ("readout --model toy", ["1 2\n# note\n", "3\n"]),
        ("convert --to conllu", [TREE, TREE]),
        ("convert --to ptb", [f"{ROW}\n", f"{ROW}\n"]),
    ],
)
def test_each_turn_is_answered_before_the_next(iparse, toy_model, monkeypatch, command, turns):
    """In a turn, whatever follows ``|`` is the unfinished start of the next sentence."""
    arguments = [str(toy_model) if word == "toy" else word for word in command.split()]
    sent = [turn.replace("|", "") for turn in turns]
    finished = ["".join(sent[:at]) + turn.partition("|")[0] for at, turn in enumerate(turns)]
    expected = [iparse(*arguments, stdin=text).stdout_bytes for text in finished]
    (questions, to_iparse), (from_iparse, replies) = os.pipe(), os.pipe()
    with os.fdopen(questions) as stdin, os.fdopen(replies, "w") as stdout, ThreadPoolExecutor() as pool:
        monkeypatch.setattr(sys, "stdin", stdin)
        monkeypatch.setattr(sys, "stdout", stdout)
        job = pool.submit(main, arguments, standalone_mode=False)
        received = b""
        try:
            for turn, so_far in zip(sent, expected, strict=True):
                os.write(to_iparse, turn.encode())
                while len(received) < len(so_far) and select.select([from_iparse], [], [], GIVE_UP_SECONDS)[0]:
                    received += os.read(from_iparse, 1 << 16)
                assert received == so_far
        finally:
            os.close(to_iparse)
        assert job.result() is None
    os.close(from_iparse)


@pytest.mark.parametrize("can_select", [True, False])
def test_what_is_ready_on_a_pipe_stays_in_one_window(monkeypatch, can_select):
    def as_on_windows(*_):
        raise OSError("not a socket")

    if not can_select:
        monkeypatch.setattr(select, "select", as_on_windows)
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "wb", 0) as producer:
        monkeypatch.setattr(sys, "stdin", stdin)
        producer.write(b"a b\n" * 25)
        sizes = map(len, windows(read_sentences([]), 20))
        assert [next(sizes) for _ in range(3)] == [10, 10, 5]
