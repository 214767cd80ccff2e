"""Global training (Andor et al. 2016): whole derivations compete within the beam, with early update."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from iparse_cli.transition.beam import Beam, Expansion, legal_actions, to_actions
from iparse_cli.transition.config import BeamConfig, NetworkConfig
from iparse_cli.transition.greedy import LiveStates, follow, gold_policy
from iparse_cli.transition.oracles import Gold
from iparse_cli.transition.systems import NONE
from iparse_cli.transition.training.corpus import Corpus, shuffled_batches
from iparse_cli.transition.training.guide import Guide
from iparse_cli.transition.training.tagging import TaggedCorpus
from iparse_cli.transition.training.torch_network import TorchNetwork


def global_losses(
    network: TorchNetwork,
    config: NetworkConfig,
    beam_config: BeamConfig,
    corpus: Corpus,
    tagged: TaggedCorpus,
    chance: np.random.Generator,
) -> Iterator[tuple[Tensor, float]]:
    """The loss of each batch of one epoch, with the share of the epoch that is done."""
    batches = list(shuffled_batches(corpus.epoch(chance), beam_config.batch_sentences, chance))
    for number, sentences in enumerate(batches):
        guide = Guide(network, config, tagged.draw(sentences, chance))
        beam = Beam(corpus.system, guide.scorer, corpus.allowed, guide.tokens, beam_config.training_width)
        gold_actions = _gold_actions(corpus, corpus.gold.select(sentences), guide.tokens.lengths)
        history, competes = _search_with_gold(beam, gold_actions)
        used, *terms = _differing_steps(history, competes)
        if not len(used):
            continue  # Sentences of one word have only one derivation.
        inputs = guide.for_torch(np.concatenate([step.inputs for step in history])[used])
        legal = legal_actions(np.concatenate([step.options for step in history])[used], corpus.allowed)
        device = network.output.device
        path, state, action = (torch.from_numpy(part).to(device) for part in terms)
        # Noise that is new at every step would add up along a path and swamp its score.
        outputs = network(torch.from_numpy(inputs).to(device), hidden_dropout=False)
        scores = outputs[:, :-1].masked_fill(~torch.from_numpy(legal).to(device), -1e9).log_softmax(1) + outputs[:, -1:]
        totals = scores.new_zeros(competes.size).index_add(0, path, scores[state, action]).view(competes.shape)
        totals = totals.masked_fill(~torch.from_numpy(competes).to(device), -1e9)
        yield (totals.logsumexp(1) - totals[:, -1]).mean(), number / len(batches)


def _gold_actions(corpus: Corpus, gold: Gold, lengths: NDArray) -> Iterator[NDArray]:
    """Each sentence's gold action at each step, and NONE for ever after its last."""
    oracle, steps = gold_policy(gold), []

    def record(step: LiveStates) -> tuple[NDArray, NDArray]:
        choice = oracle(step)
        steps.append(np.full(len(lengths), NONE))
        steps[-1][step.rows] = to_actions(*choice, corpus.allowed.shape[1])
        return choice

    follow(corpus.system, lengths, record)
    yield from steps
    while True:
        yield np.full(len(lengths), NONE)


def _search_with_gold(beam: Beam, gold_actions: Iterator[NDArray]) -> tuple[list[Expansion], NDArray]:
    """Search each sentence until it ends or gold falls out of the beam.

    Each expansion gains one last slot, which follows gold. Also returns which slots hold a
    derivation at the end, counting gold once.
    """
    history = []
    gold_slots = np.zeros(len(beam.totals), np.int32)
    competes = beam.totals > -np.inf
    searching = np.ones(len(beam.totals), bool)
    width = beam.totals.shape[1]
    while step := beam.advance():
        gold = np.where(searching, next(gold_actions), NONE)
        is_gold = (step.parents == gold_slots[:, None]) & (step.actions == gold[:, None]) & (beam.totals > -np.inf)
        parents = np.column_stack([step.parents, np.where(searching, gold_slots, width)])
        history.append(step._replace(parents=parents, actions=np.column_stack([step.actions, gold])))
        competes[searching] = ((beam.totals > -np.inf) & ~is_gold)[searching]
        gold_slots = is_gold.argmax(axis=1)
        searching &= is_gold.any(axis=1)
        beam.totals[~searching] = -np.inf
    return history, np.column_stack([competes, np.ones(len(competes), bool)])


def _differing_steps(history: list[Expansion], competes: NDArray) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """Which of the history's states are on the competing paths, then each step's path, state and action.

    Steps that all of a sentence's paths share cancel out of the loss, so they are left out.
    """
    sentence_count, width = competes.shape[0], competes.shape[1] - 1
    sentences = np.arange(sentence_count)[:, None]
    slots = np.tile(np.arange(width + 1), (sentence_count, 1))
    first_state = sum(len(step.rows) for step in history)
    terms = []
    for step in reversed(history):
        first_state -= len(step.rows)
        actions, slots = step.actions[sentences, slots], step.parents[sentences, slots]
        differs = competes & ((slots != slots[:, -1:]) | (actions != actions[:, -1:]))
        paths = np.flatnonzero(competes & (actions != NONE) & differs.any(axis=1, keepdims=True))
        states = first_state + np.searchsorted(step.rows, (sentences * width + slots).ravel()[paths])
        terms.append((paths, states, actions.ravel()[paths]))
    paths, states, actions = (np.concatenate(part).astype(np.int64) for part in zip(*terms, strict=True))
    used, states = np.unique(states, return_inverse=True)
    return used, paths, states, actions
