"""Rounding is part of the model, so no kernel may give other numbers than another."""

import pytest
import torch

import iparse_cli
from iparse_cli.neural import int8
from iparse_cli.neural.layers import PackedAttention
from iparse_cli.neural.packing import Packing

CPU = torch.device("cpu")
KERNELS = int8.kernels(CPU)


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize("shape", [(1, 32, 8), (37, 384, 1152), (5, 1536, 384)])
def test_each_kernel_gives_the_exact_products(name, shape):
    rows, inputs, outputs = shape
    generator = torch.Generator().manual_seed(0)
    weights = torch.randint(-127, 128, (outputs, inputs), generator=generator)
    values = torch.randint(-63, 64, (rows, inputs), generator=generator)
    weights[0], values[0] = 127, 63  # The largest sum, which would overflow a narrow one.
    assert torch.equal(KERNELS[name](weights.to(torch.int8))(values.float()), (values @ weights.T).float())


def test_the_bundled_model_parses_alike_under_every_kernel(monkeypatch):
    text = ["The committee, which met on Monday, approved a proposal that nobody had read.", "Did the phone ring?"]
    results = []
    for name, kernel in KERNELS.items():
        monkeypatch.setattr(int8, "kernels", lambda _, only={name: kernel}: only)
        results.append([(s.tags, s.tree, s.tree.confidences) for s in iparse_cli.load().parse(text)])
    assert results == results[:1] * len(KERNELS)


@pytest.mark.parametrize("causal", [True, False])
def test_attention_in_float64_is_the_usual_one(causal):
    generator = torch.Generator().manual_seed(0)
    lengths = [1, 5, 5, 9, 90]
    qkv = 3 * torch.randn(sum(lengths), 3, 2, 8, generator=generator)
    bias = None if causal else torch.randn(1, 2, 90, 90, generator=generator)
    attend = PackedAttention(Packing(lengths, CPU), bias, causal)
    assert torch.allclose(attend(qkv.double()).float(), attend(qkv), atol=1e-4)
