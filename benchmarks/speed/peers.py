"""The peers on PyPI, each with an environment of its own and a model to time."""

import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

_DRIVERS = Path(__file__).parent / "drivers"
_TORCH = "torch==2.16.0"


@dataclass(frozen=True)
class Peer:
    """A shell command that does the work of one of iparse's jobs, with places for files as in jobs.py."""

    name: str
    job: str
    bulk: int
    command: str


@dataclass(frozen=True)
class Package:
    job: str
    bulk: int
    installs: tuple[str, ...]
    """The arguments of each ``pip install``. torch goes first, so that nothing else chooses its version."""
    files: str
    driver: str = ""
    """Our script in drivers/. Without one, ``script`` is the package's own."""
    treebank: str = ""
    """What the driver makes its model from."""
    script: str = ""


_BENEPAR = "benepar==0.2.0 transformers==4.57.6 tokenizers==0.22.2 huggingface_hub==0.36.2 torch-struct==0.5"

PACKAGES = {
    "benepar": Package("parse", 10_000, (_TORCH, _BENEPAR), "{tokens}", "run_benepar.py", "gum/train.mrg.xz"),
    "supar": Package("parse", 20_000, (_TORCH, "supar==1.1.4"), "{tokens}", "run_supar.py", "gum/train.mrg.xz"),
    "udpipe": Package(
        "parse-tagged", 200_000, ("ufal.udpipe==1.4.0.1",), "{tagged}", "run_udpipe.py", "ewt/dev.conllu"
    ),
    "udeval": Package("eval-conllu", 200_000, ("udtools==0.2.9",), "{conllu} {pred_conllu}", script="udeval -v"),
}


def install(name: str, shared: Path, work: Path) -> Peer:
    """Make the peer's environment and model, unless an earlier run has made them from the same pins."""
    package = PACKAGES[name]
    environment = work / "envs" / name
    python = environment / "bin" / "python"
    if package.driver:
        driver = [str(python), str(_DRIVERS / package.driver)]
        model = str(environment / "model")
        command = shlex.join([*driver, "parse", model])
    else:
        command = f"{shlex.quote(str(python.parent))}/{package.script}"
    receipt, pins = environment / "installed.txt", "\n".join(package.installs)
    if not receipt.exists() or receipt.read_text() != pins:
        print(f"Installing {name} in {environment}", file=sys.stderr)
        steps = [[sys.executable, "-m", "venv", str(environment)]]
        steps += [[str(python), "-m", "pip", "install", "--quiet", *step.split()] for step in package.installs]
        if package.driver:
            steps.append([*driver, "prepare", model, str(shared / "treebanks" / package.treebank)])
        for step in steps:
            subprocess.run(step, stdout=sys.stderr, check=True)
        receipt.write_text(pins)
    return Peer(name, package.job, package.bulk, f"{command} {package.files}")
