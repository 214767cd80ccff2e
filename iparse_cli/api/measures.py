"""Measuring each word, for studies of reading and listening."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, tee
from typing import TYPE_CHECKING, cast, get_args

from iparse_cli.analysis.prefix_measures import prefix_columns
from iparse_cli.analysis.rows import Row, Unit, tidy_rows
from iparse_cli.analysis.tree_measures import tree_columns
from iparse_cli.api.conversion import convert
from iparse_cli.data.normalise import normalise
from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import ErrorHandler, UsageError, stop
from iparse_cli.formats.plain_text import Inputs, as_sentences
from iparse_cli.parser import Parser
from iparse_cli.storage.capabilities import Provides

if TYPE_CHECKING:
    from iparse_cli.neural.incremental import IncrementalParser

log = logging.getLogger("iparse.measure")


def measure(
    sentences: Inputs,
    parser: Parser | None = None,
    *,
    rows: Unit = "tokens",
    on_error: ErrorHandler = stop,
) -> Iterator[Row]:
    """A row for each token, or for each whitespace word, lazily. docs/measures.md defines the columns.

    With no ``parser``, the sentences' own trees are measured.
    """
    if rows not in get_args(Unit):
        raise UsageError(f"cannot make rows of {rows!r}; choose tokens or words")
    # A sentence that is skipped loses its words, which the running index still has to count.
    given, to_analyse = tee(as_sentences(sentences, on_error))
    analysed = _parsed(to_analyse, parser, on_error) if parser else _own_trees(to_analyse, on_error)
    columns = map(_columns, convert(analysed, "ptb", on_error=on_error))
    return tidy_rows(((sentence, own) for own, sentence in zip(columns, given, strict=True)), rows)


def starts_with_tree(sentences: Iterator[Sentence]) -> tuple[bool, Iterator[Sentence]]:
    """Whether the first sentence that has words is already parsed, and all the sentences again."""
    seen = []
    for sentence in sentences:
        seen.append(sentence)
        if sentence.words:
            break
    return any(sentence.is_parsed for sentence in seen), chain(seen, sentences)


def _own_trees(sentences: Iterator[Sentence], on_error: ErrorHandler) -> Iterator[Sentence]:
    for sentence in sentences:
        if sentence.words and not sentence.is_parsed:
            yield sentence.rejected("this sentence has no tree to measure; give a model to parse it", on_error)
        else:
            yield replace(sentence, tags=None, surprisal=None, prefixes=None)


def _parsed(sentences: Iterator[Sentence], parser: Parser, on_error: ErrorHandler) -> Iterator[Sentence]:
    if Provides.INCREMENTAL not in parser.provides:
        log.warning("this model is not incremental, so there are no prefix_ columns")
        return (replace(sentence, tags=None) for sentence in parser.parse(sentences, on_error))
    parser = cast("IncrementalParser", parser)
    missing = []
    if Provides.SURPRISAL not in parser.provides:
        missing.append("does not predict the next tag (no prefix_surprisal)")
    if Provides.PREFIXES not in parser.provides:
        missing.append("was not trained on prefixes (no prefix_open, prefix_new, prefix_inserted or prefix_retracted)")
    if missing:
        log.warning(f"{parser.name} {' and '.join(missing)}")
    parsed = parser.readout(parser.tag(sentences, on_error, surprisal=True), on_error)
    return parser.with_prefixes(parsed, on_error) if Provides.PREFIXES in parser.provides else parsed


def _columns(sentence: Sentence) -> dict[str, list]:
    if not (sentence.words and sentence.tree):
        return {}
    return prefix_columns(sentence) | tree_columns(normalise(sentence.tree))
