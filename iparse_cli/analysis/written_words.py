"""The user's own words, as whitespace separates them, and the tokens that make up each."""

from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from iparse_cli.data.sentence import Offsets, Sentence
from iparse_cli.data.tree import Phrase


class WrittenWord(NamedTuple):
    text: str
    tokens: slice


def written_words(sentence: Sentence) -> list[WrittenWord]:
    """Brackets record no spacing, so there each token is a word."""
    if not sentence.words:
        return []
    ends = [end for end, is_spaced in enumerate(_spaces_after(sentence), 1) if is_spaced]
    without_traces = replace(sentence, tree=None)
    return [
        WrittenWord(without_traces.text_of(Phrase("", start, end)), slice(start, end))
        for start, end in pairwise([0, *ends])
    ]


def token_offsets(sentence: Sentence) -> Offsets:
    """Where there was no input text, they index the tokens joined with the spacing that is known."""
    if sentence.offsets:
        return sentence.offsets
    starts = accumulate(map(sum, zip(map(len, sentence.words), _spaces_after(sentence), strict=True)), initial=0)
    return [(start, start + len(word)) for word, start in zip(sentence.words, starts, strict=False)]


def _spaces_after(sentence: Sentence) -> list[bool]:
    if sentence.text and sentence.offsets:
        gaps = (sentence.text[end:start] for (_, end), (start, _) in pairwise(sentence.offsets))
        return [*(any(map(str.isspace, gap)) for gap in gaps), True]
    if not sentence.frame:
        return [True] * len(sentence.words)
    spaced = {token.end for token in sentence.frame.tokens() if token.has_space_after}
    return [*(number in spaced for number in range(1, len(sentence.words))), True]
