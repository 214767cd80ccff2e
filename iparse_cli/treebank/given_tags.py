"""Which parts of speech in the input are the user's own, to be kept."""

from operator import itemgetter

from iparse_cli.treebank.normalise import normalise
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.table import UNSET, UPOS, XPOS

_TAGS_OF_ROW = itemgetter(UPOS, XPOS)


def given_tags(sentence: Sentence, keep_tags: bool | None) -> list[tuple[str, str]] | None:
    """UPOS and XPOS for each word, ``_`` where one is not given.

    By default only unparsed CoNLL-U gives any, so that parsing a gold file cannot inflate a score.
    """
    if keep_tags and sentence.tree:
        return [(UNSET, pos) for pos in normalise(sentence.tree).pos]
    if sentence.table is None or keep_tags is False or (keep_tags is None and sentence.table.is_parsed):
        return None
    tags = list(map(_TAGS_OF_ROW, sentence.table.word_rows))
    return None if tags.count((UNSET, UNSET)) == len(tags) else tags
