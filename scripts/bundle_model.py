"""Put a trained English model into models/, with its lemmas and features. Its card is left to be rewritten.

Usage: python scripts/bundle_model.py TRAINED_FOLDER BUNDLED_FOLDER EWT_TRAIN GUM_TRAIN

The two treebanks differ: only GUM lemmatises "people" as "person", or gives "you" a number.
EWT's conventions win, so all that GUM adds is the lemmas of words that EWT lacks. A head for features has learnt
to mix both, and so gives way to tables.
"""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from safetensors.numpy import load_file, save

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import UNSET
from iparse_cli.formats.reading import read_treebanks
from iparse_cli.morphology import learn_morphology
from iparse_cli.neural.files import READOUT_FILE
from iparse_cli.storage.model_folder import CONFIG_FILE, ModelFolder, open_model, record_checksums
from iparse_cli.transition.files import TAGGER_FILE, load_model, pack_files

# A quarter of the tagger's weights are smaller than this, and change next to no tag.
SMALLEST_TAGGER_WEIGHT = 10


def only_new_lemmas(sentence: Sentence, known: set[tuple[str, str]]) -> Sentence:
    lemmas, upos, _, _ = sentence.columns.filled(len(sentence.words))
    words = zip(sentence.words, upos, lemmas, strict=True)
    new = [UNSET if (form.lower(), tag) in known else lemma for form, tag, lemma in words]
    return replace(sentence, columns=sentence.columns._replace(lemmas=new, feats=None))


def pruned_tagger(folder: ModelFolder) -> bytes:
    model, _ = load_model(folder)
    weights = model.tagger.scorer.weights
    weights[abs(weights) < SMALLEST_TAGGER_WEIGHT] = 0
    return pack_files(model)[TAGGER_FILE]


def remove_feature_head(folder: Path) -> None:
    config = json.loads((folder / CONFIG_FILE).read_bytes())
    config["architecture"] |= {"feats": [], "feats_of_upos": {}}
    (folder / CONFIG_FILE).write_text(json.dumps(config))
    kept = {name: values for name, values in load_file(folder / READOUT_FILE).items() if ".feats." not in name}
    (folder / READOUT_FILE).write_bytes(save(kept))


def main(trained: Path, bundled: Path, ewt_path: Path, gum_path: Path) -> None:
    folder = open_model(str(trained))
    bundled.mkdir(exist_ok=True)
    for file in (trained / CONFIG_FILE, *folder.data_files):
        shutil.copyfile(file, bundled / file.name)
    if (trained / TAGGER_FILE).exists():
        (bundled / TAGGER_FILE).write_bytes(pruned_tagger(folder))
    else:
        remove_feature_head(bundled)

    ewt = list(read_treebanks([ewt_path]))
    known = {(word.form.lower(), word.upos or UNSET) for sentence in ewt for word in sentence.annotated_words()}
    gum = [only_new_lemmas(sentence, known) for sentence in read_treebanks([gum_path])]
    for name, content in learn_morphology(ewt + gum, features=True).items():
        (bundled / name).write_bytes(content)
    record_checksums(str(bundled))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
