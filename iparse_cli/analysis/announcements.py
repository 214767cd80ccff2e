"""Where a treebank says that a new document begins."""

import re

from iparse_cli.data.sentence import Sentence

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*\S))?")


def announced_document(sentence: Sentence) -> str | None:
    """The id in the sentence's ``# newdoc``, which is empty if it gives none."""
    comments = sentence.frame.comments if sentence.frame else sentence.comments or ()
    return next((found[1] or "" for found in map(_NEW_DOCUMENT.match, comments) if found), None)
