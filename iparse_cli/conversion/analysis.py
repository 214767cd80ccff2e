"""What a conversion to dependencies gives."""

from typing import NamedTuple


class Analysis(NamedTuple):
    upos: list[str]
    xpos: list[str]
    heads: list[int]
    relations: list[str]
    feats: list[str] | None = None
