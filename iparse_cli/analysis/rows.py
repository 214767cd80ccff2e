"""Measures as a tidy table: a row for each token, or for each of the user's own words."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby, repeat
from operator import attrgetter
from typing import Any

from iparse_cli.analysis.columns import Unit
from iparse_cli.analysis.documents import Fields, beside_fields, by_document, fields_of
from iparse_cli.analysis.punctuation import last_spoken
from iparse_cli.analysis.token_measures import Measured
from iparse_cli.analysis.word_values import Table, word_values
from iparse_cli.analysis.written_words import written_words
from iparse_cli.data.document import Document
from iparse_cli.data.sentence import Offsets

DECIMALS = 4

OurRow = dict[str, Any]


@dataclass
class Stretch:
    """Tokens that no word reaches out of: a sentence, or several if one cell of the user's table spans them."""

    place: Table = field(default_factory=dict)
    measures: Table = field(default_factory=dict)
    is_punctuation: list[bool] = field(default_factory=list)

    def add(self, measured: Measured, offsets: Offsets) -> None:
        sentence, count = measured.sentence, len(offsets)
        place: Table = {
            "file": [sentence.source] * count,
            "line": [sentence.line] * count,
            "sentence": [measured.number] * count,
            "token_index": list(range(1, count + 1)),
            "token": sentence.words,
            "is_final": [0] * count,
        }
        place["is_final"][last_spoken(measured.is_punctuation, 0, count)] = 1
        place["start"], place["end"] = map(list, zip(*offsets, strict=True))
        if doc_offsets := sentence.doc_offsets():
            place["doc_start"], place["doc_end"] = map(list, zip(*doc_offsets, strict=True))
        for own, added in ((self.place, place), (self.measures, measured.columns)):
            for name, column in added.items():
                own.setdefault(name, []).extend(column)
        self.is_punctuation += measured.is_punctuation


def tidy_rows(measured: Iterable[Measured], unit: Unit | None) -> Iterator[OurRow]:
    """With no ``unit``, the rows are those of a word-per-row table, or else tokens."""
    return beside_fields(_with_gaps_filled(_Tabulation(unit).rows(measured)))


class _Tabulation:
    def __init__(self, unit: Unit | None) -> None:
        self._unit = unit
        self._earlier_words = 0
        """Of the earlier documents, skipped words included."""

    def rows(self, measured: Iterable[Measured]) -> Iterator[tuple[Fields, OurRow]]:
        for document, sentences in by_document(measured):
            yield from (self._of_cells if document.rows else self._of_text)(document, sentences)

    def _of_text(self, document: Document, sentences: Iterator[Measured]) -> Iterator[tuple[Fields, OurRow]]:
        fields, count = fields_of(document), 0
        for measured in sentences:
            text, offsets = measured.sentence.text_and_offsets()
            texts, words = written_words(text, offsets)
            if measured.columns:
                (stretch := Stretch()).add(measured, offsets)
                indices = list(range(count + 1, count + len(words) + 1))
                table = self._table(document, stretch, words, indices, {"word": texts}, self._unit or "tokens")
                yield from zip(repeat(fields), _rows_of(table))
            count += len(words)
        self._earlier_words += count

    def _of_cells(self, document: Document, sentences: Iterator[Measured]) -> Iterator[tuple[Fields, OurRow]]:
        """Every row of the user's table, in order. One in which no measured token begins has no measures."""
        first, done = next(sentences), 0

        def unmeasured(stop: int) -> Iterator[tuple[Fields, OurRow]]:
            for at in range(done, stop):
                indices = {"running_index": self._earlier_words + at + 1, "document_index": at + 1}
                yield document.rows[at].fields, {"file": first.sentence.source, "document": document.id, **indices}

        for stretch in _stretches(document, chain([first], sentences)):
            owners = [_cell_at(document, start) for start in stretch.place["doc_start"]]
            cuts = [at for at, owner in enumerate(owners) if not at or owner != owners[at - 1]]
            words = list(map(slice, cuts, [*cuts[1:], len(owners)], strict=False))
            table = self._table(document, stretch, words, [owners[at] + 1 for at in cuts], {}, self._unit or "words")
            for index, row in zip(table["document_index"], _rows_of(table), strict=True):
                yield from unmeasured(index - 1)
                yield document.rows[index - 1].fields, row
                done = index
        yield from unmeasured(len(document.rows))
        self._earlier_words += len(document.rows)

    def _table(
        self, document: Document, stretch: Stretch, words: list[slice], indices: list[int], texts: Table, unit: Unit
    ) -> Table:
        """``indices`` number the words in their document."""
        place = stretch.place
        by_sentence = groupby([place["sentence"][word.start] for word in words])
        naming: Table = {
            "word_index": [index for _, own in by_sentence for index, _ in enumerate(own, 1)],
            "running_index": [self._earlier_words + index for index in indices],
            **texts,
        }
        position: Table = {
            "sentence_final": [max(place["is_final"][word]) for word in words],
            "document": [document.id] * len(words),
            "document_index": indices,
        }
        if unit == "words":
            firsts, lasts = [word.start for word in words], [word.stop - 1 for word in words]
            place = {
                name: _taken(column, lasts if name in ("end", "doc_end") else firsts) for name, column in place.items()
            }
            naming["token_count"] = [word.stop - word.start for word in words]
            measures = word_values(stretch.measures, words, stretch.is_punctuation)
        else:
            owners = [at for at, word in enumerate(words) for _ in range(word.start, word.stop)]
            naming = {name: _taken(column, owners) for name, column in naming.items()}
            naming |= _only(place, "token_index", "token")
            position = {name: _taken(column, owners) for name, column in position.items()}
            measures = stretch.measures
        return (
            _only(place, "file", "line", "sentence")
            | naming
            | _only(place, "start", "end")
            | {name: _rounded(column) for name, column in measures.items()}
            | position
            | _only(place, "doc_start", "doc_end")
        )


def _stretches(document: Document, sentences: Iterable[Measured]) -> Iterator[Stretch]:
    stretch = Stretch()
    for measured in sentences:
        if measured.columns:
            stretch.add(measured, measured.sentence.text_and_offsets()[1])
            end = stretch.place["doc_end"][-1]
            if document.rows[_cell_at(document, end - 1)].end <= end:
                yield stretch
                stretch = Stretch()
    if stretch.place:
        yield stretch


def _cell_at(document: Document, offset: int) -> int:
    return bisect_right(document.rows, offset, key=attrgetter("end"))


def _with_gaps_filled(rows: Iterable[tuple[Fields, OurRow]]) -> Iterator[tuple[Fields, OurRow]]:
    """A row with no measures gets None for each, so it waits until a measured row has named them."""
    blank: OurRow = {}
    waiting: list[tuple[Fields, OurRow]] = []
    for fields, row in rows:
        if "sentence" in row:
            if not blank:
                blank = dict.fromkeys(row)
                yield from ((own, blank | known) for own, known in waiting)
            yield fields, row
        elif blank:
            yield fields, blank | row
        else:
            waiting.append((fields, row))
    if not blank:
        yield from waiting


def _rows_of(table: Table) -> Iterator[OurRow]:
    return map(dict, map(zip, repeat(list(table)), zip(*table.values(), strict=True)))


def _only(table: Table, *names: str) -> Table:
    return {name: table[name] for name in names if name in table}


def _taken(column: list, positions: list[int]) -> list:
    return list(map(column.__getitem__, positions))


def _rounded(column: list) -> list:
    return [value and round(value, DECIMALS) for value in column] if isinstance(column[0], float) else column
