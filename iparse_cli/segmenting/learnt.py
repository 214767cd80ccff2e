"""The segmenter that training gives a model."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from iparse_cli.data.memo import Memo
from iparse_cli.data.sentence import Offsets
from iparse_cli.segmenting import english_tokens
from iparse_cli.segmenting.classifier import Features, Weights, log_odds
from iparse_cli.segmenting.context import STOPS, TokenContext
from iparse_cli.segmenting.english_sentences import corrected_starts
from iparse_cli.segmenting.layout import Passage, passages
from iparse_cli.segmenting.learnt_tokens import LearntTokeniser, split_at_punctuation
from iparse_cli.segmenting.line_ends import LineJoiner
from iparse_cli.segmenting.multiword import Multiwords, key_of
from iparse_cli.segmenting.segmenter import Segment
from iparse_cli.segmenting.typography import ShownTokens, view_of

TOKENS, SENTENCES, JOINS, MULTIWORDS = "tokens", "sentences", "joins", "multiwords"
"""The classifiers: where tokens are cut, and whether one begins a sentence, goes on a word, or is several words."""

_CLOSING = STOPS + ",;:)]}\"'”’»，、；：）」』》"
_MOST_TOKENS_FOR_A_STOP = 100
_EARLY_BREAK = 4.0
"""What a line that ends early adds to the log odds of a new sentence."""


@dataclass
class Conventions:
    """All that is learnt from a treebank besides weights."""

    tokens: Literal["english", "learnt", "punctuation"]
    vocabulary: set[str]
    has_stops: bool
    """Whether the treebank ends sentences with punctuation."""
    classes: dict[str, str]
    compounds: set[str]
    multiwords: Multiwords


class LearntSegmenter:
    def __init__(self, conventions: Conventions, weights: dict[str, Weights]) -> None:
        self.conventions, self.weights = conventions, weights
        self.is_english = conventions.tokens == "english"
        self.context = TokenContext(conventions.classes)
        self._joiner = LineJoiner(conventions.classes, conventions.compounds)
        self._words_of = Memo(conventions.multiwords.words_of)
        self.tokenise: Callable[[str], Offsets] = split_at_punctuation
        if self.is_english:
            self.tokenise = english_tokens.tokenise_prose
        elif conventions.tokens == "learnt":
            self.tokenise = LearntTokeniser(weights[TOKENS], conventions.vocabulary)

    def __reduce__(self) -> tuple[type, tuple]:
        return LearntSegmenter, (self.conventions, self.weights)

    def words(self, sentence: str) -> Segment:
        if self.is_english:
            return Segment.of(sentence, english_tokens.tokenise(sentence))
        return next(self._segments(Passage(sentence, is_one_sentence=True)), Segment([], []))

    def sentences(self, paragraph: str) -> Iterator[Segment]:
        for passage in passages(paragraph, self._joiner):
            yield from self._segments(passage)

    def _segments(self, passage: Passage) -> Iterator[Segment]:
        words, offsets = Segment.of(passage.text, self.tokenise(passage.text))
        if not words:
            return
        view = view_of(passage.text, words, offsets, passage.marker_end)
        features = self.context.features(view.words, view.is_spaced)
        starts = [] if passage.is_one_sentence else self._starts(passage, offsets, view, features)
        joined = {at for at in self._chosen(JOINS, view, features) if at and offsets[at - 1][1] < offsets[at][0]}
        several = set(self._chosen(MULTIWORDS, view, features))
        offsets = passage.in_paragraph(offsets)
        for first, end in pairwise([0, *(at for at in starts if at not in joined), len(words)]):
            if joined or self.conventions.multiwords.expansions:
                yield self._regrouped(words, offsets, range(first, end), joined, several)
            else:
                yield Segment(words[first:end], offsets[first:end])

    def _starts(self, passage: Passage, offsets: Offsets, view: ShownTokens, features: Features) -> list[int]:
        """The tokens after the first that begin a sentence."""
        if not self.conventions.has_stops and _is_punctuated(view.words):
            return _after_stops(view)
        scores = log_odds(self.weights[SENTENCES], features)[:, 0]
        for character in passage.early_breaks:
            at = bisect_left(view.places, bisect_left(offsets, (character, 0)))
            scores[at : at + 1] += _EARLY_BREAK
        chosen = [at for at in np.flatnonzero(scores > 0).tolist() if at and _may_begin(view, at)]
        return [view.places[at] for at in (corrected_starts(view.words, chosen) if self.is_english else chosen)]

    def _chosen(self, question: str, view: ShownTokens, features: Features) -> list[int]:
        if question not in self.weights:
            return []
        return [view.places[at] for at in np.flatnonzero(log_odds(self.weights[question], features) > 0).tolist()]

    def _regrouped(
        self, tokens: list[str], offsets: Offsets, span: range, joined: set[int], several: set[int]
    ) -> Segment:
        """The words of a sentence, some of which take several tokens, or share one."""
        words: list[str] = []
        places: Offsets = []
        for at in span:
            token = tokens[at]
            if at in joined and words and not self._words_of[tokens[at - 1]]:
                words[-1] += " " + token
                places[-1] = places[-1][0], offsets[at][1]
            elif (parts := self._words_of[token]) and (
                at in several or key_of(token) not in self.conventions.multiwords.ambiguous
            ):
                words += parts
                places += [offsets[at]] * len(parts)
            else:
                words.append(token)
                places.append(offsets[at])
        return Segment(words, places)


def _may_begin(view: ShownTokens, at: int) -> bool:
    """Whatever a small treebank suggests, punctuation that closes stays with the word that it touches."""
    return view.is_spaced[at] or view.words[at][0] not in _CLOSING


def _is_punctuated(words: list[str]) -> bool:
    """Thai ends no sentence with a stop, yet has one now and then, as in an abbreviation."""
    return sum(word[-1] in STOPS for word in words) * _MOST_TOKENS_FOR_A_STOP >= len(words)


def _after_stops(view: ShownTokens) -> list[int]:
    """The first token after each stop and whatever touches it, except after an initial."""
    starts, has_ended = [], False
    for place, before, word, is_spaced in zip(view.places, ["", *view.words], view.words, view.is_spaced, strict=False):
        if has_ended and is_spaced:
            starts.append(place)
        is_initial = word == "." and len(before) == 1 and before.isupper()
        has_ended = (word[-1] in STOPS and not is_initial) or (has_ended and not is_spaced)
    return starts
