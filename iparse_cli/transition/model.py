"""A whole transition model in memory: tagger and parser, from words to analysed sentences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iparse_cli.batching import map_batches, plan_batches
from iparse_cli.data.given import as_parser_input
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.windows import windows
from iparse_cli.data.words import UNSET, Arcs, Columns
from iparse_cli.morphology import Morphology
from iparse_cli.transition.config import Inventory
from iparse_cli.transition.constraints import Constraints
from iparse_cli.transition.numbering import Numbered, Numbering
from iparse_cli.transition.pseudo_projective import LIFT_MARK, decode_lifts
from iparse_cli.transition.rules import PUNCTUATION_RULE
from iparse_cli.transition.searchers import Derivation, LinearSearcher, NetworkSearcher, Search
from iparse_cli.transition.stranded import rehome_stranded
from iparse_cli.transition.systems import HEAD, LABEL, word_values
from iparse_cli.transition.tagger import PosTagger
from iparse_cli.transition.tokens import PretrainedVectors, Tag, Tokens, encode_words
from iparse_cli.transition.trace import format_trace

_PADDED_STATE_WORDS = 150_000


class _Parse(NamedTuple):
    arcs: Arcs
    derivation: Derivation


def label_masks(inventory: Inventory) -> NDArray:
    """The labels that a WORD_ARC may take, and those that a ROOT_ARC may."""
    kinds = (inventory.word_labels or inventory.labels, inventory.root_labels)
    return np.array([np.isin(inventory.labels, labels) for labels in kinds])


@dataclass
class TransitionModel:
    """Nothing in it changes as it parses, so any number of calls may share it."""

    inventory: Inventory
    vectors: PretrainedVectors
    tagger: PosTagger
    searcher: LinearSearcher | NetworkSearcher
    morphology: Morphology | None = None

    def __post_init__(self) -> None:
        self._constraints = Constraints(self.inventory)

    def analyse(
        self,
        sentences: Iterable[Sentence],
        keep_tags: bool | None,
        width: int = 1,
        *,
        batch_size: int | None = None,
        trace: bool = False,
        on_given_tags: Callable[[Sequence[Tag]], None] | None = None,
    ) -> Iterator[Sentence]:
        """Give the sentences their word columns and arcs. Empty sentences pass through."""
        words: Numbering[str] = Numbering()
        given: Numbering[Tag] = Numbering()
        search = self.searcher.begin()

        def noted(sentence: Sentence) -> Sentence:
            # As each is read, while its strings are still in the processor's cache.
            words.extend(sentence.words)
            sentence = as_parser_input(sentence, keep_tags)
            _, upos, xpos, _ = sentence.given.filled(len(sentence.words))
            given.extend(zip(upos, xpos, strict=True))
            return sentence

        for window in windows(map(noted, sentences), self.searcher.window_words):
            if not (lengths := [len(sentence.words) for sentence in window if sentence.words]):
                yield from window
                continue
            tokens, given_tags = encode_words(words.take(), lengths, self.vectors), given.take()
            if on_given_tags:
                on_given_tags(given_tags.types)
            tags = self.tagger(tokens, given_tags)
            tokens = tokens.with_tags(tags)
            search.prepare(tokens)
            plan = plan_batches(lengths, _PADDED_STATE_WORDS // width, batch_size)
            parses = map_batches(partial(self._parse, search, tokens, width, trace), range(len(lengths)), plan)
            yield from self._analysed(window, *self._fitting_tags(tokens, given_tags, tags, parses), parses)

    def _parse(self, search: Search, tokens: Tokens, width: int, trace: bool, sentences: list[int]) -> list[_Parse]:
        batch = tokens.select(np.array(sentences))
        derivations: list[Derivation] = [[] for _ in sentences]
        narrowing = self._constraints.narrowing(batch, self.searcher.allowed, width)
        states = search.run(batch, width, narrowing, derivations if trace else None)
        heads = word_values(states, HEAD).tolist()
        labels = np.array(self.inventory.labels, object)[word_values(states, LABEL)].tolist()
        spans = pairwise(accumulate(batch.lengths.tolist(), initial=0))
        arcs = [_arcs(heads[a:b], labels[a:b]) for a, b in spans]
        if PUNCTUATION_RULE in self.inventory.rules:
            rehome_stranded(arcs, batch)
        return list(map(_Parse, arcs, derivations, strict=True))

    def _fitting_tags(
        self, tokens: Tokens, given: Numbered[Tag], tags: Numbered[Tag], parses: list[_Parse]
    ) -> tuple[list[str], list[str]]:
        """Every word's UPOS and XPOS. Where a predicted UPOS cannot have its relation, the tagger chooses again."""
        upos, xpos = np.array(tags.types, object)[tags.ids].T.tolist()
        misfits, refused, end = self._constraints.misfits, {}, 0
        for (heads, relations), _ in parses:
            start, end = end, end + len(heads)
            if misfits.isdisjoint(zip(upos[start:end], relations, strict=True)):
                continue
            # A fixed expression may act as any part of speech.
            exempt = {start + head - 1 for head, label in zip(heads, relations, strict=True) if label == "fixed"}
            for word, relation in enumerate(relations, start):
                is_predicted = self.tagger.known_part(given.types[given.ids[word]])[0] == UNSET
                if (upos[word], relation) in misfits and is_predicted and word not in exempt:
                    refused[word] = [tag for tag, label in misfits if label == relation]
        if refused:
            for word, tag in self.tagger.revised(tokens, tags, refused).items():
                upos[word], xpos[word] = tag
        return upos, xpos

    def _analysed(
        self, window: list[Sentence], upos: list[str], xpos: list[str], parses: list[_Parse]
    ) -> Iterator[Sentence]:
        remaining, end = iter(parses), 0
        for sentence in window:
            if not sentence.words:
                yield sentence
                continue
            arcs, derivation = next(remaining)
            start, end = end, end + len(sentence.words)
            columns = Columns(sentence.given.lemmas, upos[start:end], xpos[start:end], sentence.given.feats)
            if self.morphology:
                columns = self.morphology.completed(sentence.words, columns, arcs)
            parsed = replace(sentence, tags=None, columns=sentence.given.over(columns), arcs=arcs)
            if derivation:
                parsed.trace = format_trace(self.searcher.system, sentence.words, derivation, self.inventory.labels)
            yield parsed


def _arcs(heads: list[int], labels: list[str]) -> Arcs:
    return Arcs(*decode_lifts(heads, labels)) if LIFT_MARK in "".join(labels) else Arcs(heads, labels)
