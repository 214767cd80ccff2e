"""What ``iparse convert`` does."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from iparse_cli.api.conversion import normalised, to_dependencies, with_comments
from iparse_cli.api.files import as_texts
from iparse_cli.data.framing import Position, with_frames
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tally import Tally
from iparse_cli.errors import ErrorHandler, UsageError
from iparse_cli.formats.reading import read_treebank
from iparse_cli.formats.recognising import treebank_format
from iparse_cli.formats.settings import ReadSettings
from iparse_cli.formats.sources import Source

if TYPE_CHECKING:
    from iparse_cli.conversion.head_table import HeadTable


@dataclass(frozen=True)
class ConversionJob:
    to: str
    input_format: str | None
    head_table: HeadTable | None
    strip_traces: bool
    strip_function_tags: bool
    indent: bool
    comments: bool | None

    def __post_init__(self) -> None:
        if self.indent and self.to != "ptb":
            raise UsageError("--indent goes with --to ptb")
        if self.comments is not None and self.to != "ptb":
            raise UsageError("--comments and --no-comments go with --to ptb")

    def format_of(self, source: Source) -> str:
        return self.input_format or treebank_format(source)

    def read(self, sources: Iterable[Source], on_error: ErrorHandler) -> Iterator[Sentence]:
        settings = ReadSettings(bare_words=False, closing_comments=self.to == "ptb")
        for source in sources:
            yield from read_treebank(source, self.input_format, on_error, settings)

    def texts_of_sources(
        self, sources: Iterable[Source], position: Position, on_error: ErrorHandler, tally: Tally
    ) -> Iterator[str]:
        return self.texts(self.read(sources, on_error), position, on_error, tally)

    def texts(
        self, sentences: Iterable[Sentence], position: Position, on_error: ErrorHandler, tally: Tally
    ) -> Iterator[str]:
        sentences = tally.counting(sentences)
        if self.comments is not None:
            sentences = with_comments(sentences, self.comments)
        if self.to == "ptb" or self.strip_traces or self.strip_function_tags:
            keeping = {"keep_traces": not self.strip_traces, "keep_function_tags": not self.strip_function_tags}
            sentences = normalised(sentences, **keeping)
        if self.to == "conllu":
            sentences = with_frames(sentences, position)
        if self.head_table:
            sentences = to_dependencies(sentences, self.head_table, on_error)
        return as_texts(sentences, "ptb-indented" if self.indent else self.to, on_error)
