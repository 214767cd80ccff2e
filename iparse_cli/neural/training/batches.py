"""Turning a step's sentences into arrays. This touches no device, so other processes can do it for a GPU."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from iparse_cli.data.normalise import unary_chains
from iparse_cli.data.prefixes import cut_sentence
from iparse_cli.data.sentence import Sentence
from iparse_cli.neural.config import ChartRecipe
from iparse_cli.neural.decoders.arrays import Indices
from iparse_cli.neural.encoders.splitting import Splitter
from iparse_cli.neural.heads.head import Head
from iparse_cli.neural.readout import ReadOut
from iparse_cli.neural.training.corpus import Corpus

# So that a model which takes parts of speech can also do without them.
_SHARE_WITHOUT_POS = 0.3


class Lesson(NamedTuple):
    """What the read-out is to make of some sentences, or of their prefixes."""

    lengths: Indices
    treebanks: Indices
    targets: dict[str, list[Indices]]
    """By head, for the heads that any of the sentences is annotated for."""


class Batch(NamedTuple):
    words: Any
    """The encoder's input."""
    whole: Lesson
    prefixes: Lesson | None
    prefix_words: Indices
    """The places of the prefixes' words among the batch's."""


class Step(NamedTuple):
    number: int
    sentences: Indices


class BatchMaker:
    def __init__(self, corpus: Corpus, recipe: ChartRecipe, readout: ReadOut, splitter: Splitter) -> None:
        self._corpus, self._recipe, self._readout, self._splitter = corpus, recipe, readout, splitter

    def __getitem__(self, step: Step) -> Batch:
        chance = random.Random(f"{self._recipe.training.seed} batch {step.number}")
        sentences = [self._informal(self._corpus.sentences[index], chance) for index in step.sentences]
        dropout = self._recipe.encoder.subword_dropout
        split = [
            self._splitter.split(s.words, s.columns.xpos if chance.random() > _SHARE_WITHOUT_POS else None, dropout)
            for s in sentences
        ]
        # A CPU attends to neighbours of one length together.
        order = np.argsort([self._splitter.size(words) for words in split], kind="stable")
        sentences = [sentences[index] for index in order]
        whole = _lesson(self._readout.named_heads(), sentences, self._corpus.treebank_of[step.sentences[order]])
        return Batch(
            self._splitter.batch([split[index] for index in order]), whole, *self._prefixes(sentences, whole, chance)
        )

    def _informal(self, sentence: Sentence, chance: random.Random) -> Sentence:
        """Now and then, the sentence as it would be typed in haste."""
        data = self._recipe.data
        if chance.random() < data.lower_case:
            sentence = replace(sentence, words=[word.lower() for word in sentence.words])
        if chance.random() < data.drop_final_punctuation and _can_lose_last_word(sentence):
            return cut_sentence(sentence, len(sentence.words) - 1)
        return sentence

    def _prefixes(
        self, sentences: list[Sentence], whole: Lesson, chance: random.Random
    ) -> tuple[Lesson | None, Indices]:
        share = self._recipe.data.prefixes if self._readout.prefix else 0
        chosen = [index for index in range(len(sentences)) if chance.random() < share]
        if not chosen:
            return None, np.zeros(0, np.int64)
        cuts = [cut_sentence(sentences[index], chance.randint(1, len(sentences[index].words))) for index in chosen]
        lesson = _lesson(self._readout.named_heads(prefixes=True), cuts, whole.treebanks[chosen])
        starts, own_starts = (lengths.cumsum() - lengths for lengths in (whole.lengths, lesson.lengths))
        return lesson, np.arange(lesson.lengths.sum()) + np.repeat(starts[chosen] - own_starts, lesson.lengths)


def _lesson(heads: Mapping[str, Head], sentences: Sequence[Sentence], treebanks: Indices) -> Lesson:
    targets = {name: arrays for name, head in heads.items() if (arrays := head.targets(sentences))}
    return Lesson(np.array([len(sentence.words) for sentence in sentences]), treebanks, targets)


def _can_lose_last_word(sentence: Sentence) -> bool:
    """Whether it is a stop that heads nothing, and without which no two phrases fall together as a new chain."""
    count = len(sentence.words)
    xpos, upos = sentence.columns.xpos, sentence.columns.upos
    is_stop = (xpos and xpos[-1] == ".") or (upos and upos[-1] == "PUNCT" and sentence.words[-1] in ".?!")
    if count == 1 or not is_stop or (sentence.arcs and count in sentence.arcs.heads):
        return False
    cut = cut_sentence(sentence, count - 1).tree
    return not (sentence.tree and cut) or len(unary_chains(cut)) == len(unary_chains(sentence.tree))
