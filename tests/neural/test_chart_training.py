import shutil

import pytest
import torch
from toy import scores, settings
from transformers import AutoModel

from iparse_cli.neural.encoders.native import NativeEncoder
from iparse_cli.neural.encoders.pieces import PieceSplitter
from iparse_cli.neural.training import trainer
from iparse_cli.neural.training.pretrained import native_weights
from iparse_cli.storage import checkpoint


def test_it_learns_and_logs(iparse, toy, toy_model):
    assert scores(iparse, toy / "dev.mrg", toy_model)["f1"] > 95
    log = (toy_model / "train.log").read_text()
    assert all(part in log for part in ("300 trees, 300 used", "loss", "dev F1", "tags in use", "words/s", "left"))


def test_the_papers_read_out_and_loss_learn(iparse, train_chart, toy, tmp_path):
    paper = settings(
        training__loss="margin",
        readout__attention="factored",
        readout__spans="difference",
        bottleneck__distance="euclidean",
        bottleneck__blend="vectors",
    )
    train_chart(tmp_path, *paper, *settings(training__epochs=12))
    assert scores(iparse, toy / "dev.mrg", tmp_path)["f1"] > 85


def test_mixed_precision_learns(iparse, train_chart, toy, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "training_precision", lambda device: torch.bfloat16)
    train_chart(tmp_path, *settings(training__store="int8", training__mixed_precision="true"))
    assert scores(iparse, toy / "dev.mrg", tmp_path)["f1"] > 90


def train_until_killed(train_chart, out, options, killed_at):
    step = trainer.Trainer._step

    def step_until_killed(self, batch):
        if self.progress.step == killed_at:
            raise KeyboardInterrupt
        return step(self, batch)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trainer.Trainer, "_step", step_until_killed)
        train_chart(out, *options, status=1)


def test_muon_takes_other_steps_than_adamw_and_resumes_them(train_chart, tmp_path):
    brief = settings(training__checkpoint_seconds=0, training__epochs=1)
    muon = [*brief, *settings(training__optimiser="muon")]
    train_chart(tmp_path / "adamw", *brief)
    train_chart(tmp_path / "whole", *muon)
    train_until_killed(train_chart, tmp_path / "resumed", muon, 3)
    train_chart(tmp_path / "resumed", "--resume", *muon)
    adamw, whole, resumed = (
        (tmp_path / run / "readout.safetensors").read_bytes() for run in ("adamw", "whole", "resumed")
    )
    assert resumed == whole != adamw


@pytest.mark.parametrize("killed_at", [20, 150])
def test_a_resumed_run_ends_as_an_unbroken_one(train_chart, tmp_path, toy_model, killed_at):
    every_step = settings(training__checkpoint_seconds=0)
    train_until_killed(train_chart, tmp_path, every_step, killed_at)
    assert "--resume" in train_chart(tmp_path, *every_step, status=2).stderr
    assert "another recipe" in train_chart(tmp_path, "--resume", *settings(training__seed=2), status=2).stderr
    assert f"from step {killed_at} " in train_chart(tmp_path, "--resume", *every_step).stderr
    for name in ("encoder.safetensors", "readout.safetensors"):
        assert (tmp_path / name).read_bytes() == (toy_model / name).read_bytes()
    assert not (tmp_path / "checkpoint.safetensors").exists()


def test_a_model_is_replaced_only_when_asked(train_chart, toy_model, tmp_path):
    out = shutil.copytree(toy_model, tmp_path / "model")
    for options in ([], ["--resume"]):
        assert "already holds a model" in train_chart(out, *options, status=2).stderr
    assert (out / "readout.safetensors").read_bytes() == (toy_model / "readout.safetensors").read_bytes()
    train_chart(out, "--overwrite", *settings(training__epochs=1))
    assert (out / "readout.safetensors").read_bytes() != (toy_model / "readout.safetensors").read_bytes()


@pytest.mark.parametrize("tags", [2, 512])
def test_trees_without_phrases_train(iparse, train_chart, cases, tmp_path, tags):
    path = cases / "one-word-tree.mrg"
    log = train_chart(tmp_path, *settings(training__epochs=1, bottleneck__tags=tags), data=path, dev=path).stderr
    assert "4 trees, 4 used" in log and "nan" not in log
    assert iparse("parse", "--model", tmp_path, stdin="Hello").stdout.count("Hello") == 1


def test_every_tree_is_accounted_for(train_chart, cases, tmp_path):
    path = tmp_path / "mixed.mrg"
    path.write_text(
        (cases / "truncated-tree.mrg").read_text() + "( (NP (-NONE- *)))\n" + (cases / "deep-nesting.mrg").read_text()
    )
    assert "mixed.mrg:2:" in train_chart(tmp_path / "m", data=path, status=1).stderr
    log = train_chart(tmp_path / "m", "--skip-errors", *settings(training__epochs=1), data=path).stderr
    assert "5 trees, 2 used (6 words), 1 skipped (malformed), 1 skipped (no words), 1 skipped (over 500 words)" in log
    assert "mixed.mrg:5: over 500 words" in log


@pytest.mark.parametrize("setting", ["bottleneck.tags=1", "bottleneck.tags=513", "training.epoch=1", "nonsense"])
def test_a_bad_setting_is_bad_usage(train_chart, tmp_path, setting):
    assert setting.partition("=")[0].partition(".")[0] in train_chart(tmp_path, "--set", setting, status=2).stderr


@pytest.mark.parametrize("causal", [True, False])
@torch.inference_mode()
def test_the_native_encoder_is_bert(tiny_bert, causal):
    bert = AutoModel.from_pretrained(tiny_bert, is_decoder=causal).eval()
    native = NativeEncoder(bert.config.to_dict(), 64, causal).eval()
    native.load_state_dict(native_weights(bert.state_dict(), bert.config.to_dict(), 64))
    splitter = PieceSplitter((tiny_bert / "tokenizer.json").read_text(), 64, causal=causal)
    words = splitter.split(["the", "otters", "swim"])
    ids, _, word_ends = splitter.batch([words]).tensors(torch.device("cpu"))
    beside_a_longer_one = native(splitter.batch([words, words * 2]))[:3]
    assert torch.allclose(beside_a_longer_one, bert(ids[None]).last_hidden_state[0, word_ends], atol=1e-5)


def test_a_kill_during_a_checkpoint_leaves_the_one_before(train_chart, tmp_path, monkeypatch):
    save_file, calls = checkpoint.save_file, []

    def cut_short_the_third(tensors, path, metadata):
        save_file(tensors, path, metadata)
        calls.append(path)
        if len(calls) == 3:
            path.write_bytes(path.read_bytes()[:100])
            # SIGKILL would leave this behind, where an exception tidies it away.
            shutil.copy(path, path.with_name(".checkpoint.safetensors.1.partial"))
            raise KeyboardInterrupt

    options = settings(training__checkpoint_seconds=0, training__epochs=1)
    monkeypatch.setattr(checkpoint, "save_file", cut_short_the_third)
    train_chart(tmp_path, *options, status=1)
    assert "from step 2 " in train_chart(tmp_path, "--resume", *options).stderr
    assert not list(tmp_path.glob("*.partial"))
