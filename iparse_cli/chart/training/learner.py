"""The whole model as it is trained: both halves, and the parts that parsing does not need."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.chart.config import Architecture, ChartRecipe
from iparse_cli.chart.pieces import PieceSplitter
from iparse_cli.chart.readout import ReadOut
from iparse_cli.chart.spans import all_spans
from iparse_cli.chart.training.examples import Corpus, Example
from iparse_cli.chart.training.losses import SPAN_LOSSES, gold_labels
from iparse_cli.chart.training.pretrained import fetch_pretrained, start_from
from iparse_cli.chart.training.quantiser import Quantiser
from iparse_cli.chart.word_vectors import WordVectors


class Learner(nn.Module):
    def __init__(self, recipe: ChartRecipe, corpus: Corpus) -> None:
        super().__init__()
        self._recipe = recipe
        pretrained = fetch_pretrained(recipe.encoder)
        self.architecture = Architecture(
            encoder=pretrained.config,
            runner=recipe.encoder.runner,
            window=pretrained.window,
            output_scale=recipe.encoder.output_scale,
            tags=recipe.bottleneck.tags,
            tag_width=recipe.bottleneck.width,
            distance=recipe.bottleneck.distance,
            readout=recipe.readout,
            loss=recipe.training.loss,
            labels=corpus.labels,
            pos=corpus.pos,
        )
        self.splitter = PieceSplitter(pretrained.tokenizer_json, pretrained.window)
        self.word_vectors = WordVectors(self.architecture)
        start_from(pretrained, self.word_vectors, self.splitter)
        self.readout = ReadOut(self.architecture)
        self.quantiser = Quantiser(recipe.bottleneck)
        # The first treebank's style stays zero, which is what the read-out gets when it parses.
        self.styles = nn.Embedding(len(corpus.treebanks), self.readout.context.input_width, padding_idx=0)
        nn.init.normal_(self.styles.weight[1:], std=0.1)
        if recipe.training.loss == "cross-entropy":
            # Nearly all spans are empty; starting there spares the first steps a huge loss.
            nn.init.constant_(self.readout.spans.labels.bias[:1], 7.0)

    @property
    def device(self) -> torch.device:
        return self.styles.weight.device

    def vectors(self, batch: Sequence[Example]) -> Tensor:
        dropout = self._recipe.encoder.subword_dropout if self.training else 0.0
        pieces = [self.splitter.split(example.words, dropout) for example in batch]
        return self.word_vectors(self.splitter.batch(pieces, self.device))

    def forward(self, batch: Sequence[Example], quantised_share: float | None, rate: float) -> Tensor:
        """The loss. ``quantised_share`` is None until there is a codebook."""
        vectors, commitment = self.vectors(batch), 0.0
        if quantised_share is not None:
            vectors, commitment = self.quantiser(self.readout.codebook, vectors, quantised_share, rate)
        targets = [(pos, example.treebank) for example in batch for pos in example.pos]
        pos, treebanks = torch.tensor(targets, device=self.device).T
        style = self.styles(treebanks) if self._recipe.data.first_sets_style else None
        reading = self.readout(vectors, [len(example.words) for example in batch], style)

        spans = all_spans(reading.lengths, reading.longest)
        scores = self.readout.spans(reading.fenceposts, spans)
        training = self._recipe.training
        span_loss = SPAN_LOSSES[training.loss](scores, gold_labels(batch, spans, reading.longest), spans, reading)
        # At weight 0 the parts of speech are still learnt, but shape nothing below their own layer.
        states = reading.word_states if training.pos_weight else reading.word_states.detach()
        pos_loss = (training.pos_weight or 1.0) * F.cross_entropy(self.readout.pos(states).float(), pos)
        return span_loss + pos_loss + commitment
