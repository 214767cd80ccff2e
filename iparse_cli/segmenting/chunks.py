"""Tokenising one whitespace-delimited chunk at a time, so that each distinct chunk is split only once."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from unicodedata import normalize

from iparse_cli.data.escapes import composed, visible
from iparse_cli.data.sentence import Offsets

Parts = tuple[tuple[int, int], ...] | None
"""The spans of a chunk's tokens, or None in the usual case that it is one token."""

ADDRESS = (
    r"""(?i:https?://|ftp://|www\.)(?:[^<>"“”()]*(?:\([^<>"“”()]*\)|[^<>"“”().,;:!?'’\]»]))+"""
    r"|\w[\w.+-]{0,63}@\w[\w-]*(?:\.\w[\w-]*)+"
)
"""A web address, whose round brackets must pair up, or an email address."""

CHUNK = re.compile(r"\S+")


def token_offsets(text: str, parts_of: Mapping[str, Parts]) -> Offsets:
    offsets = []
    for chunk in CHUNK.finditer(text):
        if (parts := parts_of[chunk[0]]) is None:
            offsets.append(chunk.span())
        else:
            at = chunk.start()
            for start, end in parts:
                offsets.append((at + start, at + end))
    return offsets


def plain_chunk(chunk: str) -> str:
    """What a tokeniser looks at: no invisible marks, and composed accents."""
    return chunk if chunk.isascii() else composed(visible(chunk))


def as_parts(spans: Iterable[tuple[int, int]], plain: str, chunk: str) -> Parts:
    """The spans of the plain chunk, moved to the user's own spelling."""
    parts = tuple(spans if plain == chunk else _respelt(spans, plain, chunk))
    return None if parts == ((0, len(chunk)),) else parts


def _respelt(spans: Iterable[tuple[int, int]], plain: str, chunk: str) -> Offsets:
    """Decomposed, the two spellings are equally long at each cut."""
    in_plain, in_chunk = ([0, *accumulate(len(normalize("NFD", visible(c))) for c in text)] for text in (plain, chunk))
    moved = ([at and bisect_right(in_chunk, in_plain[at]) - 1 for at in span] for span in spans)
    return [(start, end) for start, end in moved if visible(chunk[start:end])]
