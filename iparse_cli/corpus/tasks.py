"""Giving each input file its own output."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from iparse_cli.errors import UsageError
from iparse_cli.formats.lines import DECOMPRESSORS, STDIN
from iparse_cli.formats.registry import FORMATS
from iparse_cli.formats.sources import StrPath, files_in
from iparse_cli.storage.atomic import remove_scratch_of, write_atomically

RECEIPTS_FOLDER = ".iparse"

_ROOT_FILE = ".root"


@dataclass(frozen=True)
class Task:
    """One file's work. The paths are absolute, since a worker has a working directory of its own."""

    name: str
    """The input as the user gave it, for messages."""
    source: Path
    output: Path
    receipt: Path


def input_names(paths: Iterable[StrPath]) -> list[str]:
    names = [file for path in paths for file in files_in(os.fspath(path))]
    if not names or any(name == STDIN or not Path(name).is_file() for name in names):
        raise UsageError("--out-dir needs files to read, not standard input or a pipe")
    return names


def plan_tasks(names: Iterable[str], out_dir: StrPath, output_format: str) -> tuple[Path, list[Task]]:
    """The folder that holds the inputs, and their outputs, which lie under ``out_dir`` as they lie under it."""
    # Not resolve(): a link to a file should be known by its own name.
    sources = {Path(os.path.abspath(name)): name for name in names}  # noqa: PTH100
    folder = Path(out_dir).resolve()
    root = _root(Path(os.path.commonpath([source.parent for source in sources])), folder)
    tasks = []
    for source, name in sources.items():
        place = source.relative_to(root).with_name(_output_name(source, output_format))
        tasks.append(Task(name, source, folder / place, folder / RECEIPTS_FOLDER / f"{place}.json"))
    return root, tasks


def check_outputs(tasks: Sequence[Task]) -> None:
    """Refuse to replace an input, or any file that no earlier run wrote."""
    inputs = {_identity(task.source) for task in tasks}
    for task in tasks:
        if task.output.exists() and _identity(task.output) in inputs:
            raise UsageError(f"{task.output} is also an input; write to another folder")
        if os.path.lexists(task.output) and not task.receipt.exists():
            raise UsageError(f"{task.output} was not written by --out-dir; move it, or write to another folder")


def keep_root(root: Path, out_dir: StrPath) -> None:
    """So that a rerun on some of the files, or on more, puts each output in the same place."""
    (folder := Path(out_dir, RECEIPTS_FOLDER)).mkdir(parents=True, exist_ok=True)
    write_atomically(folder / _ROOT_FILE, bytes(root))


def remove_scratch_files(tasks: Sequence[Task]) -> None:
    """A process that is killed cannot remove the file that it was writing."""
    remove_scratch_of(path for task in tasks for path in (task.output, task.receipt))


def _root(common: Path, out_dir: Path) -> Path:
    record = out_dir / RECEIPTS_FOLDER / _ROOT_FILE
    # An earlier folder that is no longer there has been moved.
    if not record.is_file() or not (earlier := Path(os.fsdecode(record.read_bytes()))).is_dir():
        return common
    if not common.is_relative_to(earlier):
        raise UsageError(f"{out_dir} holds the outputs of the files under {earlier}; write others to another folder")
    return earlier


def _output_name(source: Path, output_format: str) -> str:
    """The extension is added, not swapped, so that a.txt and a.md stay apart. Compression is kept."""
    compression = source.suffix if source.suffix.lower() in DECOMPRESSORS else ""
    return f"{source.name.removesuffix(compression)}{FORMATS[output_format].output_extension}{compression}"


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
