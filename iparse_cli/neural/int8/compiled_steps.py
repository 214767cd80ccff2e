"""The same steps for a CPU, each compiled into one pass over memory, with the same results."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from iparse_cli.compiling import compiled
from iparse_cli.neural.int8.products import LEVELS
from iparse_cli.neural.int8.series import exp, normal_cdf
from iparse_cli.neural.int8.steps import SMALLEST_PEAK, Steps
from iparse_cli.neural.layers import Attention, PackedAttention

# On longer sequences torch is as fast, and BLAS would start threads of its own.
_LONGEST = 80
_CAUSAL_BIAS = np.where(np.tri(_LONGEST), 0, -np.inf).astype(np.float32)[None, None]
_NO_BIAS = np.zeros_like(_CAUSAL_BIAS)
# Its last bits are rounded away, so sums may be taken in any order.
_IN_FLOAT64 = {"nogil": True, "error_model": "numpy", "fastmath": {"contract", "reassoc", "nnan"}}


class CompiledSteps(Steps):
    def rounded(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        whole, peaks = _round(rows.contiguous().numpy())
        return torch.from_numpy(whole), torch.from_numpy(peaks)

    def scaled(self, products: Tensor, scales: Tensor, peaks: Tensor, bias: Tensor) -> Tensor:
        return torch.from_numpy(_scale(products.numpy(), scales.numpy(), peaks.numpy(), bias.numpy()))

    def attended(self, attend: Attention, qkv: Tensor) -> Tensor:
        if not isinstance(attend, PackedAttention) or attend.packing.longest > _LONGEST:
            return super().attended(attend, qkv)
        bias = _CAUSAL_BIAS if attend.causal else _NO_BIAS if attend.bias is None else attend.bias.numpy()
        return torch.from_numpy(_attend(qkv.numpy(), attend.packing.lengths.numpy(), bias))

    def normalised(self, rows: Tensor, gains: Tensor, bias: Tensor, eps: float) -> Tensor:
        return torch.from_numpy(_normalise(rows.numpy(), gains.numpy(), bias.numpy(), eps))

    def gelu(self, rows: Tensor) -> Tensor:
        _gelu_in_place(rows.view(-1).numpy())
        return rows


@compiled(nogil=True, error_model="numpy")
def _round(rows: NDArray) -> tuple[NDArray, NDArray]:
    whole, peaks = np.empty(rows.shape, np.int8), np.empty((len(rows), 1), np.float32)
    # Without its sign, a float is ordered as its bits are, and the largest of integers is found a vector at a time.
    bits, peak_bits = rows.view(np.int32), peaks.view(np.int32)
    for row in range(len(rows)):
        largest = np.int32(0)
        for column in range(rows.shape[1]):
            largest = max(largest, np.int32(bits[row, column] & 0x7FFFFFFF))
        peak_bits[row, 0] = largest
        peaks[row, 0] = max(peaks[row, 0], np.float32(SMALLEST_PEAK))
        gain = np.float32(1) / peaks[row, 0] * np.float32(LEVELS)
        for column in range(rows.shape[1]):
            whole[row, column] = np.int32(np.rint(rows[row, column] * gain))
    return whole, peaks


@compiled(nogil=True)
def _scale(products: NDArray, scales: NDArray, peaks: NDArray, bias: NDArray) -> NDArray:
    scaled = products.view(np.float32)
    for row in range(len(products)):
        peak = peaks[row, 0]
        for column in range(products.shape[1]):
            scaled[row, column] = np.float32(products[row, column]) * scales[column] * peak + bias[column]
    return scaled


@compiled(**_IN_FLOAT64)
def _attend(qkv: NDArray, lengths: NDArray, bias: NDArray) -> NDArray:
    """One head of one sequence at a time, which stays in the fastest cache.

    float64 has such range that a softmax needs no search for each row's peak.
    """
    heads, size = qkv.shape[2:]
    mixed = np.empty((len(qkv), heads, size), np.float32)
    scale, first = size**-0.5, 0
    for sequence, length in enumerate(lengths):
        own, own_mixed = qkv[first : first + length], mixed[first : first + length]
        wide, weights, sums = np.empty((3, length, size)), np.empty((length, length)), np.empty((length, size))
        flat = weights.reshape(-1)
        for head in range(heads):
            for token in range(length):
                for part in range(3):
                    for at in range(size):
                        wide[part, token, at] = own[token, part, head, at]
            np.dot(wide[0], wide[1].T, weights)
            own_bias = bias[sequence % bias.shape[0], head % bias.shape[1]]
            for token in range(length):
                for other in range(length):
                    weights[token, other] = weights[token, other] * scale + own_bias[token, other]
            for at in range(len(flat)):
                flat[at] = exp(flat[at])
            np.dot(weights, wide[2], sums)
            for token in range(length):
                total = 0.0
                for other in range(length):
                    total += weights[token, other]
                share = 1 / total
                for at in range(size):
                    own_mixed[token, head, at] = sums[token, at] * share
        first += length
    return mixed


@compiled(**_IN_FLOAT64)
def _normalise(rows: NDArray, gains: NDArray, bias: NDArray, eps: float) -> NDArray:
    """Every row's moments first, so that no row waits for its own square root."""
    normalised, width = np.empty_like(rows), rows.shape[1]
    means, scales = np.empty(len(rows)), np.empty(len(rows))
    for row in range(len(rows)):
        total = squares = 0.0
        for column in range(width):
            value = np.float64(rows[row, column])
            total, squares = total + value, squares + value * value
        means[row] = mean = total / width
        scales[row] = 1 / np.sqrt(max(squares / width - mean * mean, 0) + eps)
    for row in range(len(rows)):
        mean, scale = means[row], scales[row]
        for column in range(width):
            normalised[row, column] = (rows[row, column] - mean) * scale * gains[column] + bias[column]
    return normalised


@compiled(nogil=True, fastmath={"contract", "nnan", "nsz"})
def _gelu_in_place(values: NDArray) -> None:
    for at in range(len(values)):
        values[at] *= normal_cdf(np.float64(values[at]))
