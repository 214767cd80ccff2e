"""Learn lemmas and features for a bundled English model, into its folder.

Usage: python scripts/learn_english_morphology.py MODEL_FOLDER EWT_TRAIN GUM_TRAIN [--lemmas-only]

The two treebanks differ: only GUM lemmatises "people" as "person", or gives "you" a number.
EWT's conventions win, so all that GUM adds is the lemmas of words that EWT lacks.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNSET
from iparse_cli.formats.reading import read_treebanks
from iparse_cli.morphology import learn_morphology
from iparse_cli.storage.model_folder import open_model, record_checksums


def only_new_lemmas(sentence: Sentence, known: set[tuple[str, str]]) -> Sentence:
    lemmas, upos, _, _ = sentence.columns.filled(len(sentence.words))
    words = zip(sentence.words, upos, lemmas, strict=True)
    new = [UNSET if (form.lower(), tag) in known else lemma for form, tag, lemma in words]
    return replace(sentence, columns=sentence.columns._replace(lemmas=new, feats=None))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("folder", "ewt", "gum"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--lemmas-only", action="store_true", help="for a model that predicts features itself")
    arguments = parser.parse_args()

    ewt = list(read_treebanks([arguments.ewt]))
    known = {(word.form.lower(), word.upos or UNSET) for sentence in ewt for word in sentence.annotated_words()}
    gum = [only_new_lemmas(sentence, known) for sentence in read_treebanks([arguments.gum])]
    for name, content in learn_morphology(ewt + gum, features=not arguments.lemmas_only).items():
        (arguments.folder / name).write_bytes(content)
    if open_model(str(arguments.folder)).checksums:
        record_checksums(str(arguments.folder))


if __name__ == "__main__":
    main()
