"""Reading and writing CoNLL-U and CoNLL-U Plus (https://universaldependencies.org/format.html)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import repeat

from iparse_cli.data.frame import COLUMN_COUNT, COLUMN_NAMES, FORM, HEAD, ID, LEMMA, Frame, Row
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.table import table_rows
from iparse_cli.data.words import UNATTACHED, UNSET, Arcs, Columns
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.lines import MAX_LINE_CHARACTERS, PAUSE, Lines
from iparse_cli.formats.settings import DEFAULTS, ReadSettings
from iparse_cli.formats.sources import Block, Source

MAX_SENTENCE_LINES = 20_000

DECLARES_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")

_RANGE_OR_EMPTY_NODE = re.compile(r"([1-9]\d{0,8})-([1-9]\d{0,8})|\d+\.[1-9]\d*", re.ASCII)
_ROOM_AT_MOST_LINES = MAX_LINE_CHARACTERS - MAX_SENTENCE_LINES
_NUMERALS = list(map(str, range(MAX_SENTENCE_LINES + 2)))
_IDS = list(map("\n".__add__, _NUMERALS[1:]))
_HEAD_VALUES = dict(zip([UNSET, *_NUMERALS], range(UNATTACHED, len(_NUMERALS)), strict=True))


def read_conllu(source: Source, on_error: ErrorHandler = stop, settings: ReadSettings = DEFAULTS) -> Iterator[Sentence]:
    """Each sentence, with its IDs in order and its heads in range. Other columns are not checked."""
    parse = partial(_parse_block, names=COLUMN_NAMES.copy())
    return source.sentences(_sentence_blocks(source.arrivals, source.first_line), parse, on_error)


def format_conllu(sentence: Sentence) -> str:
    """The sentence's lines, each ended, without the blank line that follows them in a file."""
    if sentence.frame is None:
        raise sentence.error("this sentence has no CoNLL-U columns to write")
    rows = table_rows(sentence.frame, sentence.columns, sentence.arcs)
    return "\n".join([*sentence.frame.comments, *map("\t".join, rows), ""])


def with_columns_declared(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """With ``global.columns`` wherever the columns change, though the sentence that first had it may be left out."""
    declared: list[str] = []
    for sentence in sentences:
        if (frame := sentence.frame) and (frame.extra or declared) and list(frame.extra or ()) != declared:
            declared = list(frame.extra or ())
            comments = [comment for comment in frame.comments if not DECLARES_COLUMNS.match(comment)]
            sentence = replace(sentence, frame=replace(frame, comments=[_declaration(declared), *comments]))
        yield sentence


def _declaration(extra: list[str]) -> str:
    return f"# global.columns = {' '.join(COLUMN_NAMES + extra)}"


def _sentence_blocks(lines: Lines, first: int) -> Iterator[Block]:
    block: list[str] = []
    room, header_length = MAX_LINE_CHARACTERS, 0
    for number, line in lines:
        if line.strip():
            block.append(line)
            # The limit on lines can wait until there are enough characters for it to matter.
            if (room := room - len(line)) > _ROOM_AT_MOST_LINES or (room >= 0 and len(block) <= MAX_SENTENCE_LINES):
                continue
            yield Block(first, block)
            for number, line in lines:  # The rest of the overlong sentence.
                if number == PAUSE:
                    yield Block(PAUSE, [])
                elif not line.strip():
                    break
        elif number == PAUSE:
            yield Block(PAUSE, [])
            continue
        elif block and block[-1][:1] in "#" and all(line[0] == "#" for line in block[header_length:]):
            block.append("")  # A header of comments belongs to the sentence below it.
            header_length = len(block)
            continue
        elif block:
            yield Block(first, block)
        block, first, room, header_length = [], number + 1, MAX_LINE_CHARACTERS, 0
    if block:
        yield Block(first, block)


def _parse_block(block: Block, names: list[str]) -> list[Sentence]:
    """``names`` are the file's columns so far, which a comment here may change."""
    lines = block.lines
    if len(lines) > MAX_SENTENCE_LINES:
        raise DataError(f"this sentence has over {MAX_SENTENCE_LINES:,} lines; is a blank line missing?")
    if sum(map(len, lines)) > MAX_LINE_CHARACTERS:
        raise DataError(f"this sentence has over {MAX_LINE_CHARACTERS:,} characters")
    for first, line in enumerate(lines):  # noqa: B007
        if line[:1] not in "#":
            break
    else:
        raise DataError("no sentence follows these comments")
    comments, body = list(filter(None, lines[:first])), lines[first:]
    if "global.columns" in "".join(comments):
        comments = [_noting_columns(comment, names) for comment in comments]
    extra = _extra(names) if names != COLUMN_NAMES else None
    width = COLUMN_COUNT + len(extra or ())
    if extra is not None or not (parts := _sound_parts(body, width)):
        rows = [line.split("\t") for line in body]
        if extra is not None:
            rows = [_in_standard_order(row, names, extra, at, block.line + first) for at, row in enumerate(rows)]
        # An empty cell says nothing.
        rows = [row[:LEMMA] + [cell if cell.strip() else UNSET for cell in row[LEMMA:]] for row in rows]
        if not (parts := _sound_parts(list(map("\t".join, rows)), width)):
            raise _first_fault(rows, width, block.line + first)
    return [_sentence(comments, *parts, extra)]


def _sound_parts(lines: list[str], width: int) -> tuple[list[list[str]], list[int], list[tuple[int, Row]]] | None:
    """The columns, the heads and the other rows, if nothing is amiss. Whole columns are quicker to check than rows."""
    others: list[tuple[int, Row]] = []
    if not lines[-1].startswith(f"{len(lines)}\t"):
        places = [at for at, line in enumerate(lines) if not line.partition("\t")[0].isdigit()]
        others = [(at - before, lines[at].split("\t")) for before, at in enumerate(places)]
        lines = lines.copy()
        for at in reversed(places):
            del lines[at]
        if any(not all(row) or _fault(row, width, above + 1, len(lines)) for above, row in others):
            return None
    # Each ID comes with the line feed before it, which proves that the rows have the right width.
    text = "\n" + "\t\n".join(lines)
    count, cells = len(lines), text.split("\t")
    if len(cells) != width * count or not all(cells):
        return None
    columns = [cells[at::width] for at in range(width)]
    if " " in text and any(" " in column for column in columns[LEMMA:]):
        return None
    heads = list(map(_HEAD_VALUES.get, columns[HEAD], repeat(count + 1)))
    return (columns, heads, others) if max(heads) <= count and columns[ID] == _IDS[:count] else None


def _first_fault(rows: list[Row], width: int, first_line: int) -> DataError:
    word_count, next_id = sum(row[ID].isdigit() for row in rows), 1
    for number, row in enumerate(rows, first_line):
        if cause := _fault(row, width, next_id, word_count):
            return DataError(cause, line=number)
        next_id += row[ID].isdigit()
    return DataError("this sentence has no words")


def _noting_columns(comment: str, names: list[str]) -> str:
    """If the comment declares the columns, they become ``names``, and it declares those that we write."""
    if not (declared := DECLARES_COLUMNS.match(comment)):
        return comment
    names[:] = declared[1].split()
    return _declaration(_extra(names))


def _extra(names: list[str]) -> list[str]:
    if "FORM" not in names or len(set(names)) < len(names):
        raise DataError("global.columns must name FORM, and no column twice")
    return [name for name in names if name not in COLUMN_NAMES]


def _in_standard_order(row: Row, names: list[str], extra: list[str], index: int, first_line: int) -> Row:
    if len(row) != len(names):
        cause = f"expected the {len(names)} tab-separated columns of global.columns, found {len(row)}"
        raise DataError(cause, line=first_line + index)
    # A column that was added to a CRLF file leaves a CR before it.
    cells = {"ID": str(index + 1)} | {name: cell.rstrip("\r") for name, cell in zip(names, row, strict=True)}
    return [cells.get(name, UNSET) for name in COLUMN_NAMES + extra]


def _sentence(
    comments: list[str],
    columns: list[list[str]],
    heads: list[int],
    other_rows: list[tuple[int, Row]],
    extra: list[str] | None,
) -> Sentence:
    _, forms, lemmas, upos, xpos, feats, _, relations, deps, misc, *further = columns
    is_parsed = max(heads) != UNATTACHED or _if_filled(relations)
    sentence = Sentence(forms)
    sentence.columns = Columns(_if_filled(lemmas), _if_filled(upos), _if_filled(xpos), _if_filled(feats))
    sentence.arcs = Arcs(heads, relations) if is_parsed else None
    named = dict(zip(extra, further, strict=True)) if extra else None
    sentence.frame = Frame(comments, forms, misc, other_rows, _if_filled(deps), named)
    return sentence


def _if_filled(column: list[str]) -> list[str] | None:
    return column if column[0] != UNSET or column.count(UNSET) < len(column) else None


def _fault(row: Row, width: int, next_id: int, word_count: int) -> str | None:
    if row[ID].startswith("#"):
        return "a comment stands inside a sentence; is a blank line missing above it?"
    if len(row) != width:
        advice = "; name further columns in a global.columns comment" if len(row) > width else ""
        advice = "; these are separated by spaces" if len(row) == 1 and len(row[ID].split()) == width else advice
        return f"expected {width} tab-separated columns, found {len(row)}{advice}"
    if not row[FORM]:
        return "FORM is empty"
    if _HEAD_VALUES.get(row[HEAD], word_count + 1) > word_count:
        return f"HEAD {row[HEAD][:40]!r} is not _, 0 or one of the {word_count} words"
    if row[ID] == _NUMERALS[next_id]:
        return None
    match = _RANGE_OR_EMPTY_NODE.fullmatch(row[ID])
    if not match:
        advice = "; is a blank line missing above it?" if row[ID] == "1" else ""
        return f"expected ID {next_id}, found {row[ID][:40]!r}{advice}"
    if match[1] and not next_id == int(match[1]) < int(match[2]):
        return f"the range {row[ID]} should start at the next word, {next_id}, and end after it"
    return f"the range {row[ID]} runs past the last word" if match[1] and int(match[2]) > word_count else None
