"""The ``--stream`` protocol: one JSON object for each token, as soon as the token is complete."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from iparse_cli.data.words import Arcs
from iparse_cli.errors import ErrorHandler
from iparse_cli.formats.brackets import format_brackets
from iparse_cli.formats.json_lines import json_line
from iparse_cli.formats.sources import StrPath
from iparse_cli.formats.token_stream import LineEnd, Token, stream_tokens
from iparse_cli.segmenting.segmenter import EnglishRules, Segmenter
from iparse_cli.storage.output import open_output

if TYPE_CHECKING:
    from iparse_cli.neural.stream import Stream


def read_tokens(
    paths: Iterable[StrPath],
    input_format: str | None,
    encoding: str,
    on_error: ErrorHandler,
    most_words: int,
    segmenter: Segmenter,
) -> Iterator[Token | LineEnd]:
    """A segmenter learnt for another language gets what lies between spaces, since it cannot wait for the line."""
    if segmenter.is_english or isinstance(segmenter, EnglishRules) or input_format not in (None, "lines"):
        yield from stream_tokens(paths, input_format, encoding, on_error, most_words)
        return
    for chunk in stream_tokens(paths, "tokens", encoding, on_error, most_words):
        if isinstance(chunk, Token):
            for word, (start, end) in zip(*segmenter.words(chunk.word), strict=True):
                yield Token(word, chunk.start + start, chunk.start + end)
        else:
            yield chunk


def stream_records(stream: Stream, tokens: Iterable[Token | LineEnd], *, trees: bool) -> Iterator[dict[str, Any]]:
    for token in tokens:
        if isinstance(token, Token):
            step = stream.push(token.word)
            record = {"word": step.word, "tag": step.tag, "start": token.start, "end": token.end}
            if step.tree:
                still_open = [{"label": phrase.label, "start": phrase.start} for phrase in step.open_phrases]
                record |= {"tree": format_brackets(step.tree), "open": still_open}
            if step.arcs:
                record |= {"head": step.arcs.heads[-1], "deprel": step.arcs.relations[-1]} | _arc_fields(step.arcs)
            yield record
            continue
        if token.is_skipped or not trees:
            stream.reset()
        if trees:
            sentence = stream.end()
            final = {"final": True, "tree": format_brackets(sentence.tree) if sentence.tree else ""}
            yield final | _arc_fields(sentence.arcs) if sentence.arcs else final


def _arc_fields(arcs: Arcs) -> dict[str, Any]:
    return {"heads": arcs.heads, "deprels": arcs.relations}


def write_records(records: Iterable[dict[str, Any]], path: StrPath | None) -> None:
    # In place, since a stream is read as it grows, and often ends with Ctrl-C.
    with open_output(path, in_place=True) as output:
        for record in records:
            output.write(json_line(record) + "\n")
            output.flush()
