"""What ``parse`` asks of a model, for one output format."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, cast

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import ErrorHandler
from iparse_cli.parser import Parser
from iparse_cli.storage.capabilities import Provides

if TYPE_CHECKING:
    from iparse_cli.neural.incremental import IncrementalParser

# A page holds a drawing for each prefix, so its size grows with the square of this.
_MOST_WORDS_WITH_SLIDER = 80
_ONLY = {"ptb": [Provides.BRACKETS], "conllu": [Provides.DEPENDENCIES]}


def parse_for(
    output_format: str,
    parser: Parser,
    sentences: Iterable[Sentence],
    on_error: ErrorHandler,
    keep_tags: bool | None,
    beam: int | None,
) -> Iterator[Sentence]:
    only, trace = _ONLY.get(output_format), output_format == "trace"
    parsed = parser.parse(sentences, on_error, keep_tags=keep_tags, only=only, beam=beam, trace=trace)
    return with_slider(output_format, parser, parsed)


def with_slider(output_format: str, parser: Parser, parsed: Iterator[Sentence]) -> Iterator[Sentence]:
    """For an HTML page, the trees of the prefixes too, if the model can give them."""
    if output_format == "html" and Provides.PREFIXES in parser.provides:
        return cast("IncrementalParser", parser).with_prefixes(parsed, most_words=_MOST_WORDS_WITH_SLIDER)
    return parsed
