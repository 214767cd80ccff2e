"""Blank CoNLL-U tables for sentences that came from text or from brackets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from iparse_cli.treebank.escapes import conllu_form
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.table import MISC, UNSET, Row, Table

# The second parts of English multiword tokens: do|n't, Ann|'s, can|not, gon|na.
_CLITIC = re.compile(r"n['’]?t|['’](s|m|d|re|ve|ll)|not|na|ta", re.IGNORECASE)
_BLANK_COLUMNS = [UNSET] * 8


def with_tables(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Give a table to each sentence that lacks one.

    ``sent_id`` counts empty sentences too, so for one sentence a line it is the line number.
    """
    for number, sentence in enumerate(sentences, 1):
        yield replace(sentence, table=_table(sentence, number)) if sentence.words and not sentence.table else sentence


def _table(sentence: Sentence, sent_id: int) -> Table:
    forms = list(map(conllu_form, sentence.words))
    offsets = sentence.offsets
    rows: list[Row] = []
    first = 0
    for end in range(1, len(forms) + 1):
        touches_next = offsets is not None and end < len(forms) and offsets[end][0] == offsets[end - 1][1]
        if touches_next and forms[end - 1][-1].isalnum() and _CLITIC.fullmatch(forms[end]):
            continue
        token_row = len(rows)
        if end - first > 1:
            rows.append([f"{first + 1}-{end}", "".join(forms[first:end]), *_BLANK_COLUMNS])
        for index in range(first, end):
            rows.append([str(index + 1), forms[index], *_BLANK_COLUMNS])
        if touches_next:
            rows[token_row][MISC] = "SpaceAfter=No"
        first = end
    table = Table([f"# sent_id = {sent_id}"], rows)
    table.comments.append(f"# text = {table.text()}")
    return table
