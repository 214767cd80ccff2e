"""Learn the sentence splitter of the bundled English models, and store it in their folders.

Usage: python scripts/train_english_segmenter.py TREEBANK.conllu... --into MODEL_FOLDER...
"""

import argparse
import logging
from pathlib import Path

import iparse_cli
from iparse_cli.segmenting.training import learn_segmenter


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebanks", nargs="+")
    options.add_argument("--into", nargs="+", type=Path, required=True)
    given = options.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for name, content in learn_segmenter(iparse_cli.read(*given.treebanks), logging.getLogger()).items():
        for folder in given.into:
            (folder / name).write_bytes(content)


if __name__ == "__main__":
    main()
