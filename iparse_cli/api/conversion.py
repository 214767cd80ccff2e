"""Converting sentences, so that any of them can be written in any format."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from iparse_cli.data.frame import Frame
from iparse_cli.data.normalise import normalise
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import BARE
from iparse_cli.data.windows import within_limit
from iparse_cli.errors import ErrorHandler, UsageError, stop
from iparse_cli.formats.conllu import DECLARES_COLUMNS
from iparse_cli.formats.sources import StrPath

if TYPE_CHECKING:
    from iparse_cli.conversion.head_table import HeadTable


def convert(
    sentences: Iterable[Sentence], to: str, *, head_rules: StrPath | None = None, on_error: ErrorHandler = stop
) -> Iterator[Sentence]:
    """The sentences with a ``tree`` (to ``ptb``) or a parsed ``table`` (to ``conllu``), lazily.

    ``head_rules`` names a head table, which takes the place of the English rules for UD.
    """
    if to not in ("ptb", "conllu"):
        raise UsageError(f"cannot convert to {to!r}; choose ptb or conllu")
    from iparse_cli.conversion.head_table import read_head_table
    from iparse_cli.conversion.sentences import with_phrases

    if to == "ptb":
        return with_phrases(within_limit(sentences, on_error), on_error)
    return to_dependencies(sentences, read_head_table(head_rules) if head_rules else None, on_error)


def to_dependencies(
    sentences: Iterable[Sentence], table: HeadTable | None, on_error: ErrorHandler
) -> Iterator[Sentence]:
    from iparse_cli.conversion.sentences import with_dependencies

    return with_dependencies(_tagged(within_limit(sentences, on_error), on_error), table)


def _tagged(sentences: Iterable[Sentence], on_error: ErrorHandler) -> Iterator[Sentence]:
    for sentence in sentences:
        if sentence.tree and BARE in sentence.tree.pos:
            word = sentence.tree.words[sentence.tree.pos.index(BARE)]
            yield sentence.rejected(
                f"{word[:40]!r} has no (POS word) bracket of its own, so no head is found", on_error
            )
        else:
            yield sentence


def normalised(sentences: Iterable[Sentence], *, keep_traces: bool, keep_function_tags: bool) -> Iterator[Sentence]:
    """The sentences themselves are changed, which is quicker than copying them."""
    for sentence in sentences:
        if sentence.tree:
            tree = normalise(sentence.tree, keep_traces=keep_traces, keep_function_tags=keep_function_tags)
            sentence.tree = tree if tree.words else None
        yield sentence


def with_comments(sentences: Iterable[Sentence], are_kept: bool) -> Iterator[Sentence]:
    """With the comments of CoNLL-U to be written above bracketed trees too, or with none at all."""
    for sentence in sentences:
        if are_kept:
            yield replace(sentence, comments=_comments_for_brackets(sentence.frame)) if sentence.frame else sentence
        elif not sentence.is_blank_line:
            yield replace(sentence, comments=None)


def _comments_for_brackets(frame: Frame) -> list[str]:
    """A declaration of columns would make the brackets pass for CoNLL-U Plus."""
    return [comment for comment in frame.comments if not DECLARES_COLUMNS.match(comment)]
