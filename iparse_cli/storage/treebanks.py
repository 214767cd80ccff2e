"""Which files a run trains on, and which it is checked against."""

import logging
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from iparse_cli.errors import UsageError
from iparse_cli.formats.sources import STDIN, StrPath, files_in, format_by_extension

_SPLIT = re.compile(r"(?<![^-_.])(train|dev|test)(?![^-_.])", re.IGNORECASE)
_TEST_FILE = re.compile(r"(?<![^-_.])test\.", re.IGNORECASE)

log = logging.getLogger("iparse.train")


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
        files = _files_of_split(files, split, path)
    by_format: dict[str | None, list[str]] = {}
    for file in files:
        by_format.setdefault(format_by_extension(file), []).append(file)
    return [Treebank(path, tuple(group), format, is_dev) for format, group in by_format.items()]


def _files_of_split(files: Sequence[str], split: str, folder: str) -> list[str]:
    """Files that are named for no split are trained on only if none is named for training."""
    named = [file for file in files if _split_of(file) == split]
    unnamed = [file for file in files if _split_of(file) is None] if split == "train" else []
    if not (named or unnamed):
        raise UsageError(f"{folder} is laid out in splits, and has no {split} file: name the files to use")
    if named and unnamed:
        log.warning(f"{folder}: passed over {len(unnamed):,} of {len(files):,} files, which are named for no split")
    return named or unnamed


def _is_laid_out_in_splits(files: Sequence[str]) -> bool:
    """As UD is, with ``fr_gsd-ud-train.conllu`` beside its dev and test files, though some treebanks lack one."""
    splits = set(map(_split_of, files))
    has_test_file = any(_TEST_FILE.search(Path(file).name) for file in files)
    return None not in splits or len(splits - {None}) > 1 or has_test_file


def _split_of(file: str) -> str | None:
    found = _SPLIT.findall(Path(file).name)
    return found[-1].lower() if found else None
