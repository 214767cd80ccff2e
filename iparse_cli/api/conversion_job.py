"""What ``iparse convert`` does."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from iparse_cli.api.conversion import convert, normalised, with_comments
from iparse_cli.api.files import as_texts
from iparse_cli.data.framing import Position, with_frames
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tally import Tally
from iparse_cli.errors import ErrorHandler, UsageError
from iparse_cli.formats.reading import read_treebank
from iparse_cli.formats.recognising import treebank_format
from iparse_cli.formats.settings import ReadSettings
from iparse_cli.formats.sources import Source


@dataclass(frozen=True)
class ConversionJob:
    to: str
    input_format: str | None
    head_rules: str | None
    strip_traces: bool
    strip_function_tags: bool
    indent: bool
    comments: bool | None

    def __post_init__(self) -> None:
        if self.head_rules and self.to != "conllu":
            raise UsageError("--head-rules goes with --to conllu")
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
        if self.head_rules:
            sentences = convert(sentences, self.to, head_rules=self.head_rules, on_error=on_error)
        return as_texts(sentences, "ptb-indented" if self.indent else self.to, on_error)
