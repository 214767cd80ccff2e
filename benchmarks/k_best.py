"""Print the F1 of a model's parses, and of the tree among each sentence's k best that is nearest to the gold one.

Usage: python benchmarks/k_best.py MODEL GOLD.mrg K
"""

import sys

import iparse_cli
from iparse_cli import Sentence
from iparse_cli.scoring.brackets import BracketScore


def nearest(gold: Sentence, parsed: Sentence) -> Sentence:
    candidates = [Sentence(parsed.words, tree=tree) for tree, _ in parsed.alternatives or ()]
    return max(candidates, key=lambda candidate: BracketScore([gold], [candidate]).f1)


def main(model: str, path: str, k: int) -> None:
    gold = [sentence for sentence in iparse_cli.read(path) if sentence.words]
    parsed = list(iparse_cli.load(model).parse(gold, k_best=k))
    print(f"first: {BracketScore(gold, parsed).f1:.2f}")
    print(f"best of {k}: {BracketScore(gold, list(map(nearest, gold, parsed, strict=True))).f1:.2f}")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
