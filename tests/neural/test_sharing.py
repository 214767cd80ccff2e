"""A parser can be shared, pickled and forked, and leaves the process as it found it."""

import multiprocessing
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from toy import VOCABULARY

import iparse_cli

FORMAT_1 = Path(__file__).parent.parent / "format_1"
MODELS = ["en-incremental", "joint_model", *(FORMAT_1 / name for name in ("chart-lexical", "incremental-gpt2"))]
SENTENCES = [random.Random(seed).choices(VOCABULARY, k=1 + seed % 12) for seed in range(32)]


@pytest.fixture(params=MODELS, ids=lambda model: Path(model).name)
def model(request):
    return request.getfixturevalue(request.param) if request.param == "joint_model" else request.param


def test_eight_threads_get_the_trees_of_one(model):
    parser = iparse_cli.load(model, threads=2)
    with ThreadPoolExecutor(8) as threads:
        shared = list(threads.map(lambda start: list(parser.parse(SENTENCES[start::8])), range(8)))
    alone = iparse_cli.load(model, threads=1)
    assert shared == [list(alone.parse(SENTENCES[start::8])) for start in range(8)]


def test_a_pickled_parser_parses_alike(model):
    parser = iparse_cli.load(model)
    parsed = list(parser.parse(SENTENCES))
    assert list(pickle.loads(pickle.dumps(parser)).parse(SENTENCES)) == pickle.loads(pickle.dumps(parsed))


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_process_parses_alike(joint_model):
    parser, context = iparse_cli.load(joint_model, threads=2), multiprocessing.get_context("fork")
    parsed, results = list(parser.parse(SENTENCES)), context.Queue()
    context.Process(target=lambda: results.put(list(parser.parse(SENTENCES))), daemon=True).start()
    assert results.get(timeout=60) == parsed


HOST = """
import multiprocessing, os, threading, torch, iparse_cli

def state():
    later = []
    (thread := threading.Thread(target=lambda: later.append(torch.get_num_threads()))).start()
    thread.join()
    return torch.get_num_threads(), later, torch.get_rng_state().tolist(), torch.is_grad_enabled(), dict(os.environ)

def words(parser):
    return [sentence.tree.words for sentence in parser.parse(["It rained."])]

if __name__ == "__main__":
    torch.set_num_threads(3)
    before = state()
    parser = iparse_cli.load(threads=2, batch_size=1)
    list(parser.parse(["It rained.", "It poured."]))
    assert state() == before
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply(words, [parser]))
"""


def test_the_host_is_left_as_it_was_and_can_spawn(tmp_path):
    (tmp_path / "host.py").write_text(HOST)
    result = subprocess.run([sys.executable, tmp_path / "host.py"], capture_output=True, text=True)
    assert result.stdout == "[['It', 'rained', '.']]\n", result.stderr
