"""The steps between the integer products, in torch. They run on any device, and at once.

Rounding to integers would amplify a float32's last bit, which varies with the processor and with a sequence's length,
until one tag in a thousand changed. So each step either has only operations that IEEE 754 defines to the bit, or is
done in float64 and rounded once.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from iparse_cli.neural.int8.products import LEVELS
from iparse_cli.neural.layers import Attention

SMALLEST_PEAK = 1e-12


class Steps:
    def rounded(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The rows in int8, and their peaks. Each has its own scale, so that no word depends on another."""
        peaks = rows.abs().amax(1, keepdim=True).clamp_(min=SMALLEST_PEAK)
        return (rows * (peaks.reciprocal() * LEVELS)).round_().to(torch.int8), peaks

    def scaled(self, products: Tensor, scales: Tensor, peaks: Tensor, bias: Tensor) -> Tensor:
        """This may overwrite ``products``."""
        return products.float().mul_(scales).mul_(peaks).add_(bias)

    def attended(self, attend: Attention, qkv: Tensor) -> Tensor:
        return attend(qkv.double()).float()

    def normalised(self, rows: Tensor, gains: Tensor, bias: Tensor, eps: float) -> Tensor:
        """``gains`` and ``bias`` are in float64."""
        return F.layer_norm(rows.double(), gains.shape, gains, bias, eps).float()

    def gelu(self, rows: Tensor) -> Tensor:
        return F.gelu(rows.double()).float()
