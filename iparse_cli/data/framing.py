"""CoNLL-U frames for sentences that came from text or from brackets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from iparse_cli.data.escapes import conllu_form
from iparse_cli.data.frame import Frame
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNSET

# The second parts of English multiword tokens: do|n't, Ann|'s, can|not, gon|na.
_CLITIC = re.compile(r"n['’]?t|['’](s|m|d|re|ve|ll)|not|na|ta", re.IGNORECASE)
_NO_SPACE = "SpaceAfter=No"


def with_frames(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Give a frame to each sentence that lacks one.

    ``sent_id`` counts empty sentences too, so for one sentence a line it is the line number.
    """
    for number, sentence in enumerate(sentences, 1):
        yield replace(sentence, frame=_frame(sentence, number)) if sentence.words and not sentence.frame else sentence


def _frame(sentence: Sentence, sent_id: int) -> Frame:
    forms = list(map(conllu_form, sentence.words))
    frame = Frame([f"# sent_id = {sent_id}"], forms, [UNSET] * len(forms))
    touches_next = [end == start for (_, end), (start, _) in pairwise(sentence.offsets or ())]
    touches_next += [False] * (len(forms) - len(touches_next))
    written, first = [], 0
    for end, touches in enumerate(touches_next, 1):
        written.append(forms[end - 1] if touches else forms[end - 1] + " ")
        if touches and forms[end - 1][-1].isalnum() and _CLITIC.fullmatch(forms[end]):
            continue
        if end - first > 1:
            row = [f"{first + 1}-{end}", "".join(forms[first:end]), *[UNSET] * 7, _NO_SPACE if touches else UNSET]
            frame.other_rows.append((first, row))
        elif touches:
            frame.misc[first] = _NO_SPACE
        first = end
    frame.comments.append(f"# text = {''.join(written)[:-1]}")
    return frame
