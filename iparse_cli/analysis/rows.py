"""Measures as a tidy table: a row for each token, or for each of the user's own words."""

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import Any, Literal, TypedDict, cast

from iparse_cli.analysis.written_words import token_offsets, written_words
from iparse_cli.data.sentence import Sentence

Unit = Literal["tokens", "words"]


class Place(TypedDict):
    """The columns that every table has. Indices count from 1, and offsets from 0."""

    file: str
    line: int
    sentence: int
    word_index: int
    running_index: int
    word: str
    start: int
    end: int


class Row(Place, total=False):
    """docs/measures.md defines each column. All the rows of a table have the same ones."""

    token_index: int
    token: str
    token_count: int
    prefix_tag: int
    prefix_surprisal: float
    prefix_open: int
    prefix_new: int
    prefix_inserted: int
    prefix_retracted: int
    tree_pos: str
    tree_top_down: int
    tree_bottom_up: int
    tree_left_corner: int
    tree_open: int
    tree_depth: int
    tree_yngve: int
    tree_frazier: float


_STATES = ("prefix_tag", "prefix_open", "tree_open", "tree_depth", "tree_yngve")
_NOT_SUMMED: dict[str, Callable[[list], Any]] = {"tree_pos": "+".join, **dict.fromkeys(_STATES, itemgetter(-1))}


def tidy_rows(measured: Iterable[tuple[Sentence, dict[str, list]]], unit: Unit) -> Iterator[Row]:
    """From sentences and their columns. One with no columns was skipped, but keeps its place in the numbering."""
    earlier_words = 0
    for number, (sentence, columns) in enumerate((pair for pair in measured if not pair[0].is_blank_line), 1):
        words = written_words(sentence)
        if columns:
            offsets = token_offsets(sentence)
            for index, (word, tokens) in enumerate(words, 1):
                place = {"file": sentence.source, "line": sentence.line, "sentence": number, "word_index": index}
                place |= {"running_index": earlier_words + index, "word": word}
                for identity, part in _parts(sentence, tokens, unit):
                    span = {"start": offsets[part.start][0], "end": offsets[part.stop - 1][1]}
                    values = {name: _NOT_SUMMED.get(name, sum)(column[part]) for name, column in columns.items()}
                    yield cast(Row, place | identity | span | values)
        earlier_words += len(words)


def _parts(sentence: Sentence, tokens: slice, unit: Unit) -> list[tuple[dict[str, Any], slice]]:
    """For each of a word's rows, the columns that name it and the tokens that it covers."""
    positions = range(tokens.start, tokens.stop)
    if unit == "words":
        return [({"token_count": len(positions)}, tokens)]
    return [({"token_index": at + 1, "token": sentence.words[at]}, slice(at, at + 1)) for at in positions]
