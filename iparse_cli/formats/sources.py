"""Files, folders and standard input as sources of sentences."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler, UsageError
from iparse_cli.formats.lines import PAUSE, STDIN, Lines, check_lines, numbered_lines, read_pieces
from iparse_cli.formats.registry import FORMATS, TREEBANK_FORMATS, format_by_extension

StrPath = str | os.PathLike[str]
File = StrPath | IO[Any]
"""A path, or a file that is open for text or for bytes."""

MOST_HEADER_LINES = 10_000

log = logging.getLogger("iparse.read")


class Block(NamedTuple):
    """Consecutive lines that make up one record, and the number of the first."""

    line: int
    lines: list[str]
    comments: Sequence[str] = ()


@dataclass
class Source:
    """One input. A reader takes either its ``arrivals`` or its lines ``as_written``."""

    name: str
    """For messages. That of an input which is no file stands in angle brackets."""
    pieces: Iterable[str | None]
    first_line: int = 1
    """More than 1 for a later stretch of a file."""
    format: str | None = None
    """That of a stretch, as the start of its file showed it."""

    @cached_property
    def arrivals(self) -> Lines:
        """The lines without their endings, and a ``PAUSE`` wherever a pipe or terminal has no more of them ready."""
        return numbered_lines(self.pieces, self.name, self.first_line)

    def as_written(self) -> Lines:
        """The same with their endings, so that offsets can be counted. A byte-order mark is no part of the text."""
        for number, line in numbered_lines(self.pieces, self.name, self.first_line, as_written=True):
            yield number, line.removeprefix("\ufeff") if number == 1 else line

    @property
    def label(self) -> str:
        """The name, if it is a file's."""
        return "" if self.name.startswith("<") else self.name

    @property
    def lines(self) -> Lines:
        return (numbered for numbered in self.arrivals if numbered[0] != PAUSE)

    def settings(self) -> Iterator[tuple[int, list[str]]]:
        """The fields of each line that is neither blank nor a ``#`` comment."""
        for number, line in self.arrivals:
            if line.strip() and not line.lstrip().startswith("#"):
                check_lines([line], number, self.name)
                yield number, line.split()

    def peek(self, wanted: Callable[[str], bool]) -> tuple[int, str] | None:
        """The first wanted line, if there is one near the start, leaving every line to be read."""
        seen = []
        found = None
        for numbered in islice(self.arrivals, MOST_HEADER_LINES):
            seen.append(numbered)
            if wanted(numbered[1]):
                found = numbered
                break
        self.arrivals = chain(seen, self.arrivals)
        return found

    def sentences(
        self, blocks: Iterable[Block], parse: Callable[[Block], Iterable[Sentence]], on_error: ErrorHandler
    ) -> Iterator[Sentence]:
        """Parse each block, giving sentences and errors their place in this source."""
        return marking_pauses(self._parsed(blocks, parse, on_error))

    def _parsed(
        self, blocks: Iterable[Block], parse: Callable[[Block], Iterable[Sentence]], on_error: ErrorHandler
    ) -> Iterator[Sentence | None]:
        for block in blocks:
            if block.line == PAUSE:
                yield None
                continue
            try:
                check_lines(block.lines, block.line)
                for sentence in parse(block):
                    sentence.source = self.name
                    sentence.line = sentence.line or block.line
                    yield sentence
            except DataError as error:
                on_error(DataError(error.cause, self.name, error.line or block.line))
                yield Sentence([], self.name, block.line)


def marking_pauses(sentences: Iterator[Sentence | None]) -> Iterator[Sentence]:
    """Hold each sentence until what follows it is known: another, an error, or None for a pause."""
    held = None
    try:
        for following in sentences:
            if held:
                held.is_awaited = following is None
                yield held
            held = following
    except DataError:
        if held:
            yield held
        raise
    if held:
        yield held


def open_sources(files: Iterable[File], encoding: str = "utf-8") -> Iterator[Source]:
    """No file, or ``-``, is standard input; a folder is its treebank files."""
    _check_encoding(encoding)
    opened: list[str | IO[Any]] = []
    for given in list(files) or [STDIN]:
        opened += files_in(os.fspath(given)) if isinstance(given, str | os.PathLike) else [given]
    _refuse_standard_output(file for file in opened if isinstance(file, str))
    for index, file in enumerate(opened, 1):
        name = name_of(file)
        # What has been read is answered before a pipe is waited for.
        pause = [None for after in opened[index : index + 1] if isinstance(after, str) and not Path(after).is_file()]
        yield Source(name, chain(read_pieces(file, name, encoding), pause))


def name_of(file: str | IO[Any]) -> str:
    if not isinstance(file, str):
        return file.name if isinstance(getattr(file, "name", None), str) else "<file>"
    return "<stdin>" if file == STDIN else os.fsencode(file).decode("utf-8", "backslashreplace")


def input_files(paths: Iterable[StrPath], encoding: str) -> list[str]:
    """The paths that ``open_sources`` would read, for a look ahead that reports nothing twice."""
    _check_encoding(encoding)
    files = [file for path in list(paths) or [STDIN] for file in files_in(os.fspath(path), quiet=True)]
    _refuse_standard_output(files)
    return files


def text_source(text: str) -> Source:
    return Source("<string>", [text])


def files_in(path: str, *, quiet: bool = False) -> list[str]:
    """The path itself, or a folder's treebank files. What else the folder holds is counted in the log."""
    if path != STDIN and not Path(path).exists():
        raise DataError("no such file or folder", path)
    if path == STDIN or not Path(path).is_dir():
        return [path]
    entries = sorted(entry for entry in Path(path).iterdir() if not entry.name.startswith("."))
    files = [str(entry) for entry in entries if entry.is_file() and format_by_extension(entry) in TREEBANK_FORMATS]
    advice = "name other files, and those in its subfolders, with a pattern such as */*"
    if not files:
        extensions = ", ".join(extension for name in TREEBANK_FORMATS for extension in FORMATS[name].extensions)
        raise DataError(f"this folder has no treebank files ({extensions}); {advice}", path)
    if len(files) < len(entries) and not quiet:
        others = f"{len(entries) - len(files):,} of {len(entries):,}"
        log.warning(f"{path}: passed over {others} files, which are not named as treebanks; {advice}")
    return files


def _check_encoding(encoding: str) -> None:
    try:
        b"a".decode(encoding, "ignore")
    except LookupError, UnicodeError:
        raise UsageError(f"unknown encoding {encoding!r}") from None


def _refuse_standard_output(files: Iterable[str]) -> None:
    """``FILE >> FILE`` would read its own output until the disk is full."""
    for path in files:
        if Path(path).is_file() and is_file_of(sys.stdout, path):
            raise UsageError(f"{path} is also the output; write to another file")


def is_file_of(stream: IO[str] | None, path: StrPath) -> bool:
    """Whether the shell has redirected this standard stream to or from the file."""
    try:
        return stream is not None and os.path.samestat(os.fstat(stream.fileno()), Path(path).stat())
    except OSError:  # A stream in memory.
        return False
