"""Matches as a concordance, as rows of a table, as JSON and as a web page."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, count
from operator import add, sub
from typing import Any

from iparse_cli.data.sentence import Offsets, Sentence
from iparse_cli.data.tree import TRACE_POS, Phrase, Tree
from iparse_cli.data.words import UNSET
from iparse_cli.errors import ErrorHandler
from iparse_cli.render.figures import drawing_fault, visible
from iparse_cli.search.query import Hit, Match, Query

PLAIN_MARKS = "[[", "]]"
COLOUR_MARKS = "\x1b[1;31m[[", "]]\x1b[0m"

_PLACE_COLUMNS = ("file", "line", "sentence", "sent_id", "document")


def concordance(hits: Iterable[Hit], marks: tuple[str, str] = PLAIN_MARKS) -> Iterator[str]:
    """A line for each match."""
    opening, closing = marks
    for sentence, _, matches in hits:
        text, offsets = _text_and_offsets(sentence)
        place = visible(source_of(sentence))
        shown = str if text.isprintable() else lambda piece: visible(re.sub(r"\s", " ", piece))
        for match in matches:
            start, end = _characters(match, offsets)
            yield f"{place}: {shown(text[:start])}{opening}{shown(text[start:end])}{closing}{shown(text[end:])}\n"


def source_of(sentence: Sentence) -> str:
    """The file and line, and a record's id."""
    document = sentence.origin and sentence.origin.document
    return f"{sentence.place}:{document.id}" if document and document.id_field else sentence.place


def table_columns(query: Query) -> list[str]:
    """Without the documents' fields. A column that would repeat a name gets ``_`` after it."""
    details = ["", "_label", "_start", "_end", *(["_lemma"] if query.tree == "conllu" else [])]
    columns = [*_PLACE_COLUMNS, *(f"match{detail}" for detail in details)]
    for column in (f"{name}{detail}" for name in query.names for detail in details):
        columns.append(_unused(column, [*columns, "text"]))
    return [*columns, "text"]


def table_rows(hits: Iterable[Hit], query: Query) -> Iterator[dict[str, object]]:
    """A row for each match, with its document's fields last."""
    columns = table_columns(query)
    has_lemmas = query.tree == "conllu"
    missing = [None] * (4 + has_lemmas)
    for sentence, number, matches in hits:
        text, offsets = _text_and_offsets(sentence)
        document = sentence.origin and sentence.origin.document
        place = [sentence.source, sentence.line, number, sentence.id, document and document.id]
        fields: dict[str, object] = {}
        for name, value in document.meta.items() if document else ():
            fields[_unused(name, [*columns, *fields])] = value
        for match in matches:
            values = place.copy()
            for node in (match, *map(match.named.get, query.names)):
                if node is None:
                    values += missing
                    continue
                values += [text[slice(*_characters(node, offsets))], node.label, node.start, node.end]
                if has_lemmas:
                    values.append(_known(sentence.columns.lemmas, node.start))
            yield dict(zip(columns, [*values, text], strict=True)) | fields


def json_records(hits: Iterable[Hit], query: Query) -> Iterator[dict[str, Any]]:
    for sentence, number, matches in hits:
        text, offsets = _text_and_offsets(sentence)
        record: dict[str, Any] = {"file": sentence.source, "line": sentence.line, "sentence": number}
        if sentence.id is not None:
            record["sent_id"] = sentence.id
        if sentence.origin:
            record |= {"document": sentence.origin.document.id, "meta": dict(sentence.origin.document.meta)}
        record["text"] = text
        facts = text, offsets, sentence.doc_offsets(), query.searches_arcs(sentence)
        for match in matches:
            named = {name: _json_node(node, *facts) for name, node in match.named.items()}
            yield record | {"match": _json_node(match, *facts), "named": named}


def html_report(hits: Iterable[Hit], query: Query, on_error: ErrorHandler) -> Iterator[str]:
    """Each sentence once, with the tree that was searched."""
    from iparse_cli.render.html import html_figure, html_page, marked_caption

    def figure(hit: Hit) -> str:
        sentence = query.as_searched(hit.sentence)
        if fault := drawing_fault(sentence):
            on_error(sentence.error(fault))
            return ""
        marked = list(dict.fromkeys(Phrase(match.label, match.start, match.end) for match in hit.matches))
        caption = marked_caption(sentence, marked, source_of(sentence))
        return html_figure(sentence, caption, _among_leaves(marked, sentence.tree) if sentence.tree else marked)

    return html_page(map(figure, hits))


def _json_node(node: Match, text: str, offsets: Offsets, doc_offsets: Offsets | None, is_word: bool) -> dict[str, Any]:
    written = text[slice(*_characters(node, offsets))]
    fields = {"text": written, "label": node.label, "start": node.start, "end": node.end}
    if doc_offsets:
        fields["doc_start"], fields["doc_end"] = _characters(node, doc_offsets)
    if is_word:
        columns = zip(("lemma", "upos", "pos", "feats"), node.sentence.columns, strict=True)
        fields |= {name: _known(column, node.start) for name, column in columns}
    return fields


def _text_and_offsets(sentence: Sentence) -> tuple[str, Offsets]:
    if sentence.frame or sentence.text is not None:
        return sentence.text_and_offsets()
    # Brackets know no spacing, and the general way would take as long as reading them did.
    lengths = list(map(len, sentence.words))
    ends = list(map(add, accumulate(lengths), count()))
    return " ".join(sentence.words), list(zip(map(sub, ends, lengths, strict=True), ends, strict=True))


def _characters(node: Match, offsets: Offsets) -> tuple[int, int]:
    """A trace has no width, and stands just before the next word."""
    if node.start < node.end:
        return offsets[node.start][0], offsets[node.end - 1][1]
    if node.start < len(offsets):
        return offsets[node.start][0], offsets[node.start][0]
    return (offsets[-1][1], offsets[-1][1]) if offsets else (0, 0)


def _among_leaves(marked: list[Phrase], tree: Tree) -> list[Phrase]:
    """From places among the words to places among the leaves. Where there are no words, the traces there are meant."""
    leaves = [leaf for leaf, pos in enumerate(tree.pos) if pos != TRACE_POS]
    firsts, ends = [*leaves, len(tree.pos)], [0, *(leaf + 1 for leaf in leaves)]
    return [Phrase(label, *sorted((firsts[start], ends[end]))) for label, start, end in marked]


def _known(column: list[str] | None, word: int) -> str | None:
    return column[word] if column and column[word] != UNSET else None


def _unused(name: str, taken: list[str]) -> str:
    while name in taken:
        name += "_"
    return name
