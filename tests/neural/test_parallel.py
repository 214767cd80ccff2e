import os
import subprocess
import sys
from pathlib import Path

import pytest
from toy import scores, settings

LAUNCHER = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_learn_one_model(iparse, toy, tiny_chart, tmp_path):
    program = [*LAUNCHER, "--nproc-per-node", "2", Path(__file__).with_name("each_rank.py")]
    files = [toy / "train.mrg", "--dev", toy / "dev.mrg", "--out", "model", "--device", "cpu"]
    result = subprocess.run(
        [*program, "train", *files, *tiny_chart, *settings(training__epochs=4)],
        cwd=tmp_path,
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"},
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("training on cpu and 1 more") == 1
    assert "leaked" not in result.stderr
    assert (tmp_path / "rank0.safetensors").read_bytes() == (tmp_path / "rank1.safetensors").read_bytes()
    assert scores(iparse, toy / "dev.mrg", tmp_path / "model")["f1"] > 90


def test_a_transition_parser_refuses_a_launcher(iparse, toy, tmp_path, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    result = iparse("train", toy / "train.conllu", "--dev", toy / "dev.conllu", "--out", tmp_path, status=2)
    assert "one process" in result.stderr
