"""Choosing what pictures show. A picture draws all that a sentence has, so these add to sentences or take from them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from iparse_cli.data.prefixes import cut_tree
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import BARE, TRACE_POS, Tree
from iparse_cli.errors import ErrorHandler, stop

MOST_WORDS_WITH_PREFIXES = 80
"""There is a drawing for each prefix, so a picture's size grows with the square of this."""


def without_tags(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """With no incremental model's tags to draw under the words."""
    return (replace(sentence, tags=None) for sentence in sentences)


def without_pos(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """With bare words, and no parts of speech to draw. A trace keeps its ``-NONE-``, which says what it is."""
    for sentence in sentences:
        yield replace(
            sentence,
            tree=sentence.tree and _with_bare_words(sentence.tree),
            prefixes=sentence.prefixes and list(map(_with_bare_words, sentence.prefixes)),
            columns=sentence.columns._replace(upos=None, xpos=None),
        )


def with_cut_prefixes(sentences: Iterable[Sentence], on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """With the finished tree cut off after each word but the last, as the prefixes of a parser that never errs."""
    for sentence in (short_enough(each, on_error) for each in sentences):
        if not sentence.words:
            yield sentence
        elif not (tree := sentence.tree):
            yield sentence.rejected("only brackets have prefixes to draw; use `iparse convert --to ptb`", on_error)
        else:
            lengths = [length for length, pos in enumerate(tree.pos, 1) if pos != TRACE_POS]
            yield replace(sentence, prefixes=[cut_tree(tree, length) for length in lengths[:-1]])


def short_enough(sentence: Sentence, on_error: ErrorHandler) -> Sentence:
    if len(sentence.words) <= MOST_WORDS_WITH_PREFIXES:
        return sentence
    return sentence.rejected(f"prefixes are drawn for up to {MOST_WORDS_WITH_PREFIXES} words", on_error)


def _with_bare_words(tree: Tree) -> Tree:
    return replace(tree, pos=[pos if pos == TRACE_POS else BARE for pos in tree.pos])
