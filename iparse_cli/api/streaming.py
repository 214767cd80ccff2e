"""The ``--stream`` protocol: one JSON object for each token, as soon as the token is complete."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from iparse_cli.formats.brackets import format_brackets
from iparse_cli.formats.json_lines import json_line
from iparse_cli.formats.sources import StrPath
from iparse_cli.formats.token_stream import LineEnd, Token
from iparse_cli.storage.output import open_output

if TYPE_CHECKING:
    from iparse_cli.neural.stream import Stream


def stream_records(stream: "Stream", tokens: Iterable[Token | LineEnd], *, trees: bool) -> Iterator[dict[str, Any]]:
    for token in tokens:
        if isinstance(token, Token):
            step = stream.push(token.word)
            record = {"word": step.word, "tag": step.tag, "start": token.start, "end": token.end}
            if step.tree:
                still_open = [{"label": phrase.label, "start": phrase.start} for phrase in step.open_phrases]
                record |= {"tree": format_brackets(step.tree), "open": still_open}
            yield record
            continue
        if token.is_skipped or not trees:
            stream.reset()
        if trees:
            tree = stream.end().tree
            yield {"final": True, "tree": format_brackets(tree) if tree else ""}


def write_records(records: Iterable[dict[str, Any]], path: StrPath | None) -> None:
    # In place, since a stream is read as it grows, and often ends with Ctrl-C.
    with open_output(path, in_place=True) as output:
        for record in records:
            output.write(json_line(record) + "\n")
            output.flush()
