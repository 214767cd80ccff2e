"""Local training: each state is a classification, as in Chen & Manning (2014)."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from iparse_cli.transition.beam import from_actions, legal_actions
from iparse_cli.transition.config import NetworkConfig, TransitionRecipe
from iparse_cli.transition.greedy import LiveStates, follow
from iparse_cli.transition.network import network_extractor
from iparse_cli.transition.oracles import ANY_LABEL, WRONG, Gold
from iparse_cli.transition.systems import LEFT
from iparse_cli.transition.tokens import Tokens
from iparse_cli.transition.training.corpus import Corpus, shuffled_batches
from iparse_cli.transition.training.guide import Guide
from iparse_cli.transition.training.tagging import TaggedCorpus
from iparse_cli.transition.training.torch_network import TorchNetwork

_SENTENCES_SHUFFLED_TOGETHER = 2000


def local_losses(
    network: TorchNetwork,
    recipe: TransitionRecipe,
    config: NetworkConfig,
    corpus: Corpus,
    tagged: TaggedCorpus,
    epoch: int,
    chance: np.random.Generator,
) -> Iterator[tuple[Tensor, float]]:
    """The loss of each batch of one epoch, with the share of the epoch that is done."""
    done, drawn = 0, corpus.epoch(chance)
    for sentences in shuffled_batches(drawn, _SENTENCES_SHUFFLED_TOGETHER, chance):
        tokens, gold = tagged.draw(sentences, chance), corpus.gold.select(sentences)
        guide = Guide(network, config, tokens) if recipe.oracle == "dynamic" and epoch else None
        states = _visit(config, corpus, tokens, gold, guide, recipe.exploration, chance)
        inputs, legal, right = (torch.from_numpy(part).to(network.output.device) for part in states)
        batches = list(shuffled_batches(np.arange(len(inputs)), config.batch_steps, chance))
        for number, batch in enumerate(batches):
            scores = network(inputs[batch])[:, :-1]
            log_legal, log_right = (scores.masked_fill(~mask[batch], -1e9).logsumexp(1) for mask in (legal, right))
            yield (log_legal - log_right).mean(), (done + len(sentences) * number / len(batches)) / len(drawn)
        done += len(sentences)


def _visit(
    config: NetworkConfig,
    corpus: Corpus,
    tokens: Tokens,
    gold: Gold,
    guide: Guide | None,
    exploration: float,
    chance: np.random.Generator,
) -> tuple[NDArray, ...]:
    """The inputs, legal actions and right actions of the states on the gold path, or on the guide's own."""
    extract = network_extractor(config)
    visited = []

    def choose(step: LiveStates) -> tuple[NDArray, NDArray]:
        legal = legal_actions(step.options, corpus.allowed)
        answers = step.right_moves(gold, dynamic=guide is not None)
        label = answers[:, LEFT:, None]
        arcs = (label == ANY_LABEL) | (label == np.arange(corpus.allowed.shape[1]))
        right = legal & np.hstack([answers[:, :LEFT] != WRONG, arcs.reshape(len(legal), -1)])
        has_choice = legal.sum(axis=1) > 1
        visited.append(
            [part[has_choice] for part in (extract(step.system, step.states, step.rows, tokens), legal, right)]
        )
        if guide is None:
            return from_actions(right.argmax(axis=1), corpus.allowed.shape[1])
        scores = guide.scorer.scores(extract(step.system, step.states, step.rows, guide.tokens))
        candidates = np.where(chance.random((len(legal), 1)) < exploration, legal, right)
        best = np.where(candidates, scores[:, : legal.shape[1]], -np.inf).argmax(axis=1)
        return from_actions(best, corpus.allowed.shape[1])

    follow(corpus.system, tokens.lengths, choose)
    return tuple(np.concatenate(parts) for parts in zip(*visited, strict=True))
