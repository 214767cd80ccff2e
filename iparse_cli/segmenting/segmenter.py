"""What a model supplies so that raw text can be read."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from iparse_cli.data.escapes import visible
from iparse_cli.data.sentence import Offsets
from iparse_cli.segmenting.english_sentences import sentence_ranges
from iparse_cli.segmenting.english_tokens import tokenise


class Segment(NamedTuple):
    """The words of one sentence, and where each is written in the text that was segmented.

    The words of a learnt multiword token, such as French ``aux``, all have the token's offsets. A word that was
    wrapped has offsets around both its parts, and is spelt as it would be on one line.
    """

    words: list[str]
    offsets: Offsets

    @classmethod
    def of(cls, text: str, offsets: Offsets) -> Segment:
        return cls([text[start:end] for start, end in offsets], offsets)


class Segmenter(Protocol):
    is_english: bool
    """Whether its words are those of the English token rules, which can split a stream chunk by chunk."""

    def words(self, sentence: str) -> Segment:
        """The words of a text that is known to be one sentence."""

    def sentences(self, paragraph: str) -> Iterator[Segment]:
        """The sentences of running text, which keeps its line breaks."""


class EnglishRules:
    """For a model that has no segmenter of its own, and for text that is read without a model."""

    is_english = True

    def words(self, sentence: str) -> Segment:
        return Segment.of(sentence, tokenise(sentence))

    def sentences(self, paragraph: str) -> Iterator[Segment]:
        words, offsets = self.words(paragraph)
        for first, end in sentence_ranges(words if paragraph.isascii() else list(map(visible, words)), offsets):
            yield Segment(words[first:end], offsets[first:end])
