"""Aligning two CoNLL-U files word by word, by the method of the CoNLL 2018 shared task.

Both files must spell the same text. Tokens are aligned by their place in it; within a stretch of
multiword tokens, words are aligned by their longest common subsequence.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, repeat
from math import inf
from operator import itemgetter

from iparse_cli.data.dependencies import dependency_heads
from iparse_cli.data.sentence import Sentence

ROOT = -1
UNALIGNED = -2

# Unicode's category Zs.
_SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_LONGEST_STRETCH = 1000

Span = tuple[int, int]


@dataclass
class Passage:
    """Consecutive sentences' words, numbered from 0, with their character spans in the text without spaces."""

    sentences: Sequence[Sentence]
    forms: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    upos: list[str] = field(default_factory=list)
    xpos: list[str] = field(default_factory=list)
    feats: list[str] = field(default_factory=list)
    ids: list[int] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    """Without their subtypes."""
    spans: list[Span] = field(default_factory=list)
    in_multiword: set[int] = field(default_factory=set)
    token_spans: list[Span] = field(default_factory=list)
    sentence_spans: list[Span] = field(default_factory=list)

    def __post_init__(self) -> None:
        end = 0
        for sentence in self.sentences:
            before, start = len(self.forms) - 1, end
            if sentence.words:
                self.heads += [before + head if head else ROOT for head in dependency_heads(sentence)]
                self._add_columns(sentence)
            else:  # Text with no words, in the place of a skipped sentence.
                end += len(sentence.text or "")
            for first, last, form, _ in _tokens(sentence):
                span = (end, end + len(form if form.isalnum() else _SPACES.sub("", form)))
                end = span[1]
                self.token_spans.append(span)
                self.spans += [span] * (last - first)
                if last - first > 1:
                    self.in_multiword.update(range(before + 1 + first, before + 1 + last))
            self.sentence_spans.append((start, end))
        self.relations = [relation.partition(":")[0] for relation in self.relations]

    def _add_columns(self, sentence: Sentence) -> None:
        self.forms += sentence.words
        self.ids += range(1, len(sentence.words) + 1)
        self.relations += sentence.arcs.relations if sentence.arcs else []
        own = (self.lemmas, self.upos, self.xpos, self.feats)
        for column, values in zip(own, sentence.columns.filled(len(sentence.words)), strict=True):
            column += values

    def sentence_at(self, character: int) -> int:
        return max(bisect_right(self.sentence_spans, character, key=itemgetter(0)) - 1, 0)

    def start_of(self, word: int) -> float:
        return self.spans[word][0] if word < len(self.spans) else inf

    def is_within(self, word: int, end: int) -> bool:
        """Whether a word belongs to a stretch that ends there. A multiword token need only start inside it."""
        if word >= len(self.spans):
            return False
        return self.spans[word][0] < end if word in self.in_multiword else self.spans[word][1] <= end

    def spelling(self, word: int) -> str:
        form = self.forms[word]
        return (form if word in self.in_multiword else _SPACES.sub("", form)).lower()


def text_without_spaces(sentence: Sentence) -> str:
    if sentence.frame and sentence.frame.other_rows:
        return _SPACES.sub("", "".join([form for _, _, form, _ in sentence.frame.tokens()]))
    return _SPACES.sub("", "".join(sentence.frame.forms if sentence.frame else sentence.words))


def _tokens(sentence: Sentence) -> Iterable[tuple[int, int, str, str]]:
    if sentence.frame and sentence.frame.other_rows:
        return sentence.frame.tokens()
    return zip(count(), count(1), sentence.frame.forms if sentence.frame else sentence.words, repeat(""))


def align(gold: Passage, predicted: Passage) -> list[int]:
    """For each predicted word, its gold word or UNALIGNED. Both sides must spell the same text."""
    partners = [UNALIGNED] * len(predicted.forms)
    ours = theirs = 0
    while theirs < len(gold.forms) and ours < len(predicted.forms):
        if theirs in gold.in_multiword or ours in predicted.in_multiword:
            gold_words, words = _multiword_stretch(gold, theirs, predicted, ours)
            if min(len(words), len(gold_words)) > _LONGEST_STRETCH:
                sentence = predicted.sentences[predicted.sentence_at(predicted.spans[ours][0])]
                raise sentence.error(f"multiword tokens overlap for over {_LONGEST_STRETCH:,} words")
            for gold_at, at in _common_words([*map(gold.spelling, gold_words)], [*map(predicted.spelling, words)]):
                partners[words[at]] = gold_words[gold_at]
            theirs, ours = gold_words.stop, words.stop
        elif gold.spans[theirs] == predicted.spans[ours]:
            partners[ours] = theirs
            theirs, ours = theirs + 1, ours + 1
        elif gold.spans[theirs][0] <= predicted.spans[ours][0]:
            theirs += 1
        else:
            ours += 1
    return partners


def _multiword_stretch(gold: Passage, theirs: int, predicted: Passage, ours: int) -> tuple[range, range]:
    """The fewest words of each file, from here on, that no multiword token sticks out of."""
    if theirs in gold.in_multiword:
        start, end = gold.spans[theirs]
        if ours not in predicted.in_multiword and predicted.spans[ours][0] < start:
            ours += 1
    else:
        start, end = predicted.spans[ours]
        if gold.spans[theirs][0] < start:
            theirs += 1
    first_theirs, first_ours = theirs, ours
    while gold.is_within(theirs, end) or predicted.is_within(ours, end):
        # Take whichever word starts first. A multiword token may lengthen the stretch.
        if gold.start_of(theirs) <= predicted.start_of(ours):
            passage, word = gold, theirs
            theirs += 1
        else:
            passage, word = predicted, ours
            ours += 1
        if word in passage.in_multiword:
            end = max(end, passage.spans[word][1])
    return range(first_theirs, theirs), range(first_ours, ours)


def _common_words(gold: list[str], predicted: list[str]) -> list[tuple[int, int]]:
    """A longest common subsequence. Ties skip the gold word, as in the official scorer."""
    if gold == predicted:
        return [(at, at) for at in range(len(gold))]
    longest = [[0] * (len(predicted) + 1) for _ in range(len(gold) + 1)]
    for i in reversed(range(len(gold))):
        for j in reversed(range(len(predicted))):
            longest[i][j] = max(longest[i + 1][j], longest[i][j + 1], longest[i + 1][j + 1] + (gold[i] == predicted[j]))
    pairs = []
    i = j = 0
    while i < len(gold) and j < len(predicted):
        if gold[i] == predicted[j]:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1
    return pairs
