"""``parse --out-dir`` in one process, which is all but the sharing of ``--ray``."""

import gzip
import shutil
import sys
from pathlib import Path

import pytest

from iparse_cli.api import pipeline
from iparse_cli.storage.locking import locked
from iparse_cli.storage.model_folder import BUNDLED_MODELS

BAD = b"Rain fell.\nA bad \xff byte.\n"


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a/x.txt": "Rain fell.\n", "b/x.txt": "The otter swam.\n"}.items():
        Path(name).parent.mkdir()
        Path(name).write_text(text)


@pytest.fixture
def parse(iparse):
    def run(*arguments, status=0):
        result = iparse("parse", "--model", "en-transition", "--out-dir", "out", *arguments, status=status)
        assert not result.stdout
        return result.stderr

    return run


def test_each_input_gets_its_own_output_from_one_loaded_model(iparse, parse, monkeypatch):
    loads, load = [], pipeline.load_folder
    monkeypatch.setattr(pipeline, "load_folder", lambda folder, *rest: loads.append(folder.name) or load(folder, *rest))
    Path("a/x.txt.gz").write_bytes(gzip.compress(b"Rain fell.\n"))
    assert "3 parsed" in parse("a/x.txt", "b/x.txt", "a/x.txt.gz", "b/../a/x.txt")
    assert loads == ["en-transition"]
    for name in ("a/x.txt", "b/x.txt"):
        assert Path(f"out/{name}.mrg").read_text() == iparse("parse", "--model", "en-transition", name).stdout
    assert gzip.decompress(Path("out/a/x.txt.mrg.gz").read_bytes()) == Path("out/a/x.txt.mrg").read_bytes()


def test_a_rerun_leaves_finished_outputs_alone_and_loads_no_model(parse, monkeypatch):
    parse("a/x.txt", "b/x.txt")
    monkeypatch.setattr(pipeline, "load_folder", lambda *_, **__: pytest.fail("loaded a model"))
    assert "0 parsed, 2 already finished" in parse("a/x.txt", "b/x.txt", "--threads", 1, "--skip-errors")


@pytest.mark.parametrize("changed", ["a/x.txt", "out/a/x.txt.mrg", "out/.iparse/a/x.txt.mrg.json"])
def test_a_changed_input_output_or_receipt_is_not_finished(iparse, parse, changed):
    parse("a/x.txt", "b/x.txt")
    Path(changed).write_text("Snow fell.\n")
    messages = parse("a/x.txt", "b/x.txt")
    assert "1 parsed, 1 already finished" in messages and "will be replaced" in messages
    assert Path("out/a/x.txt.mrg").read_text() == iparse("parse", "--model", "en-transition", "a/x.txt").stdout


def test_a_file_that_no_run_wrote_is_never_replaced(parse):
    Path("out/b").mkdir(parents=True)
    Path("out/b/x.txt.mrg").write_text("precious")
    assert "was not written by --out-dir" in parse("a/x.txt", "b/x.txt", status=2)
    assert [file.read_text() for file in Path("out").rglob("*") if file.is_file()] == ["precious"]


def test_corrections_to_an_output_are_kept(parse):
    parse("a/x.txt")
    Path("out/x.txt.mrg").write_text("corrected")
    copy = parse("a/x.txt").partition("a copy is kept as ")[2].splitlines()[0]
    assert Path(copy).read_text() == "corrected"


def test_an_output_is_ours_before_its_receipt_is_written(parse, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("iparse_cli.corpus.receipts.Receipt.write", lambda *_: sys.exit(9))
        parse("a/x.txt", status=9)
    assert "1 parsed" in parse("a/x.txt")


def test_a_second_run_is_kept_out_of_the_folder(parse):
    with locked(Path("out")):
        assert "another iparse" in parse("a/x.txt", status=2)


def test_documents_come_out_as_they_do_alone_and_each_option_counts(iparse, parse):
    Path("a/x.csv").write_text("key,body,title\nk1,Rain fell. It stopped.,Snow fell.\n")
    options = ["a/x.csv", "--format", "conllu"]
    for more in (["--text-field", "body"], ["--id-field", "key"], ["--ranges"], ["--text-field", "title"]):
        options += more
        assert "1 parsed" in parse(*options)
        assert Path("out/x.csv.conllu").read_text() == iparse("parse", "--model", "en-transition", *options).stdout


def test_other_options_are_not_finished(parse):
    parse("a/x.txt")
    assert "1 parsed" in parse("a/x.txt", "--input", "tokens")
    assert "fell.)" in Path("out/x.txt.mrg").read_text()


def test_a_model_counts_by_its_content(parse):
    parse("a/x.txt")
    shutil.copytree(BUNDLED_MODELS / "en-transition", "copy")
    assert "1 already finished" in parse("a/x.txt", "--model", "copy")
    with Path("copy/config.json").open("a") as config:
        config.write("\n")
    assert "1 parsed" in parse("a/x.txt", "--model", "copy")
    Path("copy/any.name").touch()
    assert "1 parsed" in parse("a/x.txt", "--model", "copy")


def test_a_bad_file_costs_no_other(parse):
    Path("a/bad.txt").write_bytes(BAD)
    assert parse("a/bad.txt", "a/x.txt", status=1).startswith("a/bad.txt:2: byte 0xFF")
    assert {file.name for file in Path("out").iterdir()} == {".iparse", "x.txt.mrg"}


def test_an_output_that_could_not_be_renewed_is_called_out_of_date(parse):
    parse("a/x.txt")
    Path("a/x.txt").write_bytes(BAD)
    assert "x.txt.mrg is left from an earlier run" in parse("a/x.txt", status=1)


def test_skipped_sentences_are_reported_on_every_run(parse):
    Path("a/x.txt").write_bytes(BAD)
    for summary in ("1 parsed", "1 already finished"):
        messages = parse("a/x.txt", "--skip-errors")
        assert summary in messages and "a/x.txt:2: byte 0xFF" in messages and "1 skipped" in messages
    assert "1 failed" in parse("a/x.txt", status=1)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_output_never_overwrites_an_input(parse, link):
    Path("out").mkdir()
    link(Path("out/x.txt.mrg"), Path("a/x.txt").resolve())
    assert "is also an input" in parse("a/x.txt", status=2)
    assert Path("a/x.txt").read_text() == "Rain fell.\n"


def test_a_later_run_does_not_take_the_output_of_a_namesake(parse):
    parse("a/x.txt")
    assert "holds the outputs of" in parse("b/x.txt", status=2)
    Path("a").rename("moved")
    assert "1 already finished" in parse("moved/x.txt")


def test_a_rerun_on_some_of_the_files_keeps_their_places(parse):
    parse("a/x.txt", "b/x.txt")
    assert "0 parsed, 1 already finished" in parse("b/x.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_need_not_be_text(iparse, parse):
    Path(name := "caf\udce9.txt").write_text("Rain fell.")
    assert "1 parsed" in parse(name)
    assert "caf\\xe9.txt" in iparse("measure", "--model", "en-transition", name).stdout


def test_only_the_scratch_files_of_these_outputs_are_removed(parse):
    Path("out").mkdir()
    for name in (".x.txt.mrg.77.partial", ".other.mrg.77.partial"):
        Path("out", name).touch()
    parse("a/x.txt")
    assert [file.name for file in Path("out").glob("*.partial")] == [".other.mrg.77.partial"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out-dir", "out"], "not standard input"),
        (["--out-dir", "out", "-o", "x", "a/x.txt"], "takes the place of -o"),
        (["--out-dir", "out", "--model", "en-incremental", "--beam", 2, "a/x.txt"], "need a transition parser"),
        (["--ray", "local", "a/x.txt", "--format", "svg"], "needs --out-dir"),
        (["--ray", "local", "--out-dir", "out", "a/x.txt"], "pip install '.[ray]'"),
    ],
)
def test_bad_usage(iparse, monkeypatch, arguments, message):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert message in iparse("parse", *arguments, status=2).stderr
    assert not Path("out").exists()
