"""Documents in the records of JSON Lines, CSV and TSV: a text in each, or a word in each."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from iparse_cli.data.document import Document, Origin, WordRow
from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.delimited import Record, field_named, missing_field, table_records
from iparse_cli.formats.lines import PAUSE, check_lines, is_text
from iparse_cli.formats.prose import split_document
from iparse_cli.formats.settings import DEFAULTS, ReadSettings
from iparse_cli.formats.sources import Source, marking_pauses

MAX_DOCUMENT_ROWS = 1_000_000
_DEEPEST_NESTING = 100

Records = Iterable[Record | DataError | None]
"""A record that cannot be read comes as an error, and a pause as None."""


class _Entry(NamedTuple):
    """A record, with the fields that mean something to us found."""

    line: int
    number: int
    fields: dict[str, Any]
    text_field: str
    id_field: str | None

    @property
    def text(self) -> str:
        return _as_text(self.fields[self.text_field])

    @property
    def id(self) -> str:
        return _as_text(self.fields[self.id_field]).strip() if self.id_field is not None else ""


def read_json_lines(
    source: Source, on_error: ErrorHandler = stop, settings: ReadSettings = DEFAULTS
) -> Iterator[Sentence]:
    return _read(source, _json_records(source), on_error, settings)


def read_csv(source: Source, on_error: ErrorHandler = stop, settings: ReadSettings = DEFAULTS) -> Iterator[Sentence]:
    return _read(source, table_records(source, ",;\t", _wanted(settings)), on_error, settings)


def read_tsv(source: Source, on_error: ErrorHandler = stop, settings: ReadSettings = DEFAULTS) -> Iterator[Sentence]:
    return _read(source, table_records(source, "\t,;", _wanted(settings)), on_error, settings)


def _wanted(settings: ReadSettings) -> dict[str, str]:
    """The fields that every record must have, by the options that name them. The first holds the text."""
    text = {"--word-field": settings.word_field} if settings.word_field else {"--text-field": settings.text_field}
    return text if settings.id_field == DEFAULTS.id_field else text | {"--id-field": settings.id_field}


def _read(source: Source, records: Records, on_error: ErrorHandler, settings: ReadSettings) -> Iterator[Sentence]:
    entries = _entries(records, source.name, on_error, settings)
    split = _split_word_rows if settings.word_field else _split_texts
    return marking_pauses(split(entries, source, on_error, settings))


def _entries(records: Records, source: str, on_error: ErrorHandler, settings: ReadSettings) -> Iterator[_Entry | None]:
    wanted, number = _wanted(settings), 0
    for record in records:
        if record is None:
            yield None
            continue
        number += 1
        try:
            if isinstance(record, DataError):
                raise record
            if cause := missing_field(record.fields, wanted):
                raise DataError(cause)
            text_field = str(field_named(record.fields, settings.word_field or settings.text_field))
            entry = _Entry(
                record.line, number, record.fields, text_field, field_named(record.fields, settings.id_field)
            )
            if isinstance(record.fields[text_field], list | dict):
                raise DataError(f"the field {text_field!r} is not a string")
            if settings.word_field and entry.id_field is not None and not entry.id:
                raise DataError(f"the field {entry.id_field!r} is empty, so this word belongs to no document")
        except DataError as error:
            on_error(DataError(error.cause, source, error.line or record.line))
        else:
            yield entry


def _split_texts(
    entries: Iterable[_Entry | None], source: Source, on_error: ErrorHandler, settings: ReadSettings
) -> Iterator[Sentence | None]:
    for entry in entries:
        if entry is None:
            yield None
            continue
        meta = {name: value for name, value in entry.fields.items() if name not in (entry.text_field, entry.id_field)}
        label = entry.id or f"{source.label}-{entry.number}".removeprefix("-")
        document = Document(entry.id or str(entry.number), meta, entry.id_field, label=label)
        for sentence in _sentences(document, entry.text, source.name, entry.line, on_error, settings):
            sentence.line = entry.line
            yield sentence


def _split_word_rows(
    entries: Iterable[_Entry | None], source: Source, on_error: ErrorHandler, settings: ReadSettings
) -> Iterator[Sentence | None]:
    """Consecutive rows with one id are a document. With no ids, the file is."""
    held: list[_Entry] = []
    for entry in entries:
        if entry is None:
            yield None
            continue
        if held and entry.id != held[0].id:
            yield from _joined_rows(held, source, on_error, settings)
            held = []
        if len(held) == MAX_DOCUMENT_ROWS:
            cause = (
                f"this document has over {MAX_DOCUMENT_ROWS:,} rows; name the field that divides them with --id-field"
            )
            raise DataError(cause, source.name, held[0].line)
        held.append(entry)
    if held:
        yield from _joined_rows(held, source, on_error, settings)


def _joined_rows(
    entries: list[_Entry], source: Source, on_error: ErrorHandler, settings: ReadSettings
) -> Iterator[Sentence]:
    words: list[str] = []
    rows, end = [], 0
    for entry in entries:
        start = end
        if word := " ".join(entry.text.split()):
            start += bool(words)
            words.append(word)
        end = start + len(word)
        rows.append(WordRow(entry.fields, start, end))
    first = entries[0]
    document = Document(first.id or source.name, {}, first.id_field, rows, first.id or source.label)
    at = 0
    for sentence in _sentences(document, " ".join(words), source.name, first.line, on_error, settings):
        while sentence.origin and at + 1 < len(rows) and rows[at].end <= sentence.origin.start:
            at += 1
        sentence.line = entries[at].line
        yield sentence


def _sentences(
    document: Document, text: str, source: str, line: int, on_error: ErrorHandler, settings: ReadSettings
) -> Iterator[Sentence]:
    """A record with no words gives one empty sentence, so that its id and fields are not lost."""

    def report(error: DataError) -> None:
        on_error(DataError(error.cause, source, line))

    is_empty = True
    for sentence in split_document(document, text, source, settings.segmenter, report):
        is_empty = False
        sentence.origin = sentence.origin or Origin(document, 0)
        yield sentence
    if is_empty:
        yield Sentence([], source, line, "", [], origin=Origin(document, 0))


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _json_records(source: Source) -> Records:
    for number, line in source.arrivals:
        if number == PAUSE:
            yield None
        elif line.strip():
            try:
                check_lines([line], number)
                yield Record(number, _json_object(line))
            except DataError as error:
                yield DataError(error.cause, line=number)


def _json_object(line: str) -> dict[str, Any]:
    advice = "JSON Lines has one object on each line"
    try:
        fields = json.loads(line, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        raise DataError(f"this is not JSON ({error.msg} at character {error.colno}); {advice}") from None
    except ValueError, RecursionError:
        raise DataError("this JSON is nested too deeply, or has a number with thousands of digits") from None
    if not isinstance(fields, dict):
        raise DataError(f"this is not a JSON object; {advice}")
    values: list[Any] = [fields]
    for _ in range(_DEEPEST_NESTING):
        if not all(is_text(value) for value in values if isinstance(value, str)):
            raise DataError("this JSON escapes a NUL or half of a surrogate pair, which are not text")
        values = [inner for value in values for inner in _inside(value)]
        if not values:
            return fields
    raise DataError(f"this JSON is nested over {_DEEPEST_NESTING} deep")


def _inside(value: Any) -> Iterable[Any]:
    return [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else ()
