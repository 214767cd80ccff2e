"""One run on a real local Ray, during which a worker is killed on a part of a file, and another on a whole one."""

import ipaddress
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import psutil
import pytest

pytest.importorskip("ray", reason="Ray has no build for Python 3.15")

from iparse_cli.corpus.ray_pool import Staffing, plan_staffing
from iparse_cli.errors import UsageError

OPTIONS = ["--model", "en-transition", "--format", "conllu"]
GOOD = {"large.txt": 9000, "a/x.txt": 4000, "b/x.txt": 500, "b/y.txt": 50}


def kill_a_helper(driver):
    while driver.poll() is None:
        for process in driver.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if "ray::_Actor.do" in process.cmdline():
                    return process.kill()
        time.sleep(0.05)
    pytest.fail(f"no worker was caught working: {driver.stderr.read()}")


def kill_a_writer(driver, out):
    """Kill a worker while it has an output half written, and tell what Ray was running at that moment."""
    while driver.poll() is None:
        for scratch in out.glob("[ab]/.*.txt.conllu.*.partial"):
            with suppress(FileNotFoundError, psutil.NoSuchProcess):
                if not scratch.stat().st_size:
                    continue
                family = [driver, *driver.children(recursive=True)]
                for writer in (process for process in family if process.pid == int(scratch.suffixes[-2][1:])):
                    writer.suspend()
                    try:
                        if scratch.exists():
                            commands = [" ".join(process.cmdline()) for process in family]
                            sockets = [socket for process in family for socket in process.net_connections()]
                            writer.kill()
                            return SimpleNamespace(family=family, commands=commands, sockets=sockets)
                    finally:
                        with suppress(psutil.NoSuchProcess):
                            writer.resume()
        time.sleep(0.01)
    pytest.fail(f"no worker was caught writing: {driver.stderr.read()}")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ray")
    for name, sentences in GOOD.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("".join(f"The otter in {name} cracked {n} shells.\n" for n in range(sentences)))
    (folder / "a/skipped.txt").write_bytes(b"Rain fell.\nA bad \xff byte.\n")
    (folder / "a/bad.txt").write_text("\n(S (NP (NN Rain)) (VP (VBD fell)))\n")
    arguments = ["parse", *OPTIONS, "--skip-errors", "--ray", "local", "--out-dir", folder / "out"]
    command = [sys.executable, "-c", "from iparse_cli.commands.main import main; main()", *arguments]
    with TemporaryDirectory(dir="/tmp") as ray_folder:
        with psutil.Popen(
            [*command, *GOOD, "a/skipped.txt", "a/bad.txt"],
            cwd=folder,
            env=os.environ | {"RAY_TMPDIR": ray_folder},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as driver:
            try:
                kill_a_helper(driver)
                seen = kill_a_writer(driver, folder / "out")
                seen.stdout, seen.stderr = driver.communicate(timeout=300)
            finally:
                if driver.poll() is None:
                    driver.terminate()
        seen.left_by_ray = list(Path(ray_folder).iterdir())
    seen.folder, seen.status, seen.arguments = folder, driver.returncode, arguments
    return seen


def test_nothing_is_lost_and_nothing_comes_twice(iparse, run):
    assert run.stderr.count("its worker died") == 2
    assert "5 parsed, 0 already finished, 1 failed" in run.stderr
    for name in GOOD:
        expected = iparse("parse", *OPTIONS, run.folder / name).stdout
        assert (run.folder / f"out/{name}.conllu").read_text().split("\n\n") == expected.split("\n\n")


def test_bad_sentences_and_files_are_reported_once(run):
    assert (run.status, run.stdout) == (1, "")
    assert run.stderr.count("a/skipped.txt:2: byte 0xFF") == 1
    assert run.stderr.count("a/bad.txt:2: this looks like a treebank") == 1
    assert "Traceback" not in run.stderr


def test_no_scratch_file_or_process_is_left(run):
    outputs = [f"{name}.conllu" for name in [*GOOD, "a/skipped.txt"]]
    files = {str(file.relative_to(run.folder / "out")) for file in run.folder.glob("out/**/*") if file.is_file()}
    assert files == {*outputs, ".iparse/.root", *(f".iparse/{name}.json" for name in outputs)}
    assert not run.left_by_ray
    _, alive = psutil.wait_procs(run.family, timeout=30)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_rerun_finds_the_work_finished(iparse, run):
    assert "0 parsed, 4 already finished" in iparse(*run.arguments, *(run.folder / name for name in GOOD)).stderr


def test_ray_keeps_to_loopback(run):
    assert any(socket.status == psutil.CONN_LISTEN for socket in run.sockets)
    for end in (end for socket in run.sockets for end in (socket.laddr, socket.raddr) if end):
        assert ipaddress.ip_address(end.ip.removeprefix("::ffff:")).is_loopback
    assert any("gcs_server" in command for command in run.commands)
    assert not any("dashboard/dashboard.py" in command for command in run.commands)


CPUS, GPUS = {"CPU": 6.0}, {"CPU": 4.0, "GPU": 2.0}


@pytest.mark.parametrize(
    ("nodes", "device", "threads", "expected"),
    [
        ([CPUS, CPUS], "auto", None, Staffing(12, 1, 0, "cpu")),
        ([CPUS, CPUS], "auto", 4, Staffing(2, 4, 0, "cpu")),
        ([CPUS, CPUS], "auto", 64, Staffing(2, 6, 0, "cpu")),
        ([{}], "auto", None, Staffing(1, 1, 0, "cpu")),
        ([CPUS, GPUS], "auto", None, Staffing(4, 1, 0.5, "cuda")),
        ([GPUS], "auto", 4, Staffing(2, 4, 1, "cuda")),
        ([CPUS, GPUS], "cpu", None, Staffing(10, 1, 0, "cpu")),
    ],
)
def test_workers_take_gpus_if_there_are_any(nodes, device, threads, expected):
    assert plan_staffing(nodes, device, threads) == expected


def test_cuda_is_refused_on_a_cluster_without_it():
    with pytest.raises(UsageError, match="no GPU"):
        plan_staffing([CPUS], "cuda", None)
