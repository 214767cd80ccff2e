"""The two kinds of window: the read-out's on attention, and the encoder's on the length of a row."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from iparse_cli.neural.config import ReadOutConfig
from iparse_cli.neural.context import PositionalContext, RelativeContext
from iparse_cli.neural.encoders.pieces import PieceSplitter
from iparse_cli.neural.packing import Packing

ATTENTIONS = st.sampled_from(["relative", "factored", "unfactored"])
LENGTH = 14
WINDOW = 64


@torch.inference_mode()
def moved_by(place, attention, layers, window, kind):
    """Which positions of a sentence change with the input at ``place``. A longer sentence pads it."""
    torch.manual_seed(0)
    config = ReadOutConfig(attention, layers, 16, 2, 16, 0.0, "boundaries", 8, window, kind)
    context = (RelativeContext if attention == "relative" else PositionalContext)(config).eval()
    packing = Packing([LENGTH, LENGTH + 5], torch.device("cpu"))
    states = torch.randn(2 * LENGTH + 5, context.input_width)
    changed = states.index_copy(0, torch.tensor(place), torch.randn(1, context.input_width))
    return set((context(states, packing) != context(changed, packing)).any(1).nonzero()[:, 0].tolist())


@given(st.integers(0, LENGTH - 1), ATTENTIONS, st.integers(1, 3), st.integers(1, 3))
def test_under_a_strict_window_a_word_reaches_only_so_far(place, attention, layers, window):
    moved = moved_by(place, attention, layers, window, "strict")
    assert {at for at in range(LENGTH) if abs(at - place) <= window} <= moved
    assert moved <= {at for at in range(LENGTH) if abs(at - place) <= layers * window}


@given(st.integers(0, LENGTH - 1), ATTENTIONS)
def test_a_relaxed_window_exempts_the_edges(place, attention):
    edges = {0, 1, LENGTH - 2, LENGTH - 1}
    reached = set(range(LENGTH)) if place in edges else edges | {place - 1, place, place + 1}
    assert moved_by(place, attention, 1, 1, "relaxed") == reached


@pytest.mark.parametrize("causal", [True, False])
@given(st.lists(st.lists(st.integers(1, 16), min_size=1, max_size=60), min_size=1, max_size=3), st.booleans())
def test_each_word_end_is_that_words_last_piece(tiny_bert, causal, piece_counts, start_token):
    splitter = PieceSplitter((tiny_bert / "tokenizer.json").read_text(), WINDOW, causal=causal, start_token=start_token)
    numbers = iter(range(1000, 10_000))
    sentences = [[tuple(next(numbers) for _ in range(count)) for count in counts] for counts in piece_counts]
    batch = splitter.batch(sentences)
    assert max(batch.row_lengths) <= WINDOW and sum(batch.row_lengths) == len(batch.pieces)
    row_of = np.repeat(np.arange(len(batch.row_lengths)), batch.row_lengths)
    for word, end in zip((word for words in sentences for word in words), batch.word_ends, strict=True):
        assert tuple(batch.pieces[end + 1 - len(word) : end + 1]) == word
        assert row_of[end + 1 - len(word)] == row_of[end]
