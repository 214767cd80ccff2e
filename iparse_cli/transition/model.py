"""A whole transition model in memory: tagger and parser, from words to analysed sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from iparse_cli.batching import map_batches, plan_batches
from iparse_cli.transition.config import Inventory
from iparse_cli.transition.pseudo_projective import LIFT_MARK, decode_lifts
from iparse_cli.transition.searchers import Derivation, LinearSearcher, NetworkSearcher
from iparse_cli.transition.systems import HEAD, LABEL, word_values
from iparse_cli.transition.tagger import UNTAGGED, Tagger
from iparse_cli.transition.tokens import Tag, WordVectors, encode_words
from iparse_cli.transition.trace import format_trace
from iparse_cli.treebank.given_tags import given_tags
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.table import Analysis

WINDOW_WORDS = 12_000
"""How much to analyse at once: more saves work on repeated words, and costs memory."""

_PADDED_STATE_WORDS = 150_000


def label_masks(inventory: Inventory) -> NDArray:
    """The labels that a WORD_ARC may take, and those that a ROOT_ARC may."""
    kinds = (inventory.word_labels or inventory.labels, inventory.root_labels)
    return np.array([np.isin(inventory.labels, labels) for labels in kinds])


@dataclass
class TransitionModel:
    inventory: Inventory
    vectors: WordVectors
    tagger: Tagger
    searcher: LinearSearcher | NetworkSearcher

    def analyse(
        self,
        sentences: Sequence[Sentence],
        keep_tags: bool | None,
        width: int = 1,
        *,
        batch_size: int | None = None,
        trace: bool = False,
    ) -> list[Sentence]:
        """Fill in the tables of sentences that have words and tables."""
        tokens = encode_words([sentence.words for sentence in sentences], self.vectors)
        tags = self.tagger(tokens, _tags_to_keep(sentences, keep_tags))
        tokens = tokens.with_tags(tags)
        self.searcher.prepare(tokens)

        def parse(indices: list[int]) -> list[tuple[list[int], list[str], Derivation]]:
            batch = tokens.select(np.array(indices))
            derivations: list[Derivation] = [[] for _ in indices]
            states = self.searcher.search(batch, width, derivations if trace else None)
            heads = word_values(states, HEAD).tolist()
            labels = list(map(self.inventory.labels.__getitem__, word_values(states, LABEL).tolist()))
            spans = pairwise(accumulate(batch.lengths.tolist(), initial=0))
            return [(heads[a:b], labels[a:b], moves) for (a, b), moves in zip(spans, derivations, strict=True)]

        plan = plan_batches(tokens.lengths.tolist(), _PADDED_STATE_WORDS // width, batch_size)
        upos, xpos = zip(*tags, strict=True)
        analysed, end = [], 0
        for sentence, (heads, labels, moves) in zip(
            sentences, map_batches(parse, range(len(sentences)), plan), strict=True
        ):
            if LIFT_MARK in "".join(labels):
                heads, labels = decode_lifts(heads, labels)
            start, end = end, end + len(heads)
            assert sentence.table is not None
            table = sentence.table.with_analysis(Analysis(upos[start:end], xpos[start:end], heads, labels))
            parsed = Sentence(
                sentence.words, sentence.source, sentence.line, sentence.text, sentence.offsets, table=table
            )
            if trace:
                parsed.trace = format_trace(self.searcher.system, sentence.words, moves, self.inventory.labels)
            analysed.append(parsed)
        return analysed


def _tags_to_keep(sentences: Sequence[Sentence], keep_tags: bool | None) -> list[Tag] | None:
    given = [given_tags(sentence, keep_tags) for sentence in sentences]
    if not any(given):
        return None
    return [
        tag for tags, sentence in zip(given, sentences, strict=True) for tag in tags or [UNTAGGED] * len(sentence.words)
    ]
