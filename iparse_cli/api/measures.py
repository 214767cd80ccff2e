"""Measuring words, for studies of reading and listening, and the complexity of sentences and documents."""

import logging
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, tee
from typing import TYPE_CHECKING, cast, get_args

from iparse_cli.analysis.columns import Row, Unit
from iparse_cli.analysis.rows import tidy_rows
from iparse_cli.analysis.token_measures import Measured, measure_tokens
from iparse_cli.api.conversion import convert
from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import ErrorHandler, UsageError, stop
from iparse_cli.formats.plain_text import Inputs, as_sentences
from iparse_cli.formats.sources import StrPath
from iparse_cli.parser import Parser
from iparse_cli.storage.capabilities import Provides

if TYPE_CHECKING:
    from iparse_cli.analysis.language_model import LanguageModel
    from iparse_cli.neural.incremental import IncrementalParser

_FAMILIES = {"tree": Provides.BRACKETS, "dep": Provides.DEPENDENCIES}
"""The prefixes of columns, and the kind of tree that each needs."""

log = logging.getLogger("iparse.measure")


def measure(
    sentences: Inputs,
    parser: Parser | None = None,
    *,
    rows: Unit | None = None,
    lm: "StrPath | LanguageModel | None" = None,  # noqa: UP037 (inspect.signature would fail on the bare name.)
    without: Collection[str] = (),
    on_error: ErrorHandler = stop,
) -> Iterator[Row]:
    """A row for each token, whitespace word, sentence or document, lazily. docs/measures.md defines the columns.

    By default the rows are tokens, or those of a word-per-row table. With no ``parser``, the sentences' own trees
    are measured. ``lm`` names a causal language model, on the Hugging Face Hub or in a folder. ``without`` may hold
    ``reanalysis`` and ``dep``, to save the time that those columns take.
    """
    if rows is not None and rows not in get_args(Unit):
        raise UsageError(f"cannot make rows of {rows!r}; choose from {', '.join(get_args(Unit))}")
    if not set(without) <= {"reanalysis", "dep"}:
        raise UsageError(f"cannot do without {without!r}; give a list of reanalysis, dep or both")
    is_summary = rows in ("sentences", "documents")
    families = [family for family in _families(parser) if family not in without]
    # A sentence that is skipped loses its words, which the indices still have to count.
    given, to_analyse = tee(as_sentences(sentences, on_error, parser.segmenter if parser else None))
    if parser is None:
        analysed = _own_trees(to_analyse, on_error)
    elif is_summary:
        analysed = parser.parse(to_analyse, on_error)
    else:
        analysed = _parsed_word_by_word(to_analyse, parser, "reanalysis" not in without, on_error)
    if "tree" in families:
        analysed = convert(analysed, "ptb", on_error=on_error)
    if "dep" in families:
        analysed = convert(analysed, "conllu", on_error=on_error)
    else:
        analysed = (replace(sentence, arcs=None) for sentence in analysed)
    measured = _measured(given, analysed)
    if lm is not None:
        from iparse_cli.analysis.language_model import LanguageModel, with_surprisal

        measured = with_surprisal(measured, lm if isinstance(lm, LanguageModel) else LanguageModel(str(lm)))
        families.append("lm")
    if not is_summary:
        return cast("Iterator[Row]", tidy_rows(measured, rows))
    from iparse_cli.analysis.summaries import document_rows, sentence_rows

    return cast("Iterator[Row]", (sentence_rows if rows == "sentences" else document_rows)(measured, families))


def starts_with_tree(sentences: Iterator[Sentence]) -> tuple[bool, Iterator[Sentence]]:
    """Whether the first sentence that has words is already parsed, and all the sentences again."""
    seen = []
    for sentence in sentences:
        seen.append(sentence)
        if sentence.words or sentence.origin:
            break
    return any(sentence.is_parsed for sentence in seen), chain(seen, sentences)


def _families(parser: Parser | None) -> list[str]:
    """The rules that convert one kind of tree to the other are for English."""
    if parser is None or parser.segmenter.is_english:
        return list(_FAMILIES)
    for family, kind in _FAMILIES.items():
        if kind not in parser.provides:
            log.warning(f"{parser.name} gives no {kind} and is not for English, so there are no {family}_ measures")
    return [family for family, kind in _FAMILIES.items() if kind in parser.provides]


def _own_trees(sentences: Iterator[Sentence], on_error: ErrorHandler) -> Iterator[Sentence]:
    for sentence in sentences:
        if sentence.words and not sentence.is_parsed:
            yield sentence.rejected("this sentence has no tree to measure; give a model to parse it", on_error)
        elif sentence.tags:
            yield replace(sentence, tags=None, surprisal=None, entropy=None, prefixes=None, reanalysis=None)
        else:
            yield sentence


def _parsed_word_by_word(
    sentences: Iterator[Sentence], parser: Parser, reanalysis: bool, on_error: ErrorHandler
) -> Iterator[Sentence]:
    if Provides.INCREMENTAL not in parser.provides:
        log.warning("this model is not incremental, so there are no prefix_ columns")
        return (replace(sentence, tags=None) for sentence in parser.parse(sentences, on_error))
    parser = cast("IncrementalParser", parser)
    missing = []
    if Provides.SURPRISAL not in parser.provides:
        missing.append("does not predict the next tag (no prefix_surprisal or prefix_entropy)")
    if Provides.PREFIXES not in parser.provides:
        missing.append("was not trained on prefixes (no prefix_open, _new, _inserted, _retracted or _reanalysis)")
    if missing:
        log.warning(f"{parser.name} {' and '.join(missing)}")
    parsed = parser.readout(parser.tag(sentences, on_error, surprisal=True), on_error)
    if Provides.PREFIXES not in parser.provides:
        return parsed
    return parser.with_prefixes(parsed, on_error, reanalysis=reanalysis)


def _measured(given: Iterator[Sentence], analysed: Iterator[Sentence]) -> Iterator[Measured]:
    number = 0
    for parsed, sentence in zip(analysed, given, strict=True):
        number += not sentence.is_blank_line
        yield measure_tokens(sentence, parsed, number)
