"""Tag files, which name the model that can read them out."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from iparse_cli.api.parsing import with_slider
from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import DataError, ErrorHandler, ModelError, UsageError
from iparse_cli.formats.sources import StrPath, open_sources
from iparse_cli.formats.tag_files import find_header, read_tags
from iparse_cli.storage.model_folder import reader_of

if TYPE_CHECKING:
    from iparse_cli.neural.incremental import IncrementalParser


def read_out_files(
    paths: Iterable[StrPath],
    model: str | None,
    load: Callable[..., "IncrementalParser"],
    encoding: str,
    on_error: ErrorHandler,
    output_format: str,
) -> Iterator[Sentence]:
    """The trees of tag files, by ``model``, or else by the model in each file's header."""
    load = cache(load)
    for source in open_sources(paths, encoding):
        line, header = find_header(source) or (0, None)
        if model:
            parser = load(reader_of(model, header.inventory) if header else model)
        elif header:
            try:
                # What a data file says is no reason to fetch anything.
                parser = load(reader_of(header.model, header.inventory), download=False)
            except ModelError as error:
                cause = f"cannot load the model of these tags; use --model: {error}"
                raise DataError(cause, source.name, line) from None
        elif source.peek(bool):
            raise UsageError(f"{source.name} has no header to name its model: use --model")
        else:
            continue
        trees = parser.readout(read_tags(source, parser.header, parser.tag_count, on_error), on_error)
        yield from with_slider(output_format, parser, trees)
