"""Matrix products without BLAS.

These matrices are so small that BLAS's threads would only spin, and their number can be set only for
the whole process. This loop runs on the calling thread, and a row's result depends on no other row.
It also passes over zeros, which after a ReLU are most of a row.
"""

import numpy as np
from numpy.typing import NDArray

from iparse_cli.compiling import compiled

_LINE_BYTES = 64


def aligned_rows(count: int, width: int) -> NDArray:
    """An empty matrix that starts on a cache line. A vector that straddles two takes twice as long to load."""
    size = 4 * count * width
    room = np.empty(size + _LINE_BYTES, np.uint8)
    return np.ndarray((count, width), np.float32, room, -room.ctypes.data % _LINE_BYTES)


def aligned(matrix: NDArray) -> NDArray:
    copy = aligned_rows(*matrix.shape)
    copy[:] = matrix
    return copy


def product(rows: NDArray, matrix: NDArray, bias: NDArray | None = None, out: NDArray | None = None) -> NDArray:
    out = aligned_rows(len(rows), matrix.shape[1]) if out is None else out
    _multiply(rows, matrix, np.zeros(matrix.shape[1], np.float32) if bias is None else bias, out)
    return out


@compiled(fastmath={"contract"})
def _multiply(rows: NDArray, matrix: NDArray, bias: NDArray, out: NDArray) -> None:
    places, factors = np.zeros(len(matrix) + 4, np.uint64), np.zeros(len(matrix) + 4, np.float32)
    for row in range(len(rows)):
        count = 0
        for place in range(len(matrix)):
            places[count], factors[count] = place, rows[row, place]
            count += rows[row, place] != 0
        for at in range(count, count + 4):
            factors[at] = 0
        for column in range(out.shape[1]):
            out[row, column] = bias[column]
        # Four at a time, so that each sum is stored a quarter as often.
        for at in range(0, count, 4):
            a, b, c, d = places[at], places[at + 1], places[at + 2], places[at + 3]
            p, q, r, s = factors[at], factors[at + 1], factors[at + 2], factors[at + 3]
            for column in range(out.shape[1]):
                out[row, column] = (
                    out[row, column]
                    + p * matrix[a, column]
                    + q * matrix[b, column]
                    + r * matrix[c, column]
                    + s * matrix[d, column]
                )
