"""Cutting treebank files into stretches that can be read apart, at a small part of the cost of reading them."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain

from iparse_cli.errors import DataError, stop
from iparse_cli.formats.bracket_blocks import WRAPPERS
from iparse_cli.formats.sources import Source

FormatOf = Callable[[Source], str | None]

STRETCH_CHARACTERS = 250_000

_WRAPPER = rf"\((?:{'|'.join(sorted(WRAPPERS))})\s*+\("
# The last line of a parsed sentence, where the next one follows.
_BETWEEN_SENTENCES = {
    "ptb": re.compile(rf"\n[ \t]*+\([^\n]*+\n(?=[\r\n]*+(?:#[^\n]*+\n)*+{_WRAPPER})"),
    "conllu": re.compile(r"\n\d++(?:\t[^\t\n]*+){5}\t\d++\t[^\n]*+\n\r?\n(?=(?:#[^\n]*+\n)*+1[\t-])"),
}
# A long comment or a declaration of columns changes how later lines are read.
_LASTING = {"ptb": re.compile(r"/(?<![^\s\ufeff]/)~?\*"), "conllu": re.compile(r"global\.columns")}
_CHARACTERS_SEARCHED = 30_000


def stretches(sources: Iterable[Source], format_of: FormatOf) -> Iterator[Source | Iterator[Source]]:
    """Sources whose text is at hand. From where there is no safe cut, all the rest come as one lazy iterator."""
    remaining = iter(sources)
    for source in remaining:
        if rest := (yield from _cut(source, format_of)):
            yield chain([rest], remaining)
            return


def _cut(source: Source, format_of: FormatOf) -> Generator[Source, None, Source | None]:
    """Yield stretches, and return what is left if it must be read in turn."""
    pieces, held, line, kind = iter(source.pieces), "", 1, None
    while True:
        held, interruption = _filled(held, pieces)
        is_last = len(held) < STRETCH_CHARACTERS
        kind = kind or (None if interruption else format_of(Source(source.name, [held])))
        end = None if interruption else _safe_end(held, kind, is_last=is_last, is_first=line == 1)
        if end is None:
            return Source(source.name, chain([held], interruption or (), pieces), line, kind)
        yield Source(source.name, [held[:end]], line, kind)
        if is_last:
            return None
        held, line = held[end:], line + held.count("\n", 0, end)


def _filled(held: str, pieces: Iterator[str | None]) -> tuple[str, Iterable[None] | None]:
    """With more text, up to a stretch's size. Any pause or fault that came first is given back, to follow the text."""
    parts, size = [held], len(held)
    try:
        for piece in pieces:
            if piece is None and size:
                return "".join(parts), [None]
            parts.append(piece or "")
            if (size := size + len(parts[-1])) >= STRETCH_CHARACTERS:
                break
    except DataError as error:
        return "".join(parts), map(stop, [error])
    return "".join(parts), None


def _safe_end(text: str, kind: str | None, *, is_last: bool, is_first: bool) -> int | None:
    if kind not in _BETWEEN_SENTENCES or _LASTING[kind].search(text):
        return None
    if is_last:
        # CoNLL-U with no heads would have each process load a model.
        is_parsed = kind == "ptb" or not is_first or _BETWEEN_SENTENCES[kind].search(text)
        return len(text) if is_parsed else None
    between = _BETWEEN_SENTENCES[kind].search(text, len(text) - _CHARACTERS_SEARCHED)
    return between.end() if between else None
