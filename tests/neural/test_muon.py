import pytest
import torch

from iparse_cli.neural.training.muon import Muon


@pytest.mark.parametrize("shape", [(12, 30), (30, 12)])
@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_muon_takes_the_steps_of_torchs_own(shape, precision):
    chance = torch.Generator().manual_seed(0)
    start = torch.randn(3, *shape, generator=chance)
    ours, theirs = ([torch.nn.Parameter(matrix.clone()) for matrix in start] for _ in range(2))
    settings = {"lr": 0.05, "weight_decay": 0.1}
    optimisers = (
        Muon([{"params": ours, **settings}], precision),
        torch.optim.Muon(theirs, **settings, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(5):
        for one, other in zip(ours, theirs, strict=True):
            one.grad = torch.randn(shape, generator=chance)
            other.grad = one.grad.clone()
        for optimiser in optimisers:
            optimiser.step()
    moved, expected = (torch.stack(matrices).detach() - start for matrices in (ours, theirs))
    assert (moved - expected).norm() < 0.02 * expected.norm()
