"""Training the Malt-style parser."""

import numpy as np

from iparse_cli.transition.config import LinearConfig, TransitionRecipe
from iparse_cli.transition.searchers import LinearSearcher
from iparse_cli.transition.training.corpus import Corpus, shuffled_batches
from iparse_cli.transition.training.perceptron import BATCH_SENTENCES, Perceptron
from iparse_cli.transition.training.selection import DevCheck
from iparse_cli.transition.training.tagging import TaggedCorpus


def train_linear(
    recipe: TransitionRecipe, config: LinearConfig, corpus: Corpus, tagged: TaggedCorpus, dev: DevCheck
) -> LinearSearcher:
    chance = np.random.default_rng(recipe.seed)
    perceptron = Perceptron(config, corpus.system, corpus.allowed, chance)
    if corpus.start and isinstance(corpus.start.searcher, LinearSearcher):
        perceptron.start_from(corpus.start.searcher.scorer)
    words = corpus.epoch_words
    best_las = -1.0
    for epoch in range(config.epochs):
        dynamic = recipe.oracle == "dynamic"
        exploration = recipe.exploration if dynamic and epoch else 0.0
        mistakes = sum(
            perceptron.learn(tagged.draw(batch, chance), corpus.gold.select(batch), dynamic, exploration)
            for batch in shuffled_batches(corpus.epoch(chance), BATCH_SENTENCES, chance)
        )
        searcher = LinearSearcher(perceptron.averaged(), corpus.system, corpus.allowed)
        las, summary = dev.scores(searcher, 1)
        dev.report("epoch", epoch, config.epochs, mistakes / words, words, summary)
        if las >= best_las:
            best_las, best = las, searcher
    return best
