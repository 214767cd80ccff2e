"""Print how many tags and trees each of this CPU's 8-bit kernels shares with the fastest.

Usage: python benchmarks/kernels.py TREEBANK

The reference has compiled steps around its products, as a long job does. The rest have torch's, as a GPU does.
"""

import math
import sys
from unittest.mock import patch

import torch

import iparse_cli
from iparse_cli.neural.int8 import conversion
from iparse_cli.neural.int8.products import kernels


def main(path: str) -> None:
    sentences = list(iparse_cli.read(path))
    with patch.object(conversion, "_WORDS_BEFORE_COMPILING", 0):
        reference = list(iparse_cli.load(device="cpu").parse(sentences, only=["brackets"]))
    for name, kernel in kernels(torch.device("cpu")).items():
        with patch.multiple(conversion, kernels=lambda _, only={name: kernel}: only, _WORDS_BEFORE_COMPILING=math.inf):
            parsed = list(iparse_cli.load(device="cpu").parse(sentences, only=["brackets"]))
        pairs = list(zip(parsed, reference, strict=True))
        tags = [a == b for one, other in pairs for a, b in zip(one.tags or [], other.tags or [], strict=True)]
        trees = sum(one.tree == other.tree for one, other in pairs)
        print(f"{name}: {sum(tags) / len(tags):.3%} of {len(tags):,} tags, {trees / len(pairs):.2%} of trees")


if __name__ == "__main__":
    main(sys.argv[1])
