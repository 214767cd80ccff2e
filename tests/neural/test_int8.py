"""Rounding is part of the model, so no kernel may give other numbers than another."""

import pytest
import torch

import iparse_cli
from iparse_cli.neural.int8 import conversion
from iparse_cli.neural.int8.compiled_steps import CompiledSteps
from iparse_cli.neural.int8.products import kernels
from iparse_cli.neural.int8.steps import Steps
from iparse_cli.neural.layers import PackedAttention
from iparse_cli.neural.packing import Packing

CPU = torch.device("cpu")
KERNELS = kernels(CPU)


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize("shape", [(1, 32, 8), (37, 384, 1152), (5, 1536, 384)])
def test_each_kernel_gives_the_exact_products(name, shape):
    rows, inputs, outputs = shape
    generator = torch.Generator().manual_seed(0)
    weights = torch.randint(-127, 128, (outputs, inputs), generator=generator)
    values = torch.randint(-63, 64, (rows, inputs), generator=generator)
    weights[0], values[0] = 127, 63  # The largest sum, which would overflow a narrow one.
    assert torch.equal(
        KERNELS[name](weights.to(torch.int8))(values.to(torch.int8)).float(), (values @ weights.T).float()
    )


def test_the_bundled_model_parses_alike_under_every_kernel(monkeypatch):
    text = ["The committee, which met on Monday, approved a proposal that nobody had read.", "Did the phone ring?"]
    results = []
    for name, kernel in KERNELS.items():
        monkeypatch.setattr(conversion, "kernels", lambda _, only={name: kernel}: only)
        results.append([(s.tags, s.tree, s.tree.confidences) for s in iparse_cli.load().parse(text)])
    assert results == results[:1] * len(KERNELS)


def test_a_long_job_changes_to_compiled_steps_and_nothing_else_changes(monkeypatch):
    text = ["The committee, which met on Monday, approved a proposal that nobody had read.", "Did it ring?"] * 20

    def parsed(expected_steps):
        parser = iparse_cli.load(device="cpu")
        results = [(s.tags, s.tree, s.arcs) for s in parser.parse(text)]
        assert type(parser._int8.steps) is expected_steps
        return results

    in_torch = parsed(Steps)
    monkeypatch.setattr(conversion, "_WORDS_BEFORE_COMPILING", 0)
    assert parsed(CompiledSteps) == in_torch


def test_compiled_rounding_and_scaling_are_those_of_torch():
    generator = torch.Generator().manual_seed(0)
    rows, scales, bias = (torch.randn(*shape, generator=generator) for shape in [(300, 384), (384,), (384,)])
    rows[0], rows[1], rows[1, 0] = 0, torch.arange(384) % 60 - 30.5, 63  # Nothing but zeros, and halves.
    (whole, peaks), (own_whole, own_peaks) = Steps().rounded(rows), CompiledSteps().rounded(rows)
    assert torch.equal(whole, own_whole) and torch.equal(peaks, own_peaks)
    products = torch.randint(-100_000, 100_000, rows.shape, generator=generator, dtype=torch.int32)
    assert torch.equal(*(steps.scaled(products, scales, peaks, bias) for steps in (Steps(), CompiledSteps())))


def test_compiled_norms_and_activations_are_those_of_torch():
    generator = torch.Generator().manual_seed(0)
    rows = 3 * torch.randn(300, 384, generator=generator)
    rows[0], rows[1, :2] = 7, torch.tensor([-50, 50])
    gains, bias = torch.randn(2, 384, generator=generator).double()
    theirs, ours = (steps.normalised(rows, gains, bias, 1e-12) for steps in (Steps(), CompiledSteps()))
    assert torch.allclose(ours, theirs, atol=1e-6) and (ours != theirs).float().mean() < 1e-4
    theirs, ours = Steps().gelu(rows), CompiledSteps().gelu(rows.clone())
    # The next product rounds small values to nothing.
    assert torch.allclose(ours, theirs, atol=1e-7) and (ours != theirs)[theirs.abs() > 0.01].float().mean() < 1e-2


@pytest.mark.parametrize("lengths", [[1, 5, 5, 9, 80], [3, 90]])
@pytest.mark.parametrize("bias_rows", [None, 0, (1, 2), (5, 1)], ids=["causal", "plain", "by head", "by sequence"])
def test_compiled_attention_is_that_of_torch(lengths, bias_rows):
    generator = torch.Generator().manual_seed(0)
    qkv = 3 * torch.randn(sum(lengths), 3, 2, 8, generator=generator)
    bias = torch.randn(*bias_rows, max(lengths), max(lengths), generator=generator) if bias_rows else None
    attend = PackedAttention(Packing(lengths, CPU), bias, causal=bias_rows is None)
    ours, theirs = (steps.attended(attend, qkv) for steps in (CompiledSteps(), Steps()))
    assert torch.allclose(ours, attend(qkv), atol=1e-4)
    assert (ours != theirs).float().mean() < 1e-3
