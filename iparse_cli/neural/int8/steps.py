"""The steps around the integer products, in torch. They run on any device, and at once."""

import torch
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
        products = products.float().mul_(scales)
        return torch.addcmul(bias, products, peaks, out=products)

    def attended(self, attend: Attention, qkv: Tensor) -> Tensor:
        """In float64, since attention's rounding varies with a sequence's length and with the processor.

        The next product's rounding would amplify float32's until one tag in a thousand depended on later words.
        """
        return attend(qkv.double()).float()
