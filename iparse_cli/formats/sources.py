"""Files, folders and standard input as sources of sentences."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import IO, NamedTuple

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler, UsageError
from iparse_cli.formats.lines import DECOMPRESSORS, PAUSE, STDIN, Lines, check_lines, numbered_lines, read_pieces

StrPath = str | os.PathLike[str]

TREEBANK_EXTENSIONS = {".mrg": "ptb", ".ptb": "ptb", ".tree": "ptb", ".conllu": "conllu", ".conll": "conllu"}
MOST_HEADER_LINES = 10_000


class Block(NamedTuple):
    """Consecutive lines that make up one record, and the number of the first."""

    line: int
    lines: list[str]


@dataclass
class Source:
    """One input: its name for messages, and its lines without their endings."""

    name: str
    arrivals: Lines
    """The lines, and a ``PAUSE`` wherever a pipe or terminal has no more of them ready."""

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
        return _marking_pauses(self._parsed(blocks, parse, on_error))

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


def _marking_pauses(sentences: Iterator[Sentence | None]) -> Iterator[Sentence]:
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


def open_sources(paths: Iterable[StrPath], encoding: str = "utf-8") -> Iterator[Source]:
    for path, following in pairwise([*input_files(paths, encoding), None]):
        name = name_of(path := str(path))
        # What has been read is answered before a pipe is waited for.
        pause = [None] if following and not Path(following).is_file() else []
        yield Source(name, chain(numbered_lines(read_pieces(path, name, encoding), name), numbered_lines(pause, name)))


def name_of(path: str) -> str:
    return "<stdin>" if path == STDIN else os.fsencode(path).decode("utf-8", "backslashreplace")


def input_files(paths: Iterable[StrPath], encoding: str) -> list[str]:
    """No path, or ``-``, is standard input; a folder is its treebank files."""
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, UnicodeError):
        raise UsageError(f"unknown encoding {encoding!r}") from None
    files = [file for path in list(paths) or [STDIN] for file in files_in(os.fspath(path))]
    _refuse_standard_output(files)
    return files


def text_source(text: str) -> Source:
    return Source("<string>", numbered_lines([text], "<string>"))


def format_by_extension(path: StrPath) -> str | None:
    """``ptb`` or ``conllu``, if the name says so."""
    file = Path(os.fspath(path).lower())
    return TREEBANK_EXTENSIONS.get(Path(file.stem).suffix if file.suffix in DECOMPRESSORS else file.suffix)


def files_in(path: str) -> list[str]:
    if path != STDIN and not Path(path).exists():
        raise DataError("no such file or folder", path)
    if path == STDIN or not Path(path).is_dir():
        return [path]
    files = sorted(
        str(file)
        for file in Path(path).iterdir()
        if file.is_file() and format_by_extension(file) and not file.name.startswith(".")
    )
    if not files:
        advice = "name other files, and those in its subfolders, with a pattern such as */*"
        raise DataError(f"this folder has no treebank files ({', '.join(TREEBANK_EXTENSIONS)}); {advice}", path)
    return files


def _refuse_standard_output(files: list[str]) -> None:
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
