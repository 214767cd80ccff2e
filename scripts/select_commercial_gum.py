"""Print the sentences of a GUM split whose texts allow commercial use.

Usage: python scripts/select_commercial_gum.py GUM_FOLDER train.mrg.xz
"""

import csv
import sys
from pathlib import Path

from iparse_cli.formats.reading import read_treebanks
from iparse_cli.formats.writing import format_sentences


def main(folder: Path, name: str) -> None:
    sentences = list(read_treebanks([folder / name]))
    with (folder / "documents.tsv").open(encoding="utf-8") as listing:
        for document in csv.DictReader(listing, delimiter="\t"):
            if document["split"] == name.partition(".")[0] and document["commercial_use"] == "yes":
                first = int(document["first_sentence"])
                chosen = sentences[first : first + int(document["sentence_count"])]
                sys.stdout.writelines(format_sentences(chosen, "conllu" if ".conllu" in name else "ptb"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
