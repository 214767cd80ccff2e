"""Several processes give what one does."""

import gzip
import os
import pty
import random
import subprocess
import sys
import time

import psutil
import pytest

from iparse_cli.corpus import progress
from iparse_cli.corpus.sharing import Crew
from iparse_cli.formats import lines, stretches
from iparse_cli.formats.recognising import treebank_format
from iparse_cli.formats.sources import Source

COMMAND = [sys.executable, "-m", "iparse_cli"]
PLUS = "# global.columns = ID FORM HEAD DEPREL MINE\n" + "1\tRain\t2\tnsubj\tx\n2\tfell\t0\troot\ty\n\n" * 40


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(Crew, "part_words", 150)
    monkeypatch.setattr(stretches, "STRETCH_CHARACTERS", 2000)
    monkeypatch.setattr(stretches, "_CHARACTERS_SEARCHED", 1500)
    monkeypatch.setattr(lines, "_BYTES_AT_ONCE", 700)


@pytest.fixture(scope="module")
def folder(toy, iparse, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sharing")
    trees = iparse("convert", toy / "train.mrg", "--to", "ptb").stdout.splitlines()
    trees = [tree if tree.startswith(("(TOP", "( ")) else f"(TOP {tree})" for tree in trees]
    (folder / "plain.mrg").write_text("\n".join(trees) + "\n")
    conllu = (toy / "train.conllu").read_text()
    sentences = iparse("convert", toy / "train.mrg", "--to", "text").stdout.splitlines()
    chance = random.Random(0)
    texts = {
        "commented.mrg": "A title\n" + "".join(f"# sent_id = s{n} :)\n{tree}\n\n" for n, tree in enumerate(trees)),
        "indented.mrg": iparse("convert", folder / "plain.mrg", "--to", "ptb", "--indent").stdout.replace("\n", "\r\n"),
        "hidden.mrg": "\n".join([*trees[:90], "/*", *trees[90:200], "*/", *trees[200:]]),
        "broken.mrg": "\n".join(tree[:-1] if n % 70 == 69 else tree for n, tree in enumerate(trees)),
        "strange.mrg": "\n".join(trees).replace("(VP", "(ZP"),
        "plain.conllu": conllu,
        "broken.conllu": conllu.replace("# sent_id = 200\n", "# sent_id = 200\n1\tstray\n"),
        "plus.conllu": conllu + PLUS * 3,
        "lines.txt": "".join(sentence + chance.choice(["\n", "\n", "\n\n"]) for sentence in sentences),
        "records.csv": "text\n" + "".join(f'"{" ".join(sentences[at : at + 30])}"\n' for at in range(0, 300, 30)),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, newline="")
    return folder


def alone_and_shared(iparse, *arguments, status=0):
    alone, shared = (iparse(*arguments, "--threads", threads, status=status) for threads in (1, 3))
    assert alone.stdout == shared.stdout != ""
    assert sorted(alone.stderr.splitlines()) == sorted(shared.stderr.splitlines())
    return shared


@pytest.mark.parametrize("name", ["plain.mrg", "commented.mrg", "indented.mrg", "plain.conllu"])
def test_a_treebank_is_cut_into_stretches_that_add_up(folder, name):
    text = (folder / name).read_bytes().decode()
    source = Source(name, (text[at : at + 700] for at in range(0, len(text), 700)))
    cuts = list(stretches.stretches([source], treebank_format))
    assert len(cuts) > 5
    assert "".join(piece for cut in cuts for piece in cut.pieces) == text


@pytest.mark.parametrize("name", ["commented.mrg", "indented.mrg", "hidden.mrg", "strange.mrg", "plus.conllu"])
@pytest.mark.parametrize("to", ["conllu", "ptb", "json"])
def test_conversion(iparse, folder, name, to):
    alone_and_shared(iparse, "convert", folder / "plain.mrg", folder / name, folder / "plain.conllu", "--to", to)


@pytest.mark.parametrize("name", ["plain.conllu", "plus.conllu"])
def test_one_conllu_file_comes_back_as_it_was(iparse, folder, name):
    tidied = alone_and_shared(iparse, "convert", folder / name, "--to", "conllu").stdout
    assert tidied.startswith((folder / "plain.conllu").read_text())


@pytest.mark.parametrize("name", ["broken.mrg", "broken.conllu"])
@pytest.mark.parametrize("to", ["conllu", "text"])
def test_a_fault_has_its_own_line_and_comes_after_the_good_sentences(iparse, folder, name, to):
    assert f"{name}:" in alone_and_shared(iparse, "convert", folder / name, "--to", to, status=1).stderr
    assert "skipped" in alone_and_shared(iparse, "convert", folder / name, "--to", to, "--skip-errors").stderr


def test_what_was_read_before_a_damaged_end_comes_out(iparse, folder, tmp_path):
    (tmp_path / "cut.mrg.gz").write_bytes(gzip.compress((folder / "plain.mrg").read_bytes())[:-100])
    assert (
        "cannot be read" in alone_and_shared(iparse, "convert", tmp_path / "cut.mrg.gz", "--to=text", status=1).stderr
    )


def test_a_column_that_a_file_has_only_later_on_can_be_searched(iparse, folder, tmp_path):
    late = tmp_path / "late.conllu"
    late.write_text((folder / "plain.conllu").read_text() + "1\tRains\train\tNOUN\t_\t_\t0\troot\t_\t_\n\n")
    assert alone_and_shared(iparse, "search", "{lemma:rain}", late, "--count").stdout == "1\n"


@pytest.mark.parametrize("pattern", ["NP < DT", "{} >nsubj {}"])
@pytest.mark.parametrize("options", [[], ["--count"]])
def test_search(iparse, folder, pattern, options):
    alone_and_shared(iparse, "search", pattern, folder / "indented.mrg", folder / "plain.conllu", *options)


@pytest.mark.parametrize(
    "arguments",
    [["lines.txt"], ["lines.txt", "--input", "text"], ["records.csv"], ["plus.conllu"], ["plain.mrg", "--format=json"]],
)
def test_parsing(iparse, folder, arguments):
    alone_and_shared(
        iparse, "parse", "--model", "en-transition", "--format=conllu", folder / arguments[0], *arguments[1:]
    )


def test_a_folder_of_large_and_small_files(iparse, folder, tmp_path, monkeypatch):
    monkeypatch.setattr("iparse_cli.corpus.run._LITTLE_BYTES", 20_000)
    options = ["parse", "--model", "en-transition", "--format", "conllu"]
    files = [folder / name for name in ("lines.txt", "records.csv", "plain.conllu")]
    assert {file.stat().st_size > 20_000 for file in files} == {True, False}
    iparse(*options, *files, "--out-dir", tmp_path, "--threads", 2)
    for file in files:
        assert (tmp_path / f"{file.name}.conllu").read_text() == iparse(*options, file, "--threads", 1).stdout


@pytest.mark.parametrize("victim", ["worker", "main"])
def test_a_killed_process_leaves_no_other_and_no_output(folder, tmp_path, victim):
    (tmp_path / "long.mrg").write_text((folder / "plain.mrg").read_text() * 300)
    arguments = ["convert", "long.mrg", "-o", "out.conllu", "--threads", "2"]
    with psutil.Popen([*COMMAND, *arguments], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as main:
        while len(workers := main.children()) < 2:
            assert main.poll() is None
            time.sleep(0.005)
        (workers[0] if victim == "worker" else main).kill()
        _, messages = main.communicate(timeout=60)
    assert ("a worker process was killed" in messages) == (victim == "worker")
    assert "Traceback" not in messages
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(workers, timeout=1)[1])
    assert not (tmp_path / "out.conllu").exists()


@pytest.mark.parametrize(("output", "is_shown"), [("out.conllu", True), ("/dev/null", False)])
def test_progress_is_for_a_terminal_that_shows_no_results(folder, tmp_path, monkeypatch, output, is_shown):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    screen, terminal = pty.openpty()
    os.set_blocking(screen, False)
    name, seen = str(folder / "plain.mrg"), b""
    with os.fdopen(terminal, "w") as stderr, os.fdopen(screen, "rb", buffering=0) as reader:
        monkeypatch.setattr(sys, "stderr", stderr)
        with progress.progress([name], output, "utf-8") as tally:
            tally.words, tally.lines = 1234, {name: 150}
            for _ in range(1000 if is_shown else 20):
                if b"left" not in (seen := seen + (reader.read(10_000) or b"")):
                    time.sleep(0.01)
    assert (b"1,234 words" in seen and b"words/s" in seen and b"left" in seen) if is_shown else not seen
