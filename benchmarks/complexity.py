"""How the indices of parsed documents correlate with those of their gold trees, by the documents.tsv beside a split.

Usage: python benchmarks/complexity.py MODEL masc/dev.mrg masc/test.mrg
"""

import csv
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import correlation, mean

import iparse_cli
from iparse_cli import Sentence
from iparse_cli.analysis.l2sca import INDICES

COMPARED = [*INDICES, "mean_dep_length", "mean_depth", "mean_yngve", "mean_frazier"]
FEWEST_SENTENCES = 10


def in_documents(split: Path) -> Iterator[Sentence]:
    """Each sentence, as if its document were a file."""
    sentences = list(iparse_cli.read(split))
    with split.with_name("documents.tsv").open(encoding="utf-8") as listing:
        for document in csv.DictReader(listing, delimiter="\t"):
            first, count = int(document["first_sentence"]), int(document["sentence_count"])
            if document["split"] == split.stem and count >= FEWEST_SENTENCES:
                yield from (replace(each, source=document["doc_id"]) for each in sentences[first : first + count])


def main(model: str, splits: list[Path]) -> None:
    sentences = [sentence for split in splits for sentence in in_documents(split)]
    gold = list(iparse_cli.measure(sentences, rows="documents"))
    parsed = list(iparse_cli.measure(sentences, iparse_cli.load(model), rows="documents"))
    print(f"{len(gold)} documents, {sum(row['words'] for row in gold):,} words\n")
    print("| Index | Pearson's r | Gold mean | Parsed mean |\n|---|---|---|---|")
    for index in COMPARED:
        pairs = [(one[index], other[index]) for one, other in zip(gold, parsed, strict=True)]
        ones, others = zip(*(pair for pair in pairs if None not in pair), strict=True)
        print(f"| `{index}` | {correlation(ones, others):.3f} | {mean(ones):.2f} | {mean(others):.2f} |")


if __name__ == "__main__":
    main(sys.argv[1], list(map(Path, sys.argv[2:])))
