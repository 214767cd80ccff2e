"""A whole transition model in memory: tagger and parser, from words to analysed sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from iparse_cli.batching import map_batches, plan_batches
from iparse_cli.data.given import as_parser_input
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.windows import windows
from iparse_cli.data.words import Arcs, Columns
from iparse_cli.transition.config import Inventory
from iparse_cli.transition.numbering import Numbered, Numbering
from iparse_cli.transition.pseudo_projective import LIFT_MARK, decode_lifts
from iparse_cli.transition.searchers import Derivation, LinearSearcher, NetworkSearcher
from iparse_cli.transition.systems import HEAD, LABEL, word_values
from iparse_cli.transition.tagger import Tagger
from iparse_cli.transition.tokens import Tag, Tokens, WordVectors, encode_words
from iparse_cli.transition.trace import format_trace

_PADDED_STATE_WORDS = 150_000

_thread_pools = cache(ThreadpoolController)


class _Parse(NamedTuple):
    heads: list[int]
    labels: list[str]
    derivation: Derivation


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
        sentences: Iterable[Sentence],
        keep_tags: bool | None,
        width: int = 1,
        *,
        batch_size: int | None = None,
        trace: bool = False,
    ) -> Iterator[Sentence]:
        """Give the sentences tags and arcs. Empty sentences pass through."""
        words: Numbering[str] = Numbering()
        given: Numbering[Tag] = Numbering()

        def noted(sentence: Sentence) -> Sentence:
            # As each is read, while its strings are still in the processor's cache.
            words.extend(sentence.words)
            sentence = as_parser_input(sentence, keep_tags)
            _, upos, xpos, _ = sentence.given.filled(len(sentence.words))
            given.extend(zip(upos, xpos, strict=True))
            return sentence

        for window in windows(map(noted, sentences), self.searcher.window_words):
            if lengths := [len(sentence.words) for sentence in window if sentence.words]:
                tokens = encode_words(words.take(), lengths, self.vectors)
                tags = self.tagger(tokens, given.take())
                tokens = tokens.with_tags(tags)
                self.searcher.prepare(tokens)
                plan = plan_batches(lengths, _PADDED_STATE_WORDS // width, batch_size)
                # The matrices are so small that more threads would only spin.
                with _thread_pools().limit(limits=1, user_api="blas"):
                    parses = map_batches(partial(self._parse, tokens, width, trace), range(len(lengths)), plan)
                yield from self._analysed(window, tags, parses)
            else:
                yield from window

    def _parse(self, tokens: Tokens, width: int, trace: bool, sentences: list[int]) -> list[_Parse]:
        batch = tokens.select(np.array(sentences))
        derivations: list[Derivation] = [[] for _ in sentences]
        states = self.searcher.search(batch, width, derivations if trace else None)
        heads = word_values(states, HEAD).tolist()
        labels = np.array(self.inventory.labels, object)[word_values(states, LABEL)].tolist()
        spans = pairwise(accumulate(batch.lengths.tolist(), initial=0))
        return [_Parse(heads[a:b], labels[a:b], moves) for (a, b), moves in zip(spans, derivations, strict=True)]

    def _analysed(self, window: list[Sentence], tags: Numbered[Tag], parses: list[_Parse]) -> Iterator[Sentence]:
        upos, xpos = np.array(tags.types, object)[tags.ids].T.tolist()
        remaining, end = iter(parses), 0
        for sentence in window:
            if not sentence.words:
                yield sentence
                continue
            heads, labels, derivation = next(remaining)
            if LIFT_MARK in "".join(labels):
                heads, labels = decode_lifts(heads, labels)
            start, end = end, end + len(heads)
            columns = sentence.given.over(Columns(upos=upos[start:end], xpos=xpos[start:end]))
            parsed = replace(sentence, tags=None, columns=columns, arcs=Arcs(heads, labels))
            if derivation:
                parsed.trace = format_trace(self.searcher.system, sentence.words, derivation, self.inventory.labels)
            yield parsed
