"""How many of a treebank's crossing arcs a parser recovers.

Usage: python benchmarks/crossing_arcs.py GOLD.conllu PRED.conllu
"""

import sys

from iparse_cli.data.dependencies import dependency_heads, non_projective_words
from iparse_cli.formats.reading import read_treebanks


def main(gold_path: str, predicted_path: str) -> None:
    crossing = recovered = predicted = 0
    for pair in zip(read_treebanks([gold_path]), read_treebanks([predicted_path]), strict=True):
        gold_heads, heads = map(dependency_heads, pair)
        words = non_projective_words(gold_heads)
        crossing += len(words)
        recovered += sum(heads[word - 1] == gold_heads[word - 1] for word in words)
        predicted += len(non_projective_words(heads))
    print(f"{recovered:,} of {crossing:,} crossing arcs have the right head; the parser made {predicted:,}")


if __name__ == "__main__":
    main(*sys.argv[1:])
