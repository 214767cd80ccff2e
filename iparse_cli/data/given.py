"""Keeping what the user gave apart from what a model predicts."""

from dataclasses import replace

from iparse_cli.data.escapes import escape
from iparse_cli.data.framing import with_frames
from iparse_cli.data.sentence import Leaves, Sentence
from iparse_cli.data.words import NO_COLUMNS, Columns


def as_parser_input(sentence: Sentence, keep_tags: bool | None) -> Sentence:
    """The sentence with no analysis, and with the word columns that are to be kept in ``given``.

    By default a parsed treebank gives only its words, so that parsing a gold file cannot inflate a score.
    """
    if not (sentence.is_parsed or sentence.frame or any(sentence.columns)):
        return sentence
    if keep_tags:
        given = sentence.columns.over(Columns(xpos=sentence.pos))
    elif keep_tags is None:
        given = sentence.given if sentence.is_parsed else sentence.columns.over(sentence.given)
    else:
        given = NO_COLUMNS
    if sentence.comments or sentence.leaves:
        sentence = _without_markup(sentence)
    frame = sentence.frame and sentence.frame.without_enhanced_graph()
    return replace(sentence, tree=None, arcs=None, columns=NO_COLUMNS, given=given, frame=frame)


def _without_markup(sentence: Sentence) -> Sentence:
    """A parser's brackets are one tree to a line, spelt as the gold file is. CoNLL-U still gets the sentence's id."""
    framed = sentence if sentence.id is None else next(with_frames([sentence]))
    return replace(framed, comments=None, leaves=sentence.leaves and Leaves(sentence.leaves.spellings))


def with_given_kept(parsed: Sentence) -> Sentence:
    """A parser's output, with the user's own values in its columns and on its leaves."""
    if parsed.given == NO_COLUMNS:
        return parsed
    columns, tree = parsed.given.over(parsed.columns), parsed.tree
    if tree and parsed.given.xpos and columns.xpos:
        tree = replace(tree, pos=list(map(escape, columns.xpos)))
    return replace(parsed, columns=columns, tree=tree)
