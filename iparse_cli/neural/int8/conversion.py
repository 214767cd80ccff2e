"""Putting 8-bit products in the place of a network's linear maps."""

import math

import torch
from torch import Tensor, nn

from iparse_cli.neural.context import RelativeContext
from iparse_cli.neural.encoders.native import NativeEncoder
from iparse_cli.neural.heads.arcs import ArcHead
from iparse_cli.neural.heads.span_scorer import SpanScorer
from iparse_cli.neural.int8.products import LEVELS, Kernel, kernels
from iparse_cli.neural.int8.steps import SMALLEST_PEAK, Steps
from iparse_cli.neural.layers import TransformerLayer

# Loading numba takes about as long as it would have saved on so many words.
_WORDS_BEFORE_COMPILING = 6000
# A stream's single sentences do not count, so that it is never held up.
_FEWEST_WORDS_COUNTED = 200


class Arithmetic:
    """Converts a model's networks. They start with torch's steps, and change to compiled ones if the job is long."""

    def __init__(self, device: torch.device) -> None:
        self.kernel: Kernel = next(iter(kernels(device).values()))
        self.steps = Steps()
        self._words_to_go: float = _WORDS_BEFORE_COMPILING if device.type == "cpu" else math.inf

    def expect(self, words: int) -> None:
        """Say that so many words are about to go through."""
        self._words_to_go -= words * (words >= _FEWEST_WORDS_COUNTED)
        if self._words_to_go <= 0:
            from iparse_cli.neural.int8.compiled_steps import CompiledSteps

            self.steps = CompiledSteps()

    def convert_layers(self, network: nn.Module) -> None:
        """Those inside the transformer layers, which do nearly all the arithmetic."""
        for module in network.modules():
            if isinstance(module, TransformerLayer):
                module.attended = lambda attend, qkv: self.steps.attended(attend, qkv)
                module.activation = lambda rows: self.steps.gelu(rows)
                self._convert(module, "qkv", "merge", "expand", "contract", "attention_norm", "feed_forward_norm")
            elif isinstance(module, NativeEncoder | RelativeContext):
                self._convert(module, "norm")

    def convert_heads(self, readout: nn.Module) -> None:
        """Those that run for every span, and the widest of those that run for every word."""
        for module in readout.modules():
            if isinstance(module, SpanScorer):
                self._convert(module, "project", "norm", "labels")
            elif isinstance(module, ArcHead):
                self._convert(module, "project")

    def _convert(self, module: nn.Module, *names: str) -> None:
        for name in names:
            old = getattr(module, name)
            setattr(module, name, _Int8Linear(old, self) if isinstance(old, nn.Linear) else _Norm(old, self))


class _Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, arithmetic: Arithmetic) -> None:
        super().__init__()
        # On the CPU, since a GPU divides by a constant less exactly.
        weight, device = linear.weight.detach().cpu(), linear.weight.device
        self._bias = linear.weight.new_zeros(len(weight)) if linear.bias is None else linear.bias.detach()
        scales = weight.abs().amax(1).clamp(min=SMALLEST_PEAK) / 127
        self._product = arithmetic.kernel((weight / scales[:, None]).round_().to(device, torch.int8))
        self._scales, self._arithmetic = (scales / LEVELS).to(device), arithmetic

    def forward(self, rows: Tensor) -> Tensor:
        steps = self._arithmetic.steps
        whole, peaks = steps.rounded(rows)
        return steps.scaled(self._product(whole), self._scales, peaks, self._bias)


class _Norm(nn.Module):
    def __init__(self, norm: nn.LayerNorm, arithmetic: Arithmetic) -> None:
        super().__init__()
        self._constants = norm.weight.detach().double(), norm.bias.detach().double(), norm.eps
        self._arithmetic = arithmetic

    def forward(self, rows: Tensor) -> Tensor:
        return self._arithmetic.steps.normalised(rows, *self._constants)
