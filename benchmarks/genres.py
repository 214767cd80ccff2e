"""The score for each genre of a split, by the documents.tsv beside it.

Usage: python benchmarks/genres.py GOLD PRED
"""

import csv
import sys
from pathlib import Path

import iparse_cli


def main(gold_path: Path, predicted_path: Path) -> None:
    gold, predicted = (list(iparse_cli.read(path)) for path in (gold_path, predicted_path))
    genres: dict[str, list[int]] = {}
    with gold_path.with_name("documents.tsv").open(encoding="utf-8") as listing:
        for document in csv.DictReader(listing, delimiter="\t"):
            if document["split"] == gold_path.stem:
                first = int(document["first_sentence"])
                genres.setdefault(document["genre"], []).extend(range(first, first + int(document["sentence_count"])))
    print("| Genre | Words | F1 or LAS |\n|---|---|---|")
    for genre, rows in sorted(genres.items()):
        score = iparse_cli.evaluate([gold[row] for row in rows], [predicted[row] for row in rows])
        print(f"| {genre} | {sum(len(gold[row].words) for row in rows):,} | {score.as_dict()[score.headline]:.1f} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
