"""Print word vectors that reflect syntax, from counts of each word's neighbours in plain text.

Usage: python scripts/count_vectors.py TEXT_FILE... > vectors.txt
"""

import sys
from array import array
from collections import defaultdict
from functools import cache
from itertools import count

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from iparse_cli.formats.reading import read_sentences
from iparse_cli.transition.tokens import word_key

LEAST_COUNT = 4
CONTEXT_WORDS = 3000
# Each offset has its own columns: where a neighbour stands says more about syntax than that it is near.
OFFSET_WEIGHTS = {-2: 0.5, -1: 1.0, 1: 1.0, 2: 0.5}
WIDTH = 64


def main(paths: list[str]) -> None:
    numbers: dict[str, int] = defaultdict(count().__next__)
    number = cache(lambda word: numbers[word_key(word)])
    running = array("i")
    for paragraph in read_sentences(paths, "lines"):
        running.extend(map(number, [*paragraph.words, "</p>"]))
    counts = np.bincount(running)
    by_count = np.argsort(-counts, kind="stable")
    ranks = by_count.argsort()[running]
    size = int((counts >= LEAST_COUNT).sum())

    blocks = []
    for offset, weight in OFFSET_WEIGHTS.items():
        neighbours = np.roll(ranks, -offset).clip(max=CONTEXT_WORDS)
        pairs = sparse.csr_array((np.ones(len(ranks), np.float32), (ranks, neighbours)))[:size]
        # Square roots of shares (the Hellinger embedding), with the commonest neighbours damped.
        damping = (pairs.sum(axis=0) + 1) ** -0.15
        blocks.append(weight * normalize(pairs.sqrt() * damping))
    left, strengths, _ = randomized_svd(sparse.hstack(blocks, format="csr"), WIDTH, random_state=0)
    words = list(numbers)
    for word, vector in zip(by_count, normalize(left * strengths**0.5), strict=False):
        print(words[word], *(f"{value:.4f}" for value in vector))


if __name__ == "__main__":
    main(sys.argv[1:])
