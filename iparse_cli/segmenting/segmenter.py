"""What a model supplies so that raw text can be read."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from iparse_cli.data.escapes import visible
from iparse_cli.data.sentence import Offsets
from iparse_cli.segmenting.english_sentences import sentence_ranges
from iparse_cli.segmenting.english_tokens import tokenise


class Segment(NamedTuple):
    """The words of one sentence, and where each is written in the text that was segmented.

    The words of a multiword token that cannot be cut apart, such as French ``aux``, all have the token's offsets.
    """

    words: list[str]
    offsets: Offsets


class Segmenter(Protocol):
    def words(self, sentence: str) -> Segment:
        """The words of a text that is known to be one sentence."""

    def sentences(self, paragraph: str) -> Iterator[Segment]:
        """The sentences of running text, which keeps its line breaks."""


class EnglishRules:
    def words(self, sentence: str) -> Segment:
        offsets = tokenise(sentence)
        return Segment([sentence[start:end] for start, end in offsets], offsets)

    def sentences(self, paragraph: str) -> Iterator[Segment]:
        words, offsets = self.words(paragraph)
        for first, end in sentence_ranges(words if paragraph.isascii() else list(map(visible, words)), offsets):
            yield Segment(words[first:end], offsets[first:end])
