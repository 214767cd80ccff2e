"""What a reader may need to know besides its input."""

from typing import NamedTuple

from iparse_cli.segmenting.segmenter import EnglishRules, Segmenter


class ReadSettings(NamedTuple):
    segmenter: Segmenter | None = None
    """The model's. With none, English rules split the text."""
    text_field: str = "text"
    id_field: str = "id"
    word_field: str | None = None
    """Each record is one written word, in this field."""
    blank_lines: bool = False
    """A blank line between bracketed trees is an empty sentence, as where a parser skipped one."""
    bare_words: bool = True
    """A word in a tree needs no bracket of its own, as in ``(NP the dog)``."""
    closing_comments: bool = False
    """The comments after a file's last tree are given too, on an empty sentence."""


DEFAULTS = ReadSettings()


def or_english(segmenter: Segmenter | None) -> Segmenter:
    return segmenter or EnglishRules()
