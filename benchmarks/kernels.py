"""Print how many tags and trees each of this CPU's 8-bit kernels shares with the fastest.

Usage: python benchmarks/kernels.py TREEBANK
"""

import sys
from unittest.mock import patch

import torch

import iparse_cli
from iparse_cli.neural import int8


def main(path: str) -> None:
    sentences, reference = list(iparse_cli.read(path)), None
    for name, kernel in int8.kernels(torch.device("cpu")).items():
        with patch.object(int8, "kernels", return_value={name: kernel}):
            parsed = list(iparse_cli.load(device="cpu").parse(sentences, only=["brackets"]))
        pairs = list(zip(parsed, reference := reference or parsed, strict=True))
        tags = [a == b for one, other in pairs for a, b in zip(one.tags or [], other.tags or [], strict=True)]
        trees = sum(one.tree == other.tree for one, other in pairs)
        print(f"{name}: {sum(tags) / len(tags):.3%} of {len(tags):,} tags, {trees / len(pairs):.2%} of trees")


if __name__ == "__main__":
    main(sys.argv[1])
