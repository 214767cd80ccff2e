"""The parts of a model's folder that every kind of parser shares: its segmenter, and its lemmas and features."""

from collections import Counter
from collections.abc import Sequence

from iparse_cli.data.sentence import Sentence
from iparse_cli.morphology.model import learn_morphology, load_morphology
from iparse_cli.segmenting.english_words import is_english
from iparse_cli.segmenting.files import CONVENTIONS_FILE, WEIGHTS_FILE, load_segmenter
from iparse_cli.segmenting.training import learn_segmenter
from iparse_cli.storage.model_folder import open_model
from iparse_cli.storage.training_run import log


def companion_files(conllu: Sequence[Sentence], init: str | None, *, features: bool) -> dict[str, bytes]:
    """Learnt from CoNLL-U. A model that is fine-tuned keeps its segmenter, and adds to its lemmas and features."""
    start = open_model(init).path if init else None
    files = learn_morphology(conllu, features, load_morphology(start) if start else None)
    words = Counter(word for sentence in conllu for word in sentence.words)
    is_new_language = bool(start and conllu and load_segmenter(start).is_english and not is_english(words))
    if start and (start / CONVENTIONS_FILE).exists() and not is_new_language:
        return files | {name: (start / name).read_bytes() for name in (CONVENTIONS_FILE, WEIGHTS_FILE)}
    return files | (learn_segmenter(conllu, log) if conllu else {})
