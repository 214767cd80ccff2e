"""Running prose: the model's segmenter splits each paragraph, and each word keeps its place in the document."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from iparse_cli.data.document import Document, Origin
from iparse_cli.data.sentence import Offsets, Sentence
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.paragraphs import Paragraph, paragraphs
from iparse_cli.formats.plain_text import MAX_SENTENCE_CHARACTERS
from iparse_cli.formats.settings import DEFAULTS, ReadSettings, or_english
from iparse_cli.formats.sources import Source, marking_pauses
from iparse_cli.segmenting.segmenter import Segment, Segmenter

_STRING = "<string>"
_LINE = re.compile(r"[^\n]*+\n|[^\n]++")
_CRLF = re.compile(r"\r\n")
_REST_OF_CHUNK = re.compile(rf"\S{{0,{MAX_SENTENCE_CHARACTERS}}}")


def read_prose(source: Source, on_error: ErrorHandler = stop, settings: ReadSettings = DEFAULTS) -> Iterator[Sentence]:
    """The sentences of a file whose paragraphs are separated by blank lines."""
    return _read_file(source, paragraphs(source.as_written()), on_error, settings)


def read_paragraphs(
    source: Source, on_error: ErrorHandler = stop, settings: ReadSettings = DEFAULTS
) -> Iterator[Sentence]:
    """The sentences of a file that has a paragraph on each line."""
    return _read_file(source, paragraphs(source.as_written(), one_a_line=True), on_error, settings)


def split_text(
    text: str, id: str | None = None, segmenter: Segmenter | None = None, on_error: ErrorHandler = stop
) -> Iterator[Sentence]:
    """The sentences of a string of running prose."""
    document = Document(_STRING) if id is None else Document(str(id), label=str(id))
    return split_document(document, text, _STRING, segmenter, on_error)


def split_document(
    document: Document, text: str, source: str, segmenter: Segmenter | None, on_error: ErrorHandler
) -> Iterator[Sentence]:
    """The sentences of a document whose text is at hand. Their lines are counted within it."""
    lines = enumerate((line[0] for line in _LINE.finditer(text)), 1)
    return filter(None, _sentences(document, paragraphs(lines), source, or_english(segmenter), on_error))


def _read_file(
    source: Source, parts: Iterable[Paragraph | DataError | None], on_error: ErrorHandler, settings: ReadSettings
) -> Iterator[Sentence]:
    document = Document(source.name, label=source.label)
    return marking_pauses(_sentences(document, parts, source.name, or_english(settings.segmenter), on_error))


def _sentences(
    document: Document,
    parts: Iterable[Paragraph | DataError | None],
    source: str,
    segmenter: Segmenter,
    on_error: ErrorHandler,
) -> Iterator[Sentence | None]:
    number = 0
    for part in parts:
        if part is None:
            yield None
            continue
        try:
            if isinstance(part, DataError):
                raise part
            number += 1
            yield from _split_paragraph(part, number - 1, document, source, segmenter)
            number -= part.goes_on
        except DataError as error:
            on_error(DataError(error.cause, source, part.line))
            yield Sentence([], source, part.line)


def _split_paragraph(
    paragraph: Paragraph, number: int, document: Document, source: str, segmenter: Segmenter
) -> Iterator[Sentence]:
    text, is_english = paragraph.text, segmenter.is_english
    line = paragraph.line
    last_start: int | None = None
    ending = Segment([], [(len(text), len(text))])
    for (words, spans), following in pairwise(chain(_segments(text, segmenter), [ending])):
        start = spans[0][0]
        line += text.count("\n", last_start, start)
        before = text[:start] if last_start is None else ""
        last_start = start
        written = text[start : following.offsets[0][0]]
        in_written = [(first - start, end - start) for first, end in spans] if start else spans
        own_text, offsets = text[start : spans[-1][1]], in_written
        if is_wrapped := _has_line_break(own_text):
            own_text, offsets = _on_one_line(words, in_written, written)
        touches_next = following is not ending and following.offsets[0][0] == spans[-1][1]
        wrapped = in_written if is_wrapped else None
        origin = Origin(document, paragraph.start + start, number, written, wrapped, before, touches_next)
        yield Sentence(words, source, line, own_text, offsets, origin=origin, is_english=is_english)


def _segments(text: str, segmenter: Segmenter) -> Iterator[Segment]:
    """A segmenter sees LF alone, so that the way a file was saved cannot change its sentences."""
    if "\r" not in text:
        yield from _by_stretches(text.rstrip(), segmenter)
        return
    shortened_at = [ending.start() - count for count, ending in enumerate(_CRLF.finditer(text))]
    for words, offsets in _by_stretches(text.replace("\r\n", "\n").replace("\r", "\n").rstrip(), segmenter):
        moved = [(a + bisect_left(shortened_at, a), b + bisect_left(shortened_at, b)) for a, b in offsets]
        yield Segment(words, moved)


def _by_stretches(text: str, segmenter: Segmenter) -> Iterator[Segment]:
    """As much as one sentence may take at a time, since one line may hold a whole book."""
    at = 0
    while at < len(text):
        rest = _REST_OF_CHUNK.match(text, min(at + MAX_SENTENCE_CHARACTERS, len(text)))
        assert rest is not None  # It matches nothing too.
        segments = [segment for segment in segmenter.sentences(text[at : rest.end()]) if segment.words]
        used = rest.end() - at
        if rest.end() < len(text) and len(segments) > 1:
            used = segments.pop().offsets[0][0]  # The last sentence may go on, so the next stretch starts with it.
        elif len(rest[0]) == MAX_SENTENCE_CHARACTERS and len(segments) < 2:
            raise DataError(f"this paragraph has over {MAX_SENTENCE_CHARACTERS:,} characters in a row without a space")
        for words, offsets in segments:
            yield Segment(words, [(at + start, at + end) for start, end in offsets] if at else offsets)
        at += used


def _has_line_break(text: str) -> bool:
    return "\n" in text or "\r" in text


def _on_one_line(words: list[str], spans: Offsets, written: str) -> tuple[str, Offsets]:
    """A line break is one space, with its indentation or quoting marks. A word broken over two lines is whole."""
    parts: list[str] = []
    offsets: Offsets = []
    copied = shift = last_end = 0
    for at, (start, end) in enumerate(spans):
        if start < last_end:  # Another word of the same token.
            offsets.append(offsets[-1])
            continue
        if _has_line_break(written[last_end:start]):
            parts += [written[copied:last_end], " "]
            copied, shift = start, shift + start - last_end - 1
        new_start, last_end = start - shift, end
        if _has_line_break(token := written[start:end]):
            is_shared = spans[at + 1 : at + 2] == [(start, end)]
            whole = "".join(token.replace("-\r", "").replace("-\n", "").split()) if is_shared else words[at]
            parts += [written[copied:start], whole]
            copied, shift = end, shift + len(token) - len(whole)
        offsets.append((new_start, end - shift))
    return "".join([*parts, written[copied:last_end]]), offsets
