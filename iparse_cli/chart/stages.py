"""The incremental parser's two stages, which share nothing but the tags."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import torch

from iparse_cli.batching import map_batches, plan_batches
from iparse_cli.chart.codebook import Codebook
from iparse_cli.chart.decoding import Decoder
from iparse_cli.chart.pieces import PieceSplitter, WordPieces
from iparse_cli.chart.readout import ReadOut
from iparse_cli.chart.word_vectors import WordVectors
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.tree import Tree


def batch_tokens(device: torch.device) -> int:
    # On a CPU, larger batches gain nothing and their buffers are handed back to the system each time.
    return 512 if device.type == "cpu" else 8192


@dataclass
class Tagger:
    """Words to tags."""

    splitter: PieceSplitter
    word_vectors: WordVectors
    codebook: Codebook
    batch_size: int | None = None

    def __call__(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        pieces = [self.splitter.split(sentence.words) for sentence in sentences if sentence.words]
        sizes = [sum(len(word.ids) for word in sentence) for sentence in pieces]
        plan = plan_batches(sizes, batch_tokens(self.codebook.vectors.device), self.batch_size)
        tags = iter(map_batches(self._tag_batch, pieces, plan))
        return [replace(sentence, tags=next(tags) if sentence.words else [], tree=None) for sentence in sentences]

    @torch.inference_mode()
    def _tag_batch(self, sentences: list[list[WordPieces]]) -> list[list[int]]:
        vectors = self.word_vectors(self.splitter.batch(sentences, self.codebook.vectors.device))
        tags = iter(self.codebook.nearest(vectors).tolist())
        return [list(islice(tags, len(sentence))) for sentence in sentences]


class TreeBuilder:
    """Tags to trees. The words are only copied to the leaves."""

    def __init__(self, readout: ReadOut, batch_size: int | None = None) -> None:
        self._decoder = Decoder(readout)
        self._batch_tokens = batch_tokens(readout.codebook.vectors.device)
        self._batch_size = batch_size

    def __call__(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        tags = [sentence.tags for sentence in sentences if sentence.tags]
        plan = plan_batches([len(sentence) for sentence in tags], self._batch_tokens, self._batch_size)
        bracketings = iter(map_batches(self._decoder.decode, tags, plan))
        built = []
        for sentence in sentences:
            if sentence.tags:
                pos, phrases, confidences = next(bracketings)
                sentence = replace(sentence, tree=Tree(sentence.words, pos, phrases, confidences=confidences))
            built.append(sentence)
        return built
