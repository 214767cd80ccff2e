"""Which files a run trains on, and which it is checked against."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from iparse_cli.errors import UsageError
from iparse_cli.formats.sources import STDIN, StrPath, files_in, format_by_extension

_SPLIT = re.compile(r"(?<![^-_.])(train|dev|test)(?![^-_.])", re.IGNORECASE)


@dataclass(frozen=True)
class Treebank:
    """A file that the user named, or a folder's files of one format."""

    name: str
    files: tuple[str, ...]
    format: str | None = None
    """That of a folder's files."""
    is_dev: bool = False

    def __str__(self) -> str:
        return self.name if self.format is None or len(self.files) > 1 else self.files[0]


def choose_treebanks(train: Iterable[StrPath], dev: Iterable[StrPath]) -> tuple[list[Treebank], list[Treebank]]:
    """The treebanks to train on, less any dev file, and the dev treebanks.

    Only where the dev files are all that there is, as in a quick trial, are they trained on.
    """
    named = [treebank for path in train for treebank in _treebanks_in(os.fspath(path), "train")]
    held_out = [treebank for path in dev for treebank in _treebanks_in(os.fspath(path), "dev")]
    dev_files = [file for treebank in held_out for file in treebank.files if file != STDIN]

    def is_held_out(file: str) -> bool:
        return file != STDIN and any(map(Path(file).samefile, dev_files))

    apart = [replace(each, files=tuple(file for file in each.files if not is_held_out(file))) for each in named]
    return [treebank for treebank in apart if treebank.files] or named, held_out


def _treebanks_in(path: str, split: str) -> list[Treebank]:
    files, is_dev = files_in(path), split == "dev"
    if files == [path]:
        return [Treebank(path, (path,), is_dev=is_dev)]
    if _is_laid_out_in_splits(files):
        unnamed = [] if is_dev else [file for file in files if _split_of(file) is None]
        files = [file for file in files if _split_of(file) == split] or unnamed
        if not files:
            raise UsageError(f"{path} is laid out in splits, and has no {split} file: name the files to use")
    by_format: dict[str | None, list[str]] = {}
    for file in files:
        by_format.setdefault(format_by_extension(file), []).append(file)
    return [Treebank(path, tuple(group), format, is_dev) for format, group in by_format.items()]


def _is_laid_out_in_splits(files: Sequence[str]) -> bool:
    """As UD is, with ``fr_gsd-ud-train.conllu`` beside its dev and test files, though some treebanks lack one."""
    splits = set(map(_split_of, files))
    return None not in splits or len(splits - {None}) > 1


def _split_of(file: str) -> str | None:
    found = _SPLIT.findall(Path(file).name)
    return found[-1].lower() if found else None
