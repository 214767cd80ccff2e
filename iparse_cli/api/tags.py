"""Tag files, which name the model that can read them out."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING

from iparse_cli.api.drawing import Drawing
from iparse_cli.api.job import own_format
from iparse_cli.api.pipeline import trees_needed_by
from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler, ModelError, UsageError
from iparse_cli.formats.sources import Source, StrPath, open_sources
from iparse_cli.formats.tag_files import find_header, read_tags
from iparse_cli.storage.model_folder import reader_of

if TYPE_CHECKING:
    from iparse_cli.neural.incremental import IncrementalParser

TagFile = tuple[Source, "IncrementalParser"]


def open_tag_files(
    paths: Iterable[StrPath], model: str | None, load: Callable[..., IncrementalParser], encoding: str
) -> Iterator[TagFile]:
    """Each file with its reader: ``model``, or else the model in its header."""
    load = cache(load)
    for source in open_sources(paths, encoding):
        line, header = find_header(source) or (0, None)
        if model:
            yield source, load(reader_of(model, header.inventory) if header else model)
        elif header:
            try:
                # What a data file says is no reason to fetch anything.
                parser = load(reader_of(header.model, header.inventory), download=False)
            except ModelError as error:
                cause = f"cannot load the model of these tags; use --model: {error}"
                raise DataError(cause, source.name, line) from None
            yield source, parser
        elif source.peek(bool):
            raise UsageError(f"{source.name} has no header to name its model: use --model")


def default_format(files: Iterator[TagFile]) -> tuple[str, Iterator[TagFile]]:
    """What ``parse`` would write with the first file's model, and all the files again."""
    first = list(islice(files, 1))
    others = [parser for _, parser in first if not parser.segmenter.is_english]
    return own_format(others[0].provides, "ptb") if others else "ptb", chain(first, files)


def read_out(
    files: Iterable[TagFile], drawing: Drawing, function_tags: bool, on_error: ErrorHandler
) -> Iterator[Sentence]:
    for source, parser in files:
        tagged = read_tags(source, parser.header, parser.tag_count, on_error)
        trees = parser.readout(
            tagged, on_error, only=trees_needed_by(drawing.output_format), function_tags=function_tags
        )
        yield from drawing.of_parsed(trees, parser, on_error)
