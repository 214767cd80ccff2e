from copy import deepcopy

import pytest
import torch

from iparse_cli.neural.training.steady_shapes import use_steady_shapes


@pytest.mark.parametrize("rows", [0, 1, 32, 1001])
def test_padding_changes_neither_outputs_nor_gradients(rows):
    torch.manual_seed(rows)
    plain = torch.nn.Sequential(torch.nn.Linear(8, 6), torch.nn.ReLU(inplace=True), torch.nn.Linear(6, 3, bias=False))
    steady, inputs, results = deepcopy(plain), torch.randn(rows, 8), []
    use_steady_shapes(steady)
    for network in (plain, steady):
        own = inputs.clone().requires_grad_()
        with torch.autocast("cpu", torch.bfloat16):
            outputs = network(own)
        outputs.float().square().sum().backward()
        results.append([outputs, own.grad, *(parameter.grad for parameter in network.parameters())])
    torch.testing.assert_close(*results, rtol=0.02, atol=0.02)
