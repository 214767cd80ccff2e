import msgspec
import numpy as np
import pytest
import torch

from iparse_cli.storage.recipes import read_recipe, typed
from iparse_cli.transition.beam import Beam, from_actions, legal_actions, output_count
from iparse_cli.transition.config import TransitionRecipe
from iparse_cli.transition.numbering import numbered
from iparse_cli.transition.systems import (
    ARC_EAGER,
    ARC_STANDARD,
    ARC_STANDARD_WITH_SWAP,
    apply_moves,
    initial_states,
    legal_moves,
)
from iparse_cli.transition.tokens import PretrainedVectors, encode_sentences, text_hash
from iparse_cli.transition.training.guide import Guide
from iparse_cli.transition.training.torch_network import TorchNetwork

CONFIG = typed(read_recipe("chen-manning"), TransitionRecipe).network
ALLOWED = np.array([[True, False], [False, True]])
VECTORS = PretrainedVectors(
    np.array([text_hash("a")], np.uint32).view(np.int32), np.eye(2, dtype=np.float32), np.eye(2, dtype=np.int16)
)


def untrained(sentences, seed=0, **changes):
    torch.manual_seed(seed)
    tokens = encode_sentences(sentences, VECTORS).with_tags(numbered((w.upper(), "_") for s in sentences for w in s))
    config = msgspec.structs.replace(CONFIG, **changes)
    network = TorchNetwork(config, 2, VECTORS, tokens).eval()
    torch.nn.init.normal_(network.output, std=0.1)
    return network, Guide(network, config, tokens.select(np.arange(len(sentences))[-1:]))


def test_the_default_network_has_48_inputs():
    assert 2 * len(CONFIG.word_positions) + len(CONFIG.label_positions) == 48


@pytest.mark.parametrize("activation", ["cube", "tanh", "relu"])
def test_the_fast_scorer_agrees_with_torch(activation):
    network, guide = untrained([list("xyz"), list("abcabdea")], activation=activation)
    beam = Beam(ARC_STANDARD, guide.scorer, ALLOWED, guide.tokens, 4)
    inputs = np.concatenate([step.inputs for step in iter(beam.advance, None)])
    expected = network(torch.from_numpy(guide.for_torch(inputs))).detach().numpy()
    assert guide.scorer.scores(inputs)[:, : output_count(2)] == pytest.approx(expected, abs=1e-5)


def best_total(system, states, guide):
    """By trying every derivation."""
    rows, options = legal_moves(system, states, np.arange(1))
    if not len(rows):
        return 0.0
    padded = guide.scorer.scores(guide.scorer.inputs(system, states, rows, guide.tokens))
    *outputs, state_score = padded[0, : output_count(2)]
    scores = outputs - np.log(np.exp(outputs) @ legal_actions(options, ALLOWED)[0]) + state_score
    totals = []
    for action in np.flatnonzero(legal_actions(options, ALLOWED)):
        apply_moves(system, following := states.copy(), rows, *from_actions(np.array([action]), 2))
        totals.append(scores[action] + best_total(system, following, guide))
    return max(totals)


@pytest.mark.parametrize("system", [ARC_STANDARD, ARC_STANDARD_WITH_SWAP, ARC_EAGER])
@pytest.mark.parametrize("seed", range(3))
def test_a_wide_beam_finds_the_best_of_all_derivations(system, seed):
    _, guide = untrained([list("abcd")], seed, activation="tanh")
    beam = Beam(system, guide.scorer, ALLOWED, guide.tokens, 2000)
    while beam.advance():
        pass
    assert beam.totals[0, 0] == pytest.approx(
        best_total(system, initial_states(system, np.array([4])), guide), abs=1e-4
    )


def test_a_margin_drops_just_the_derivations_that_fall_so_far_behind():
    _, guide = untrained([list("abcd")], activation="tanh")
    whole, pruned = (Beam(ARC_EAGER, guide.scorer, ALLOWED, guide.tokens, 50, margin=m) for m in (np.inf, 0.01))
    while (pruned.totals > -np.inf).sum() == (whole.totals > -np.inf).sum():
        assert whole.advance() and pruned.advance()
    assert np.array_equal(pruned.totals, np.where(whole.totals >= whole.totals[0, 0] - 0.01, whole.totals, -np.inf))
