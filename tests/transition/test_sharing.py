"""A parser is safe to share among threads and processes, and leaves its host as it found it."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import iparse_cli

FORMAT_1 = Path(__file__).parents[1] / "format_1"
SENTENCES = [sentence.words for sentence in iparse_cli.read(Path(__file__).parents[2] / "examples/dev.mrg")]
GROUPS = [SENTENCES[start::8] for start in range(8)]


@pytest.fixture(scope="module", params=["en-transition", "transition-linear", "transition-neural"])
def parser(request):
    return iparse_cli.load(request.param if request.param.startswith("en-") else FORMAT_1 / request.param)


def analyses(parser, sentences, **options):
    return [(sentence.columns, sentence.arcs) for sentence in parser.parse(sentences, **options)]


def test_eight_threads_give_the_trees_of_one(parser):
    expected = [analyses(parser, group) for group in GROUPS]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda group: analyses(parser, group), GROUPS * 4)) == expected * 4


def test_a_call_may_start_while_another_is_under_way(parser):
    inner = parser.parse(GROUPS[0])
    assert analyses(parser, (sentence.words for sentence in inner)) == analyses(parser, GROUPS[0])
    pairs = list(zip(parser.parse(GROUPS[1]), parser.parse(GROUPS[1][::-1]), strict=True))
    assert [first.arcs for first, _ in pairs] == [second.arcs for _, second in reversed(pairs)]


def test_a_tree_does_not_depend_on_the_sentences_beside_it(parser):
    assert [analyses(parser, [words])[0] for words in GROUPS[0]] == analyses(parser, SENTENCES)[::8]


def test_a_used_parser_pickles(parser):
    expected = analyses(parser, SENTENCES)
    assert analyses(pickle.loads(pickle.dumps(parser)), SENTENCES) == expected


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_parsers_work_in_other_processes(method):
    parsers = [iparse_cli.load("en-transition"), iparse_cli.load(FORMAT_1 / "transition-linear")]
    expected = [[list(parser.parse(GROUPS[0]))] for parser in parsers]
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        # A lazy map does the parsing over there, since a spawned process cannot import this file.
        answers = [pool.submit(list, map(list, map(parser.parse, [GROUPS[0]]))) for parser in parsers]
        assert [answer.result() for answer in answers] == expected


def test_the_hosts_thread_pools_are_left_alone():
    analyses(iparse_cli.load("en-transition"), GROUPS[0])  # Its imports may bring pools of their own.
    with threadpool_limits(3):
        before = threadpool_info()
        analyses(iparse_cli.load("en-transition", threads=1), GROUPS[0])
        assert threadpool_info() == before
