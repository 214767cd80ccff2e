"""How well lemmas and features are learnt, apart from any tagger or parser: from gold tags and trees.

Usage: python benchmarks/morphology.py TRAIN.conllu DEV.conllu
"""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from iparse_cli.formats.reading import read_treebanks
from iparse_cli.morphology import learn_morphology, load_morphology
from iparse_cli.scoring.attachment import AttachmentScore


def main(train: str, dev: str) -> None:
    with TemporaryDirectory() as folder:
        for name, content in learn_morphology(list(read_treebanks([train])), features=True).items():
            Path(folder, name).write_bytes(content)
        morphology = load_morphology(Path(folder))
    if not morphology:
        sys.exit(f"{train} has no lemmas or features")
    gold = list(read_treebanks([dev]))
    bare = [replace(sentence, columns=sentence.columns._replace(lemmas=None, feats=None)) for sentence in gold]
    score = AttachmentScore(gold, morphology.annotate(bare))
    print(f"lemmas {score.f1('lemmas'):.2f}, features {score.f1('ufeats'):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
