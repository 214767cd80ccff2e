"""What a command's pictures show."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import ErrorHandler, UsageError
from iparse_cli.formats.registry import PICTURE_FORMATS
from iparse_cli.render.choices import MOST_WORDS_WITH_PREFIXES, short_enough, without_pos, without_tags
from iparse_cli.storage.capabilities import Provides

if TYPE_CHECKING:
    from iparse_cli.neural.incremental import IncrementalParser
    from iparse_cli.parser import Parser


@dataclass(frozen=True)
class Drawing:
    output_format: str
    prefixes: bool = False
    no_tags: bool = False
    no_pos: bool = False

    def __post_init__(self) -> None:
        if (self.no_tags or self.no_pos) and self.output_format not in PICTURE_FORMATS:
            raise UsageError(f"--no-tags and --no-pos are for pictures, and {self.output_format} is not one")
        if self.prefixes and self.output_format not in ("svg", "latex", "html"):
            raise UsageError("--prefixes needs --format svg, latex or html")

    def of_parsed(self, parsed: Iterator[Sentence], parser: Parser, on_error: ErrorHandler) -> Iterator[Sentence]:
        """An HTML page gets the model's trees for prefixes unasked, for its slider."""
        if self.prefixes and Provides.PREFIXES not in parser.provides:
            raise UsageError(f"{parser.name} gives no trees for prefixes")
        if self.prefixes:
            parsed = (short_enough(sentence, on_error) for sentence in parsed)
        if self.prefixes or (self.output_format == "html" and Provides.PREFIXES in parser.provides):
            parsed = cast("IncrementalParser", parser).with_prefixes(parsed, most_words=MOST_WORDS_WITH_PREFIXES)
        return self.pruned(parsed)

    def pruned(self, sentences: Iterator[Sentence]) -> Iterator[Sentence]:
        sentences = without_tags(sentences) if self.no_tags else sentences
        return without_pos(sentences) if self.no_pos else sentences
