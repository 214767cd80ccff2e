"""Dependency treebanks as arrays, ready for the oracles."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from iparse_cli.data.memo import Memo
from iparse_cli.data.sentence import Sentence
from iparse_cli.storage.training_run import log
from iparse_cli.transition.config import Inventory, TransitionRecipe
from iparse_cli.transition.model import TransitionModel, label_masks
from iparse_cli.transition.oracles import gold_trees
from iparse_cli.transition.pseudo_projective import LIFT_MARK, encode_lifts
from iparse_cli.transition.systems import system_code
from iparse_cli.transition.tokens import PretrainedVectors, Tag, encode_sentences

_WORDS_FOR_EACH_LIFT = 40_000


def tags_of(sentence: Sentence) -> Iterator[Tag]:
    _, upos, xpos, _ = sentence.columns.filled(len(sentence.words))
    return zip(upos, xpos, strict=True)


class Corpus:
    """Numbered for the model to ``start`` from, if there is one: new tags and labels come after its own."""

    def __init__(
        self,
        treebanks: Sequence[Sequence[Sentence]],
        recipe: TransitionRecipe,
        vectors: PretrainedVectors,
        start: TransitionModel | None,
        rules: list[str],
    ) -> None:
        self.start = start
        sentences = [sentence for treebank in treebanks for sentence in treebank]
        self.treebanks = np.split(np.arange(len(sentences)), np.cumsum(list(map(len, treebanks)))[:-1])
        """The numbers of each treebank's sentences."""
        self._weights = recipe.data.weights or [1.0] * len(treebanks)
        self.words = [sentence.words for sentence in sentences]
        shared: Memo[Tag, Tag] = Memo(lambda tag: tag)  # One object for each tag, and not for each word.
        self.tags = [list(map(shared.__getitem__, tags_of(sentence))) for sentence in sentences]
        self.vectors = vectors
        self.tokens = encode_sentences(self.words, vectors)

        trees = [sentence.arcs for sentence in sentences if sentence.arcs]
        projective = [encode_lifts(*tree) for tree in trees]
        crossing = sum(tree != lifted for tree, lifted in zip(trees, projective, strict=True))
        lifts = recipe.non_projective == "lift"
        remedy = "pseudo-projective lifting" if lifts else "the swap transition"
        log.info(f"{crossing:,} of {len(trees):,} sentences non-projective{f', handled by {remedy}' * bool(crossing)}")
        heads, labels = zip(*(_without_rare_lifts(projective) if lifts else trees), strict=True)
        arcs = {
            (label, head == 0) for tree in zip(labels, heads, strict=True) for label, head in zip(*tree, strict=True)
        }
        old = start.inventory if start else Inventory([], [], [], [], swaps=False)
        self.inventory = Inventory(
            tags=_extended(old.tags, (tag for tags in self.tags for tag in tags)),
            labels=_extended(old.labels, (label for label, _ in arcs)),
            root_labels=_extended(old.root_labels, (label for label, is_root in arcs if is_root)),
            word_labels=_extended(old.word_labels, (label for label, is_root in arcs if not is_root)),
            swaps=old.swaps or (crossing > 0 and not lifts),
            rules=rules,
        )
        self.system = system_code(recipe.system, self.inventory.swaps)
        self.allowed = label_masks(self.inventory)
        label_ids = {label: number for number, label in enumerate(self.inventory.labels)}
        self.gold = gold_trees(heads, [[label_ids[label] for label in tree] for tree in labels])
        tag_ids = {tag: number for number, tag in enumerate(self.inventory.tags)}
        self.gold_tags = self.gold.with_labels([tag_ids[tag] for tags in self.tags for tag in tags])

    def __len__(self) -> int:
        return len(self.words)

    def epoch(self, chance: np.random.Generator, without: NDArray | None = None) -> NDArray:
        """The sentences of one epoch: each treebank as many times as its weight, with a fresh sample for a fraction."""
        drawn = [
            np.resize(chance.permutation(treebank), math.ceil(weight * len(treebank)))
            for treebank, weight in zip(self.treebanks, self._weights, strict=True)
        ]
        sentences = np.concatenate(drawn)
        return sentences if without is None else sentences[~np.isin(sentences, without)]

    @property
    def epoch_words(self) -> float:
        shares = zip(self.treebanks, self._weights, strict=True)
        return sum(weight * self.tokens.lengths[treebank].sum() for treebank, weight in shares)


def _extended[Entry: (str, Tag)](known: list[Entry], found: Iterable[Entry]) -> list[Entry]:
    return known + sorted(set(found).difference(known))


def _without_rare_lifts(trees: list[tuple[list[int], list[str]]]) -> list[tuple[list[int], list[str]]]:
    """Each kind of lift is a label of its own, which costs time at every step; one too rare to learn is unmarked."""
    counts = Counter(label for _, labels in trees for label in labels)
    least = counts.total() // _WORDS_FOR_EACH_LIFT
    kept = {label: label if count >= least else label.partition(LIFT_MARK)[0] for label, count in counts.items()}
    return [(heads, [kept[label] for label in labels]) for heads, labels in trees]


def shuffled_batches(sentences: NDArray, size: int, chance: np.random.Generator) -> Iterator[NDArray]:
    order = chance.permutation(sentences)
    return (order[start : start + size] for start in range(0, len(order), size))
