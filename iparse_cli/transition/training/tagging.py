"""Training the tagger, and tagging the training data as it would tag new text."""

import numpy as np
from numpy.typing import NDArray

from iparse_cli.storage.training_run import log
from iparse_cli.transition.config import TaggerConfig
from iparse_cli.transition.numbering import numbered
from iparse_cli.transition.systems import TAGGING
from iparse_cli.transition.tagger import UNTAGGED, PosTagger
from iparse_cli.transition.tokens import Tag, Tokens, encode_sentences
from iparse_cli.transition.training.corpus import Corpus, shuffled_batches
from iparse_cli.transition.training.perceptron import BATCH_SENTENCES, Perceptron


def train_tagger(corpus: Corpus, config: TaggerConfig, seed: int, without: NDArray | None = None) -> PosTagger:
    chance = np.random.default_rng(seed)
    perceptron = Perceptron(config.as_linear(), TAGGING, np.ones((1, len(corpus.inventory.tags)), bool), chance)
    if corpus.start:
        perceptron.start_from(corpus.start.tagger.scorer)
    for _ in range(config.epochs):
        for batch in shuffled_batches(corpus.epoch(chance, without), BATCH_SENTENCES, chance):
            perceptron.learn(corpus.tokens.select(batch), corpus.gold_tags.select(batch), False, exploration=1.0)
    return PosTagger(perceptron.averaged(), corpus.inventory.tags)


class TaggedCorpus:
    """The corpus twice over: with its gold tags, and with tags from taggers that did not see each sentence."""

    def __init__(self, corpus: Corpus, config: TaggerConfig, seed: int) -> None:
        self._size = len(corpus)
        self._share = config.jackknifed_share if max(map(len, corpus.treebanks)) > 1 else 0.0
        gold = [tag for tags in corpus.tags for tag in tags]
        jackknifed = _jackknife(corpus, config, seed) if self._share else gold
        if self._share:
            right = sum(ours[0] == theirs[0] for ours, theirs in zip(jackknifed, gold, strict=True))
            log.info(f"jackknifed tags in {config.folds} folds: UPOS {100 * right / len(gold):.2f}")
        self.tokens = encode_sentences(corpus.words * 2, corpus.vectors).with_tags(numbered(gold + jackknifed))

    def draw(self, sentences: NDArray, chance: np.random.Generator) -> Tokens:
        """These sentences, each with one or the other kind of tags."""
        return self.tokens.select(sentences + self._size * (chance.random(len(sentences)) < self._share))


def _jackknife(corpus: Corpus, config: TaggerConfig, seed: int) -> list[Tag]:
    # A fold is one stretch of each treebank, so that a document's own words are new to its tagger.
    stretches = [np.array_split(treebank, config.folds) for treebank in corpus.treebanks]
    tags = corpus.tags.copy()
    for fold in filter(len, map(np.concatenate, zip(*stretches, strict=True))):
        tagger = train_tagger(corpus, config, seed, without=fold)
        for batch in np.array_split(fold, len(fold) // BATCH_SENTENCES + 1):
            tokens = encode_sentences([corpus.words[sentence] for sentence in batch], corpus.vectors)
            types, ids = tagger(tokens, numbered([UNTAGGED] * tokens.lengths.sum()))
            for sentence, numbers in zip(batch, np.split(ids, tokens.lengths.cumsum()[:-1]), strict=True):
                tags[sentence] = [types[number] for number in numbers]
    return [tag for sentence in tags for tag in sentence]
