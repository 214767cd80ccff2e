import errno
import lzma
import shutil
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub.utils import filter_repo_objects
from safetensors.numpy import load, save

import iparse_cli
from iparse_cli.storage.model_folder import open_model, record_checksums, write_model
from iparse_cli.transition.files import PARSER_FILE, VECTORS_FILE
from iparse_cli.transition.tokens import PretrainedVectors


@pytest.mark.parametrize(("name", "megabytes"), [("en-accurate", 35), ("en-incremental", 30), ("en-transition", 15)])
def test_bundled_models_are_small_and_described(iparse, name, megabytes):
    assert open_model(name).megabytes <= megabytes
    assert {path.suffix for path in open_model(name).path.iterdir()} <= {".json", ".safetensors", ".md"}
    assert name in iparse("info").stdout
    assert "licence" in iparse("info", name).stdout.lower()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A repository, and the cache that its files are fetched into."""
    repository, cache = tmp_path / "repository", tmp_path / "cache"
    repository.mkdir()
    cache.mkdir()
    asked = set()

    def download(name, revision, allow_patterns, **_):
        asked.add((name, revision))
        for file in filter_repo_objects([file.name for file in repository.iterdir()], allow_patterns=allow_patterns):
            shutil.copy(repository / file, cache)
        return cache

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    return SimpleNamespace(repository=repository, cache=cache, asked=asked)


@pytest.mark.parametrize("revision", [None, "v1.0", "refs/pr/1"])
def test_a_hub_id_is_fetched_with_files_of_any_name(hub, revision):
    write_model(hub.repository, "chart", {}, "card", {"segmenter[1].bin": b"rules"})
    (hub.repository / "unrelated.safetensors").touch()
    open_model("someone/parser" + (f"@{revision}" if revision else "")).verify()
    assert hub.asked == {("someone/parser", revision)}
    assert {file.name for file in hub.cache.iterdir()} == {"config.json", "README.md", "segmenter[1].bin"}


def test_a_hub_model_of_format_1_parses(iparse, hub):
    shutil.copytree(Path(__file__).parents[1] / "format_1/transition-linear", hub.repository, dirs_exist_ok=True)
    assert "otter" in iparse("parse", "--model", "someone/parser", stdin="the otter").stdout


def test_only_the_configuration_of_a_foreign_repository_is_fetched(iparse, hub):
    (hub.repository / "config.json").write_text('{"model_type": "bert"}')
    (hub.repository / "model.safetensors").touch()
    assert "not an iparse model" in iparse("parse", "--model", "someone/bert", stdin="a", status=1).stderr
    assert [file.name for file in hub.cache.iterdir()] == ["config.json"]


def test_weights_that_are_half_zeroed_are_refused(iparse, tmp_path):
    folder = shutil.copytree(open_model("en-transition").path, tmp_path / "model")
    record_checksums(str(folder))
    iparse("parse", "--model", folder, stdin="a")
    weights = (folder / PARSER_FILE).read_bytes()
    (folder / PARSER_FILE).write_bytes(weights[: len(weights) // 2].ljust(len(weights), b"\0"))
    assert f"{PARSER_FILE} does not match" in iparse("parse", "--model", folder, stdin="a", status=1).stderr


def test_a_new_model_inherits_no_file_of_the_one_that_it_replaces(tmp_path):
    write_model(tmp_path, "chart", {}, "old", {"weights": b"old", "segmenter": b"old"})
    (tmp_path / "notes.txt").touch()
    write_model(tmp_path, "chart", {}, "new", {"weights": b"new"})
    assert {file.name for file in tmp_path.iterdir()} == {"config.json", "README.md", "weights", "notes.txt"}


@pytest.mark.parametrize(
    ("name", "file", "content", "cause"),
    [
        ("en-incremental", "readout.safetensors", "cut short", "damaged"),
        ("en-incremental", "tokenizer.json", "{", "damaged"),
        ("en-transition", "parser.safetensors", "", "damaged"),
        ("en-transition", "config.json", '{"model_type": "bert"}', "not an iparse model"),
        ("en-transition", "config.json", '{"iparse_format": 99, "parser": "chart"}', "newer iparse"),
        ("en-transition", "config.json", '{"iparse_format": 1, "parser": "transition"}', "it lacks 'inventory'"),
        ("en-transition", "config.json", '{"iparse_format": 2, "parser": "", "crc32": {"../a": ""}}', "damaged"),
        pytest.param("en-transition", "config.json", "[" * 100_000, "not an iparse model", id="nested"),
    ],
)
def test_a_bad_folder_gets_a_message(iparse, tmp_path, name, file, content, cause):
    folder = shutil.copytree(open_model(name).path, tmp_path / "model")
    (folder / file).write_text(content)
    assert cause in iparse("parse", "--model", folder, stdin="a", status=1).stderr


def test_no_missing_or_foreign_weights_get_past_loading(tmp_path):
    folder = shutil.copytree(open_model("en-transition").path, tmp_path / "model")
    weights = load((folder / PARSER_FILE).read_bytes())
    for missing in ("output_bias", "keys.word", "tag_embeddings", "word_inputs.row_scale"):
        (folder / PARSER_FILE).write_bytes(save({name: weights[name] for name in weights.keys() - {missing}}))
        record_checksums(str(folder))
        with pytest.raises(iparse_cli.ModelError, match="damaged"):
            iparse_cli.load(folder)
    (folder / PARSER_FILE).write_bytes(save(weights))
    (folder / VECTORS_FILE).write_bytes(save(vars(PretrainedVectors.none())))
    record_checksums(str(folder))
    with pytest.raises(iparse_cli.ModelError, match="vector_projection"):
        iparse_cli.load(folder)


def test_a_full_disk_leaves_the_old_model_whole(tmp_path, monkeypatch):
    def contents():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    def write_until_full(path, content, write=Path.write_bytes):
        if content == b"too much":
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, content)

    write_model(tmp_path, "chart", {}, "old", {"a": b"old", "b": b"old"})
    before = contents()
    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    with pytest.raises(OSError, match="No space") as caught:
        write_model(tmp_path, "chart", {}, "new", {"a": b"new", "b": b"too much"})
    assert contents() == before and caught.value.filename == str(tmp_path / "b")


def test_a_missing_gpu_gets_a_message(iparse, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    assert "cuda is not available" in iparse("parse", "--device", "cuda", stdin="a", status=2).stderr


def test_a_failed_command_leaves_its_output_file_alone(iparse, cases, tmp_path):
    (tmp_path / "out").write_text("precious")
    iparse("convert", cases / "truncated-tree.mrg", "--to", "ptb", "-o", tmp_path / "out", status=1)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "precious")]


def test_output_is_compressed_by_its_name(iparse, tmp_path):
    iparse("convert", "--to", "text", "-o", tmp_path / "out.xz", stdin="(NP (DT a) (NN dog))")
    assert lzma.decompress((tmp_path / "out.xz").read_bytes()) == b"a dog\n"


def test_a_gzip_file_records_its_own_name(iparse, tmp_path):
    iparse("convert", "--to", "text", "-o", tmp_path / "out.txt.gz", stdin="(NN dog)")
    assert (tmp_path / "out.txt.gz").read_bytes()[10:].startswith(b"out.txt\0")


def test_output_never_destroys_its_input(iparse, cases, tmp_path):
    path = shutil.copy(cases / "node-counts.mrg", tmp_path)
    assert "also an input" in iparse("convert", path, "--to", "text", "-o", path, status=2).stderr
    assert "also an input" in iparse("convert", tmp_path, "--to", "text", "-o", path, status=2).stderr
    assert (tmp_path / "node-counts.mrg").read_bytes() == (cases / "node-counts.mrg").read_bytes()


def test_training_never_overwrites_a_folder_of_other_files(iparse, cases, tmp_path):
    (tmp_path / "config.json").write_text("{}")
    path = cases / "non-projective.conllu"
    result = iparse("train", path, "--dev", path, "--out", tmp_path, "--recipe", "malt", "--overwrite", status=2)
    assert "holds other files" in result.stderr
    assert (tmp_path / "config.json").read_text() == "{}"
