"""Syntactic complexity: a row for each sentence, or for each document."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, compress
from typing import Any

from iparse_cli.analysis.documents import Fields, beside_fields, by_document, fields_of
from iparse_cli.analysis.l2sca import INDICES, PATTERNS, can_count, count_structures
from iparse_cli.analysis.rows import DECIMALS, OurRow
from iparse_cli.analysis.token_measures import Measured


class Totals:
    """Sums over sentences, so that a document's ratios weigh each sentence by its size."""

    def __init__(self, sentences: Iterable[Measured]) -> None:
        self._sums: Counter[str] = Counter()
        self._deepest: int | None = None
        self._tags: set[str] = set()
        for measured in sentences:
            if measured.columns:
                self._add(measured)

    def _add(self, measured: Measured) -> None:
        columns, is_word = measured.columns, [not is_mark for is_mark in measured.is_punctuation]
        sums: dict[str, Any] = {"words": sum(is_word), "sentences": 1}
        if measured.tree:
            sums |= count_structures(measured.tree)
            self._tags.update(compress(measured.tree.pos, is_word))
            sums |= {name: sum(compress(columns[name], is_word)) for name in ("tree_depth", "tree_yngve")}
            self._deepest = max(self._deepest or 0, *columns["tree_depth"])
        if lengths := columns.get("dep_length"):
            sums["arcs"] = len(lengths) - lengths.count(0)
        # What falls on punctuation still counts here, as a clause does that begins with a quotation mark.
        sums |= {name: sum(columns.get(name, ())) for name in ("dep_length", "tree_frazier", "lm_surprisal")}
        self._sums.update(sums)

    def row(self, families: Collection[str]) -> OurRow:
        row: OurRow = {name: self._sums[name] for name in ("words", "sentences")}
        if "tree" in families:
            row |= self._l2sca()
            row |= {"mean_depth": self._ratio("tree_depth", "words"), "max_depth": self._deepest}
            row |= {f"mean_{name}": self._ratio(f"tree_{name}", "words") for name in ("yngve", "frazier")}
        if "dep" in families:
            row["mean_dep_length"] = self._ratio("dep_length", "arcs")
        if "lm" in families:
            row["mean_lm_surprisal"] = self._ratio("lm_surprisal", "words")
        return row

    def _l2sca(self) -> OurRow:
        row: OurRow = {name: self._sums[name] for name in PATTERNS}
        row |= {name: self._ratio(*counts) for name, counts in INDICES.items()}
        return row if can_count(self._tags) else dict.fromkeys(row) | {"MLS": row["MLS"]}

    def _ratio(self, above: str, below: str) -> float | None:
        return round(self._sums[above] / self._sums[below], DECIMALS) if self._sums[below] else None


def sentence_rows(measured: Iterable[Measured], families: Collection[str]) -> Iterator[OurRow]:
    """``families`` says which of ``tree``, ``dep`` and ``lm`` were measured."""

    def rows() -> Iterator[tuple[Fields, OurRow]]:
        for document, sentences in by_document(measured):
            for each in sentences:
                if each.columns:
                    place = {"file": each.sentence.source, "line": each.sentence.line, "sentence": each.number}
                    place |= {"document": document.id, **_span(each), "text": each.sentence.written}
                    yield fields_of(document), place | Totals([each]).row(families)

    return beside_fields(rows())


def document_rows(measured: Iterable[Measured], families: Collection[str]) -> Iterator[OurRow]:
    """A record with no words has a row too, so that the table answers the user's own row for row."""

    def rows() -> Iterator[tuple[Fields, OurRow]]:
        for document, sentences in by_document(measured):
            first = next(sentences)
            place = {"file": first.sentence.source, "line": first.sentence.line, "document": document.id}
            yield fields_of(document), place | Totals(chain([first], sentences)).row(families)

    return beside_fields(rows())


def _span(measured: Measured) -> dict[str, int]:
    offsets = measured.sentence.doc_offsets()
    return {"doc_start": offsets[0][0], "doc_end": offsets[-1][1]} if offsets else {}
