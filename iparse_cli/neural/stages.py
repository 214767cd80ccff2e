"""The stages of parsing. The incremental parser's two share nothing but the tags."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from torch import Tensor

from iparse_cli.data.sentence import Sentence
from iparse_cli.neural.batch_runner import BatchRunner
from iparse_cli.neural.codebook import Codebook
from iparse_cli.neural.encoders.splitting import Splitter, Word
from iparse_cli.neural.heads.head import Prediction, Request, cut_up
from iparse_cli.neural.packing import on_device
from iparse_cli.neural.readout import ReadOut
from iparse_cli.neural.word_vectors import WordVectors

Stage = Callable[[Sequence[Sentence]], list[Sentence]]


@dataclass
class Encoding:
    """Runs the encoder over sentences. If it takes parts of speech, it gets only those that the user gave."""

    splitter: Splitter
    word_vectors: WordVectors
    runner: BatchRunner

    def map[Result](
        self, finish: Callable[[Tensor, list[int]], Sequence[Result]], sentences: Sequence[Sentence]
    ) -> list[Result]:
        """What ``finish`` makes of the states and lengths of each batch, for each sentence that has words."""

        def encode(batch: list[list[Word]]) -> Sequence[Result]:
            return finish(self.word_vectors.encoder(self.splitter.batch(batch)), [len(words) for words in batch])

        split = [self.splitter.split(sentence.words, sentence.given.xpos) for sentence in sentences if sentence.words]
        return self.runner.map(encode, split, [self.splitter.size(words) for words in split])


@dataclass
class TagAssigner:
    """Words to tags."""

    encoding: Encoding
    codebook: Codebook

    def __call__(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        def finish(states: Tensor, lengths: list[int]) -> list[list[int]]:
            return list(cut_up(self.tags(states).tolist(), lengths))

        tags = iter(self.encoding.map(finish, sentences))
        return [replace(sentence, tags=next(tags) if sentence.words else []) for sentence in sentences]

    def tags(self, states: Tensor) -> Tensor:
        return self.codebook.nearest(self.encoding.word_vectors(states))

    def with_surprisal(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """As a call, but also with each tag's surprisal and the next one's entropy, if the model predicts tags."""
        next_tag = self.encoding.word_vectors.next_tag
        if next_tag is None:
            return self(sentences)

        def finish(states: Tensor, lengths: list[int]) -> list[tuple[list, ...]]:
            tags = self.tags(states)
            bits = (nats / math.log(2) for nats in (next_tag(states, lengths, tags), next_tag.entropy(states)))
            return list(zip(*(cut_up(column.tolist(), lengths) for column in (tags, *bits)), strict=True))

        results = iter(self.encoding.map(finish, sentences))
        pairs = ((sentence, next(results) if sentence.words else ([], [], [])) for sentence in sentences)
        return [replace(s, tags=tags, surprisal=surprisal, entropy=entropy) for s, (tags, surprisal, entropy) in pairs]


class TreeBuilder:
    """Tags to trees. The words are only copied to the leaves."""

    def __init__(self, readout: ReadOut, runner: BatchRunner, request: Request) -> None:
        self._readout, self._runner, self._request = readout, runner, request
        self._tag_contents = runner.call(readout.tag_contents)

    def __call__(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        return _with_predictions(sentences, self.predict([sentence.tags for sentence in sentences if sentence.tags]))

    def predict(self, sentences: Sequence[Sequence[int]]) -> list[Prediction]:
        return self._runner.map(self._predict_batch, sentences, [len(tags) for tags in sentences])

    def _predict_batch(self, sentences: Sequence[Sequence[int]]) -> list[Prediction]:
        tags = on_device(np.fromiter(chain.from_iterable(sentences), np.int64), self._readout.device)
        lengths = [len(sentence) for sentence in sentences]
        return self._readout.predict(self._tag_contents[tags], lengths, self._request)


def words_to_trees(encoding: Encoding, readout: ReadOut, request: Request) -> Stage:
    """The whole model: through the tags if it has a bottleneck, else straight."""
    if readout.architecture.tags:
        tag, build = TagAssigner(encoding, readout.codebook), TreeBuilder(readout, encoding.runner, request)
        return lambda sentences: build(tag(sentences))

    def finish(states: Tensor, lengths: list[int]) -> list[Prediction]:
        return readout.predict(readout.content(encoding.word_vectors(states)), lengths, request)

    return lambda sentences: _with_predictions(sentences, encoding.map(finish, sentences))


def _with_predictions(sentences: Sequence[Sentence], predictions: Iterable[Prediction]) -> list[Sentence]:
    remaining = iter(predictions)
    return [next(remaining).added_to(sentence) if sentence.words else sentence for sentence in sentences]
