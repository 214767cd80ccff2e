"""What only a real process shows."""

import subprocess
import sys

import pytest

MAIN = (
    "from iparse_cli.commands.main import main\ntry: main()\nfinally: import sys; print(*sys.modules, file=sys.stderr)"
)


def run(*arguments, stdin=""):
    command = [sys.executable, "-c", MAIN, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stderr.split()


@pytest.mark.parametrize(
    ("arguments", "stdin", "unwanted"),
    [
        (["--help"], "", "numpy"),
        (["parse"], "Rain fell.", "transformers"),
        (["parse", "--format", "conllu"], "Rain fell.", "torch"),
        (["convert", "--to", "conllu"], "(NP (NN rain))", "torch"),
        (["convert", "--to", "ptb"], "1\train\t_\tNOUN\t_\t_\t0\troot\t_\t_\n", "torch"),
    ],
)
def test_heavy_libraries_are_imported_only_when_needed(arguments, stdin, unwanted):
    modules = run(*arguments, stdin=stdin)
    assert "click" in modules and unwanted not in modules


def test_a_closed_pipe_is_silent(tmp_path):
    (tmp_path / "in.mrg").write_text("(NP (NN rain))\n" * 50_000)
    command = [sys.executable, "-c", "from iparse_cli.commands.main import main; main()", "convert", "--to", "ptb"]
    with subprocess.Popen([*command, tmp_path / "in.mrg"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"(TOP (NP (NN rain)))\n"
        process.stdout.close()
        assert process.stderr.read() == b""
