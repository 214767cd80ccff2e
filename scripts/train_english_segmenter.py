"""Learn the sentence splitter of the bundled English models, and store it in their folders.

Usage: python scripts/train_english_segmenter.py TREEBANK.conllu... --into MODEL_FOLDER...
"""

import argparse
import logging
from pathlib import Path

import iparse_cli
from iparse_cli.segmenting.training import learn_segmenter
from iparse_cli.storage.model_folder import open_model, record_checksums


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebanks", nargs="+")
    options.add_argument("--into", nargs="+", type=Path, required=True)
    given = options.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    files = learn_segmenter(iparse_cli.read(*given.treebanks), logging.getLogger())
    for folder in given.into:
        for name, content in files.items():
            (folder / name).write_bytes(content)
        if open_model(str(folder)).checksums:
            record_checksums(str(folder))


if __name__ == "__main__":
    main()
