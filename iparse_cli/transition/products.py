"""Matrix products without BLAS.

These matrices are so small that BLAS's threads would only spin, and their number can be set only for
the whole process. This loop runs on the calling thread, and a row's result depends on no other row.
It also passes over zeros, which after a ReLU are most of a row.
"""

import numpy as np
from numpy.typing import NDArray

from iparse_cli.compiling import compiled


def product(rows: NDArray, matrix: NDArray, out: NDArray | None = None) -> NDArray:
    if out is None:
        out = np.empty((len(rows), matrix.shape[1]), np.float32)
    _multiply(rows, matrix, out)
    return out


@compiled(fastmath={"contract"})
def _multiply(rows: NDArray, matrix: NDArray, out: NDArray) -> None:
    places, factors = np.zeros(len(matrix) + 4, np.uint64), np.zeros(len(matrix) + 4, np.float32)
    for row in range(len(rows)):
        count = 0
        for place in range(len(matrix)):
            places[count], factors[count] = place, rows[row, place]
            count += rows[row, place] != 0
        for at in range(count, count + 4):
            factors[at] = 0
        for column in range(out.shape[1]):
            out[row, column] = 0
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
