"""Word by word: --stream, --live and the stream object."""

import json
import os
import random
import re
import select
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toy import VOCABULARY

import iparse_cli
from iparse_cli.errors import stop
from iparse_cli.formats import token_stream
from iparse_cli.formats.plain_text import read_lines, read_tokens
from iparse_cli.formats.sources import text_source

needs_unix = pytest.mark.skipif(sys.platform == "win32", reason="needs select on pipes, and terminals")
GIVE_UP_SECONDS = 60


def records(text):
    return [json.loads(line) for line in text.split("\n")[:-1]]


def read_until(descriptor, pattern):
    received = b""
    while not re.search(pattern, received):
        assert select.select([descriptor], [], [], GIVE_UP_SECONDS)[0], received
        received += os.read(descriptor, 1 << 16)
    return received.decode()


@needs_unix
def test_each_tag_comes_before_the_next_word_and_is_the_batch_tag(iparse, cases):
    path = cases / "shared-prefixes.txt"
    expected = iparse("tag", path, "--input", "tokens", "--format", "ids").stdout.splitlines()[1:]
    command = [sys.executable, "-m", "iparse_cli", "tag", "--stream", "--input", "tokens"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for line, tags in zip(path.read_text().splitlines(), expected, strict=True):
            for word, tag in zip(line.split(), tags.split(), strict=True):
                process.stdin.write(f"{word} ".encode())
                (answer,) = records(read_until(process.stdout.fileno(), rb"\n"))
                assert (answer["word"], answer["tag"]) == (word, int(tag))
            process.stdin.write(b"\n")
    assert process.returncode == 0


@given(
    st.lists(st.sampled_from(["a", "n't", ".", " ", "\t", "a\xa0", "\n", "\r\n", "é", "-", "(", "\u2028b"])), st.data()
)
def test_tokens_are_those_of_whole_lines_however_the_text_arrives(parts, data):
    text = "\ufeffa" + "".join(parts)
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)))))
    pieces = [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    for input_format, read in (("lines", read_lines), ("tokens", read_tokens)):
        expected = []
        for sentence in read(text_source(text)):
            expected += [(word, *offsets) for word, offsets in zip(sentence.words, sentence.offsets, strict=True)]
            expected.append((False,))
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(token_stream, "read_pieces", lambda *_: pieces)
            assert list(token_stream.stream_tokens([], input_format, "utf-8", stop, 2000)) == expected


def test_parse_gives_each_prefix_and_then_the_tree_of_parse(iparse, toy_model):
    text = "the otter sees a crab.\n\nthe heron"
    lines = records(iparse("parse", "--stream", "--model", toy_model, stdin=text).stdout)
    finals = [line["tree"] for line in lines if line.get("final")]
    assert finals == iparse("parse", "--model", toy_model, stdin=text).stdout.splitlines()
    assert [line.get("word") for line in lines[:8]] == ["the", "otter", "sees", "a", "crab", ".", None, None]
    assert lines[3]["tree"] == "(TOP (S (NP (DT the) (NN otter)) (VP (VBZ sees) (NP (DT a)))))"
    assert [(phrase["label"], phrase["start"]) for phrase in lines[3]["open"]] == [("S", 0), ("VP", 2), ("NP", 3)]
    assert (lines[1]["open"], lines[5]["open"]) == ([{"label": "S", "start": 0}], [])


def test_a_bad_line_stops_the_stream_or_is_skipped(iparse, toy_model):
    text, options = b"the \xff otter\nthe crab\n", ["parse", "--stream", "--model", toy_model]
    assert "<stdin>:1: byte 0xFF" in iparse(*options, stdin=text, status=1).stderr
    lines = records(iparse(*options, "--skip-errors", stdin=text).stdout)
    assert [line.get("word") for line in lines] == ["the", None, "the", "crab", None]
    assert (lines[1]["tree"], lines[4]["tree"].count("the")) == ("", 1)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [("--stream --input text", "lines or tokens"), ("--stream --format svg", "--format"), ("--live", "terminal")],
)
def test_what_cannot_go_word_by_word_is_bad_usage(iparse, toy_model, arguments, named):
    assert named in iparse("parse", "--model", toy_model, *arguments.split(), stdin="a", status=2).stderr


def test_a_treebank_is_not_streamed_as_words(iparse, toy, toy_model):
    assert "convert --to text" in iparse("tag", "--stream", "--model", toy_model, toy / "dev.mrg", status=2).stderr


def test_a_treebank_is_known_by_its_content_too(iparse, toy, toy_model, tmp_path):
    (path := tmp_path / "trees.txt").write_text((toy / "dev.mrg").read_text())
    assert "looks like a treebank" in iparse("tag", "--stream", "--model", toy_model, path, status=1).stderr


def test_what_was_streamed_to_a_file_outlasts_an_error(iparse, toy_model, tmp_path):
    iparse("tag", "--stream", "--model", toy_model, "-o", tmp_path / "out", stdin=b"the \xff", status=1)
    assert [line["word"] for line in records((tmp_path / "out").read_text())] == ["the"]


def test_pushing_gives_the_batch_prefixes_and_tree(toy_model):
    parser = iparse_cli.load(toy_model)
    stream = parser.stream()
    for seed in range(3):
        words = random.Random(seed).choices(VOCABULARY, k=12)
        (whole,) = parser.with_prefixes(parser.parse([words]))
        trees = [stream.push(word).tree for word in words]
        assert [(tree, tree.is_open) for tree in trees] == [(tree, tree.is_open) for tree in whole.prefixes]
        assert stream.end().tree == whole.tree


def test_html_has_a_slider_unless_the_sentence_is_long(iparse, toy_model):
    options = ["--format", "html", "--model", toy_model]
    assert '<input type="range"' in iparse("parse", *options, stdin="the otter sees").stdout
    assert '<input type="range"' in iparse("readout", *options, stdin="1 2 3").stdout
    assert '<input type="range"' not in iparse("parse", *options, stdin="otter " * 81).stdout


@needs_unix
def test_live_redraws_as_keys_arrive_and_restores_the_terminal(toy_model):
    import termios

    ours, theirs = os.openpty()
    before = termios.tcgetattr(theirs)
    command = [sys.executable, "-m", "iparse_cli", "parse", "--live", "--model", toy_model]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        try:
            read_until(ours, rb"> ")
            os.write(ours, b"the crax\x7fb\x1b[D sees ")
            assert "…" in read_until(ours, "(?s)VBZ.*> the crab sees ▏".encode())
            os.write(ours, b"a stone.\n")
            read_until(ours, rb"crab +sees +a +stone +\.")
            os.write(ours, b"\x04")
            assert process.wait(GIVE_UP_SECONDS) == 0
        finally:
            process.kill()
    assert termios.tcgetattr(theirs) == before
    os.close(ours)
    os.close(theirs)
