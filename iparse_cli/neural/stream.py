"""Parsing a sentence as it arrives, with the encoder's keys and values kept from word to word."""

from collections.abc import Callable, Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from iparse_cli.data.prefixes import MAX_PREFIXED_WORDS
from iparse_cli.data.sentence import MAX_WORDS, Sentence
from iparse_cli.data.tree import Phrase, Tree
from iparse_cli.data.words import Arcs
from iparse_cli.errors import DataError
from iparse_cli.neural.encoders.lexical import LexicalEncoder
from iparse_cli.neural.encoders.pieces import PieceBatch, PieceSplitter
from iparse_cli.neural.stages import TagAssigner, TreeBuilder


class Step(NamedTuple):
    word: str
    tag: int
    tree: Tree | None
    """The provisional tree of the words so far, whose ``is_open`` marks the phrases that may go on."""
    arcs: Arcs | None = None
    """The provisional dependencies, if the model has them. A word that still waits for its head has head 0."""

    @property
    def open_phrases(self) -> list[Phrase]:
        """Outermost first."""
        return list(compress(self.tree.phrases, self.tree.is_open or [])) if self.tree else []


class Stream:
    """``push`` each token of a sentence, then ``end`` it; the next sentence can follow at once."""

    def __init__(
        self,
        tagger: TagAssigner,
        read_out: Callable[[Sentence], Iterator[Sentence]],
        build_prefixes: TreeBuilder | None,
    ) -> None:
        self._tagger, self._read_out, self._build_prefixes = tagger, read_out, build_prefixes
        self.most_words = MAX_PREFIXED_WORDS if build_prefixes else MAX_WORDS
        self.reset()

    def push(self, word: str) -> Step:
        """The tag of the next token, which is never revised."""
        if not word:
            raise DataError("a word is empty")
        if len(self._words) == self.most_words:
            raise DataError(f"this sentence is over the limit of {self.most_words:,} words")
        (tag,) = self._tagger.encoding.runner.map(lambda words: list(map(self._tag, words)), [word], [1])
        self._words.append(word)
        self._tags.append(tag)
        if self._build_prefixes is None:
            return Step(word, tag, None)
        (prediction,) = self._build_prefixes.predict([self._tags])
        return Step(word, tag, prediction.tree(self._words.copy()), prediction.arcs)

    def end(self) -> Sentence:
        """The finished sentence, with its tags and its tree."""
        sentence = Sentence(self._words, tags=self._tags)
        self.reset()
        return next(self._read_out(sentence))

    def reset(self) -> None:
        """Forget the sentence so far."""
        self._words: list[str] = []
        self._tags: list[int] = []
        self._row: list[int] = []

    def _tag(self, word: str) -> int:
        splitter, encoder = self._tagger.encoding.splitter, self._tagger.encoding.word_vectors.encoder
        (pieces,) = splitter.split([word])
        if isinstance(encoder, LexicalEncoder) or not isinstance(splitter, PieceSplitter):
            return int(self._tagger.tags(encoder(splitter.batch([[pieces]]))))
        fresh = splitter.next_row(self._row, pieces) if self._row else splitter.start
        if fresh is not None:
            self._row, self._encode = [], encoder.stream()
        part = [*(fresh or ()), *pieces]
        self._row += part
        return int(self._tagger.tags(self._encode(PieceBatch(np.array(part), [len(part)], np.array([len(part) - 1])))))
