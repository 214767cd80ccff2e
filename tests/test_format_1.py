"""What earlier releases wrote must go on giving the same answers. See format_1/README.md."""

import json
from pathlib import Path

import pytest

FILES = Path(__file__).parent / "format_1"
MODELS = sorted(path.parent.name for path in FILES.glob("*/config.json"))
INCREMENTAL_MODELS = [name for name in MODELS if name.startswith("incremental")]
RETIRED = "en-incremental@fa109ccd3619"


def text(name):
    return (FILES / name).read_text("utf-8")


@pytest.mark.parametrize("precision", [[], ["--float32"]], ids=["default", "float32"])
@pytest.mark.parametrize("model", MODELS)
def test_a_model_parses_as_it_did(iparse, model, precision):
    trees = f"{model}.conllu" if model.startswith("transition") else f"{model}.mrg"
    assert iparse("parse", FILES / trees, "--model", FILES / model, *precision).stdout == text(trees)


@pytest.mark.parametrize("model", INCREMENTAL_MODELS)
def test_a_model_tags_as_it_did(iparse, monkeypatch, model):
    monkeypatch.chdir(FILES)  # The header names the model as it was given.
    assert iparse("tag", f"{model}.mrg", "--model", model).stdout == text(f"{model}.tagged")


@pytest.mark.parametrize("model", INCREMENTAL_MODELS)
def test_a_model_reads_out_its_old_tags(iparse, model):
    assert iparse("readout", FILES / f"{model}.tagged", "--model", FILES / model).stdout == text(f"{model}.mrg")


def test_prefixes_get_the_trees_that_they_did(iparse):
    sentence = "the river sees a otter with the heron .\n"
    answers = iparse("parse", "--stream", "--model", FILES / "incremental-int8", stdin=sentence).stdout.splitlines()
    assert [json.loads(answer)["tree"] for answer in answers] == text("incremental-int8.prefixes.mrg").splitlines()


@pytest.mark.parametrize("options", [[], ["--model", "en-incremental"], ["--model", RETIRED]], ids=" ".join)
def test_tags_outlive_the_bundled_model_that_wrote_them(iparse, options):
    assert iparse("readout", FILES / "en-incremental.tagged", *options).stdout == text("en-incremental.mrg")


def test_old_tags_without_a_header_are_read_by_the_retired_name(iparse):
    body = text("en-incremental.tagged").partition("\n")[2]
    assert iparse("readout", "--model", RETIRED, stdin=body).stdout == text("en-incremental.mrg")


@pytest.mark.parametrize("command", ["parse", "tag"])
def test_a_retired_model_takes_no_words(iparse, command):
    result = iparse(command, "--model", RETIRED, stdin="Rain fell.\n", status=1)
    assert result.stderr.startswith(f"{RETIRED} is only a read-out")


def test_tags_from_the_second_release_are_read_out_as_they_were(iparse):
    assert iparse("readout", FILES / "en-incremental-0.2.0.tagged").stdout == text("en-incremental-0.2.0.mrg")
