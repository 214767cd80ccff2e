"""Each family that the manual names keeps the promises, or is refused where it cannot."""

import random

import numpy as np
import pytest
import torch
from toy import VOCABULARY, save_tiny_encoder

from iparse_cli import Phrase, Sentence, Tree
from iparse_cli.data.words import Columns
from iparse_cli.errors import UsageError
from iparse_cli.neural.config import ChartRecipe
from iparse_cli.neural.encoders.pieces import PieceBatch
from iparse_cli.neural.training.starting_point import new_networks
from iparse_cli.storage.recipes import merged, read_recipe, typed

WORDS = random.Random(0).choices(VOCABULARY, k=12)
TREE = Tree(["the", "otter"], ["DT", "NN"], [Phrase("NP", 0, 2)])


def encoder_of(folder, kind, runner, *, causal):
    encoder = {"pretrained": str(save_tiny_encoder(folder, kind)), "runner": runner, "causal": causal}
    recipe = typed(merged(read_recipe("incremental"), {"encoder": encoder}), ChartRecipe)
    networks = new_networks(recipe, [Sentence(TREE.words, tree=TREE, columns=Columns(xpos=TREE.pos))])
    assert networks.readout.architecture.window >= 64
    return networks.splitter, networks.word_vectors.encoder.eval()


@pytest.mark.parametrize(
    ("kind", "runner"),
    [
        *((kind, "transformers") for kind in ("bert", "roberta", "xlm-roberta", "gpt2", "gpt_neox")),
        *((kind, "native") for kind in ("bert", "roberta", "xlm-roberta")),
    ],
)
@torch.no_grad()
def test_prefixes_and_streams_get_the_states_of_the_whole(tmp_path, kind, runner):
    splitter, encoder = encoder_of(tmp_path, kind, runner, causal=True)
    split = splitter.split(WORDS)
    whole = encoder(splitter.batch([split]))
    assert torch.allclose(encoder(splitter.batch([split[:5]])), whole[:5], atol=1e-4)
    encode = encoder.stream()
    parts = [[*splitter.start, *split[0]], *split[1:]]
    streamed = [encode(PieceBatch(np.array(part), [len(part)], np.array([len(part) - 1]))) for part in parts]
    assert torch.allclose(torch.cat(streamed), whole, atol=1e-4)


@torch.no_grad()
def test_roberta_is_the_same_under_either_runner(tmp_path):
    runners = (encoder_of(tmp_path, "roberta", runner, causal=False) for runner in ("native", "transformers"))
    native, hub = (encoder(splitter.batch([splitter.split(WORDS)])) for splitter, encoder in runners)
    assert torch.allclose(native, hub, atol=1e-4)


@pytest.mark.parametrize("kind", ["t5", "xlnet", "albert"])
@torch.no_grad()
def test_a_family_that_always_looks_ahead_is_not_incremental(tmp_path, kind):
    with pytest.raises(UsageError, match="sees later words"):
        encoder_of(tmp_path, kind, "transformers", causal=True)
    splitter, encoder = encoder_of(tmp_path, kind, "transformers", causal=False)
    alone = encoder(splitter.batch([splitter.split(WORDS[:4])]))
    beside_another = encoder(splitter.batch([splitter.split(WORDS[:4]), splitter.split(WORDS)]))
    assert torch.allclose(alone, beside_another[:4], atol=1e-4)
