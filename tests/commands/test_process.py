"""What only a real process shows."""

import signal
import subprocess
import sys

import pytest

MAIN = (
    "from iparse_cli.commands.main import main\ntry: main()\nfinally: import sys; print(*sys.modules, file=sys.stderr)"
)

CONVERT = [sys.executable, "-c", "from iparse_cli.commands.main import main; main()", "convert", "--to", "ptb"]
TREE = b"(NP (NN rain))\n"

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and signals")


def run(*arguments, stdin=""):
    command = [sys.executable, "-c", MAIN, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stderr.split()


@pytest.mark.parametrize(
    ("arguments", "stdin", "unwanted"),
    [
        (["--help"], "", "numpy"),
        (["parse"], "Rain fell.", "transformers"),
        (["parse", "--model", "en-transition"], "Rain fell.", "torch"),
        (["convert", "--to", "conllu"], "(NP (NN rain))", "torch"),
        (["convert", "--to", "ptb"], "1\train\t_\tNOUN\t_\t_\t0\troot\t_\t_\n", "torch"),
    ],
)
def test_heavy_libraries_are_imported_only_when_needed(arguments, stdin, unwanted):
    modules = run(*arguments, stdin=stdin)
    assert "click" in modules and unwanted not in modules


def test_a_closed_pipe_is_silent(tmp_path):
    (tmp_path / "in.mrg").write_text("(NP (NN rain))\n" * 50_000)
    with subprocess.Popen([*CONVERT, tmp_path / "in.mrg"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"(TOP (NP (NN rain)))\n"
        process.stdout.close()
        assert process.stderr.read() == b""


@on_linux
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_leaves_the_old_output_and_no_scratch_file(tmp_path, name):
    def as_in_a_terminal():
        signal.signal(signal.Signals[name], signal.SIG_DFL)

    (tmp_path / "out").write_text("precious")
    command = [*CONVERT, "--skip-errors", "-o", tmp_path / "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=as_in_a_terminal) as job:
        job.stdin.write(TREE + b"(NP )\n")
        job.stdin.flush()
        assert b"holds no word" in job.stderr.readline() and len(list(tmp_path.iterdir())) == 2
        job.send_signal(signal.Signals[name])
        assert job.stderr.read() == f"iparse: stopped by {name}\n".encode()
    assert job.returncode == -signal.Signals[name]
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "precious")]


@on_linux
@pytest.mark.parametrize(
    ("script", "status", "message"),
    [
        ('"$@" > /dev/full', 1, "<stdout>: No space left on device"),
        ('ulimit -f 0; "$@" -o old', 1, "old: File too large"),
        ('"$@" -o old < old', 2, "old is also standard input; write to another file"),
        ('"$@" old >> old', 2, "old is also the output; write to another file"),
    ],
)
def test_output_that_cannot_be_written_gets_one_message_and_loses_nothing(tmp_path, script, status, message):
    (tmp_path / "old").write_bytes(TREE)
    result = subprocess.run(["sh", "-c", script, "sh", *CONVERT], input=TREE, capture_output=True, cwd=tmp_path)
    assert (result.returncode, result.stderr.decode()) == (status, f"{message}\n")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("old", TREE)]
