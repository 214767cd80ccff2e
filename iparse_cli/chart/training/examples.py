"""Training trees as labelled spans, and the seeded batches that they are dealt into."""

import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from iparse_cli.chart.config import DataConfig
from iparse_cli.errors import UsageError
from iparse_cli.treebank.normalise import Chain, normalise, unary_chains
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.tree import Tree

MAX_TRAINING_WORDS = 500
_BATCHES_SORTED_TOGETHER = 16


class Example(NamedTuple):
    words: list[str]
    pos: list[int]
    labels: dict[tuple[int, int], int]
    treebank: int


def unusable(sentence: Sentence) -> str | None:
    if sentence.tree is None:
        return "not a bracketed tree"
    return f"over {MAX_TRAINING_WORDS} words" if len(sentence.words) > MAX_TRAINING_WORDS else None


def prepared_tree(tree: Tree, renames: Mapping[str, str]) -> Tree:
    """The normalised tree, with labels renamed. An empty new name removes the bracket."""
    tree = normalise(tree)
    renamed = (phrase._replace(label=renames.get(phrase.label, phrase.label)) for phrase in tree.phrases)
    return replace(tree, phrases=[phrase for phrase in renamed if phrase.label])


class Corpus:
    """The examples of several treebanks, with the inventories that number their labels."""

    def __init__(self, treebanks: Sequence[Sequence[Tree]], config: DataConfig, batch_words: int, seed: int) -> None:
        if config.weights and len(config.weights) != len(treebanks):
            raise UsageError(f"data.weights has {len(config.weights)} numbers for {len(treebanks)} treebanks")
        self._config, self._batch_words, self._seed = config, batch_words, seed
        trees = [tree for treebank in treebanks for tree in treebank]
        counts = Counter(labels for tree in trees for labels in unary_chains(tree).values())
        # A rare unary chain is learnt as its outermost label.
        learnt_as = {labels: labels if n >= config.min_label_count else labels[:1] for labels, n in counts.items()}
        self.labels: list[Chain] = [(), *sorted(set(learnt_as.values()))]
        self.pos = sorted({pos for tree in trees for pos in tree.pos})
        label_ids = {labels: self.labels.index(learnt) for labels, learnt in learnt_as.items()}
        pos_ids = {pos: index for index, pos in enumerate(self.pos)}
        self._full_stop = pos_ids.get(".")
        self.treebanks = [
            [
                Example(
                    tree.words,
                    [pos_ids[pos] for pos in tree.pos],
                    {span: label_ids[labels] for span, labels in unary_chains(tree).items()},
                    index,
                )
                for tree in treebank
            ]
            for index, treebank in enumerate(treebanks)
        ]

    def epoch(self, number: int) -> list[list[Example]]:
        """The batches of one epoch, which depend only on the seed and ``number``."""
        chance = random.Random(f"{self._seed} epoch {number}")
        examples = [
            example
            for treebank, weight in zip(
                self.treebanks, self._config.weights or [1.0] * len(self.treebanks), strict=True
            )
            for example in self._share(treebank, weight, number)
        ]
        chance.shuffle(examples)
        # Sorting a few batches at a time saves most padding, and still mixes lengths.
        pools = _cut(examples, self._batch_words * _BATCHES_SORTED_TOGETHER)
        batches = [b for pool in pools for b in _cut(sorted(pool, key=lambda e: len(e.words)), self._batch_words)]
        chance.shuffle(batches)
        return batches

    def informal(self, example: Example, chance: random.Random) -> Example:
        """Now and then, the example as it would be typed in haste."""
        words, pos, labels, treebank = example
        if chance.random() < self._config.lower_case:
            words = [word.lower() for word in words]
        last = len(words) - 1
        if chance.random() < self._config.drop_final_punctuation and last and pos[last] == self._full_stop:
            cut = {(start, min(end, last)): label for (start, end), label in labels.items() if start < last}
            # Unless two phrases would fall together, as a chain that the inventory may lack.
            if len(cut) == len(labels):
                words, pos, labels = words[:last], pos[:last], cut
        return Example(words, pos, labels, treebank)

    def _share(self, treebank: list[Example], weight: float, epoch: int) -> list[Example]:
        """Successive epochs walk round one shuffled order, so a small weight still reaches every tree."""
        order = random.Random(self._seed).sample(treebank, len(treebank))
        count = math.ceil(weight * len(order))
        return [order[index % len(order)] for index in range(epoch * count, (epoch + 1) * count)]


def _cut(examples: list[Example], words: int) -> list[list[Example]]:
    """Consecutive groups of about ``words`` words, evenly, so that no small remainder makes a noisy step."""
    total = sum(len(example.words) for example in examples)
    groups: list[list[Example]] = [[] for _ in range(max(round(total / words), 1))]
    seen = 0
    for example in examples:
        groups[seen * len(groups) // total].append(example)
        seen += len(example.words)
    return [group for group in groups if group]
