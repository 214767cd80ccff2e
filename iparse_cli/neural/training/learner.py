"""The whole model as it is trained: both halves, and the parts that parsing does not need."""

from collections.abc import Iterator
from itertools import chain
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from iparse_cli.neural.config import ChartRecipe
from iparse_cli.neural.encoders.native import NativeEncoder
from iparse_cli.neural.packing import on_device
from iparse_cli.neural.training.batches import Batch, Lesson
from iparse_cli.neural.training.quantiser import Quantiser
from iparse_cli.neural.training.starting_point import Networks

# Prefixes are a side task, which shares the read-out's layers and must not crowd out whole sentences.
_PREFIX_WEIGHT = 0.2
# At weight 0 a head is still learnt, at this weight, but shapes nothing below itself.
_DETACHED_WEIGHT = 0.2
# In fine-tuning, output layers and new heads learn fastest, which matters when a few trees bring new labels.
_OUTPUT_RATE = 2e-3


class Learner(nn.Module):
    def __init__(self, recipe: ChartRecipe, networks: Networks, treebank_count: int) -> None:
        super().__init__()
        self.recipe, self._added_heads = recipe, networks.added_heads
        self.word_vectors, self.readout = networks.word_vectors, networks.readout
        encoder = self.word_vectors.encoder
        if isinstance(encoder, NativeEncoder):
            # Frozen, pieces that a small treebank lacks stay comparable with those that it has.
            encoder.pieces.requires_grad_(recipe.encoder.train_pieces)
            if recipe.encoder.frozen_layers:
                encoder.freeze_below(recipe.encoder.frozen_layers)
        self._tags_are_frozen = not recipe.training.encoder_rate
        if self._tags_are_frozen:
            encoder.requires_grad_(False)
            self.word_vectors.projection.requires_grad_(not networks.has_codebook)
        is_fixed = self._tags_are_frozen and (networks.has_codebook or recipe.encoder.runner == "embeddings")
        self.quantiser = Quantiser(recipe.bottleneck, self.readout.codebook, frozen=is_fixed)
        # The first treebank's style stays zero, which is what the read-out gets when it parses.
        self.styles = nn.Embedding(treebank_count, recipe.readout.width, padding_idx=0)
        nn.init.normal_(self.styles.weight[1:], std=0.1)

    @property
    def device(self) -> torch.device:
        return self.readout.device

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.word_vectors.encoder.train(mode and not self._tags_are_frozen)
        return self

    def peak_rates(self, *, fine_tuning: bool) -> dict[nn.Parameter, float]:
        """The learning rate of each parameter that is trained."""
        training, encoder = self.recipe.training, self.word_vectors.encoder
        rates = dict.fromkeys(self.parameters(), training.rate) | dict.fromkeys(
            encoder.parameters(), training.encoder_rate
        )
        rates |= dict.fromkeys(_parameters_of(encoder.added_layers()), training.rate)
        if fine_tuning:
            heads = [*self.readout.named_heads().values(), *self.readout.named_heads(prefixes=True).values()]
            outputs = [layer for head in heads for layer in head.output_layers()]
            outputs += [self.readout.heads[name] for name in self._added_heads]
            rates |= dict.fromkeys(_parameters_of(outputs), max(training.rate, _OUTPUT_RATE))
        return {parameter: rate for parameter, rate in rates.items() if parameter.requires_grad}

    def forward(self, batch: Batch, quantised_share: float | None, rate: float) -> Tensor:
        """The loss. ``quantised_share`` is None unless there is a codebook."""
        states = self.word_vectors.encoder(batch.words)
        vectors, loss = self.word_vectors(states), torch.zeros((), device=self.device)
        if quantised_share is not None:
            vectors, tags, loss = self.quantiser(self.readout.codebook, vectors, quantised_share, rate)
            if next_tag := self.word_vectors.next_tag:
                weight = self.recipe.training.next_tag_weight
                surprisal = next_tag(states if weight else states.detach(), batch.whole.lengths, tags)
                loss = loss + (weight or _DETACHED_WEIGHT) * surprisal.mean()
        loss = loss + self._heads_loss(vectors, batch.whole, prefixes=False)
        if batch.prefixes and quantised_share is not None:
            # Detached, so that the tags are shaped by whole trees alone.
            cut = vectors.detach()[on_device(batch.prefix_words, self.device)]
            loss = loss + _PREFIX_WEIGHT * self._heads_loss(cut, batch.prefixes, prefixes=True)
        return loss

    def _heads_loss(self, vectors: Tensor, lesson: Lesson, *, prefixes: bool) -> Tensor:
        reading = self.readout(self.readout.content(vectors), lesson.lengths, prefixes=prefixes)
        if self.recipe.data.first_sets_style:
            treebanks = on_device(np.repeat(lesson.treebanks, lesson.lengths + 2), self.device)
            reading = reading._replace(style=self.styles(treebanks))
        training, heads = self.recipe.training, self.readout.named_heads(prefixes=prefixes)
        weights = {"columns": training.pos_weight, "arcs": training.arc_weight, "functions": training.function_weight}
        losses = []
        for name, targets in lesson.targets.items():
            weight = weights.get(name, 1.0)
            own = reading if weight else reading._replace(states=reading.states.detach())
            loss = heads[name].loss(own, *(on_device(values, self.device) for values in targets))
            losses.append((weight or _DETACHED_WEIGHT) * loss)
        return torch.stack(losses).sum()


def _parameters_of(layers: list[nn.Module]) -> Iterator[nn.Parameter]:
    return chain.from_iterable(layer.parameters() for layer in layers)
