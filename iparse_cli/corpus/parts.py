"""Dividing an input into parts that other processes can work on."""

from collections.abc import Iterable, Iterator
from itertools import chain, takewhile
from typing import Any, NamedTuple

from iparse_cli.data.framing import START, Position
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.windows import windows
from iparse_cli.formats.sources import Source
from iparse_cli.formats.stretches import FormatOf, stretches


class Part(NamedTuple):
    items: Iterable[Any]
    """Sentences, sources or files. Only a list can travel: anything else is worked through where it is."""
    position: Position = START
    is_awaited: bool = False
    """The input paused after it, so it is answered before any more is read."""
    place: str = ""
    """For messages."""


def sentence_parts(sentences: Iterable[Sentence], words: int, *, conllu_stays: bool = False) -> Iterator[Part]:
    """For work that takes much longer than reading. CoNLL-U Plus stays, since its columns are declared only once."""
    remaining, staying, position = iter(sentences), [], START

    def travels(sentence: Sentence) -> bool:
        if sentence.frame and (conllu_stays or sentence.frame.extra):
            staying.append(sentence)
        return not staying

    for window in windows(takewhile(travels, remaining), words):
        yield Part(window, position, window[-1].is_awaited, window[0].place)
        position = position.after(window)
    if staying:
        yield Part(chain(staying, remaining), position)


def source_parts(sources: Iterable[Source], format_of: FormatOf) -> Iterator[Part]:
    """For work on treebanks of which reading is a large share. These parts do not know their sentences' numbers."""
    for cut in stretches(sources, format_of):
        yield Part([cut] if isinstance(cut, Source) else cut)
