"""Reading pretrained word vectors, and sorting their words into classes."""

import numpy as np

from iparse_cli.errors import DataError
from iparse_cli.formats.sources import open_sources
from iparse_cli.transition.tokens import PretrainedVectors, text_hash, word_key

MOST_VECTORS = 200_000
_CLASS_COUNTS = (64, 512)


def read_vectors(path: str, encoding: str, seed: int) -> PretrainedVectors:
    """From the text format of word2vec or GloVe. Of words that differ only in case or digits, the first is kept."""
    from sklearn.cluster import MiniBatchKMeans

    source = next(open_sources([path], encoding))
    by_key: dict[int, np.ndarray] = {}
    width = None
    for number, line in source.lines:
        word, _, rest = line.replace("\t", " ").partition(" ")
        values = rest.split()
        if not line.strip() or (number == 1 and word.isdigit() and len(values) == 1):
            continue
        width = width or len(values)
        try:
            vector = np.array(values, np.float32)
        except ValueError:
            vector = np.zeros(0, np.float32)
        if not 0 < len(vector) == width or not np.isfinite(vector).all():
            raise DataError(f"expected a word and then {width or 'its'} numbers", source.name, number)
        by_key.setdefault(text_hash(word_key(word)), vector)
        if len(by_key) == MOST_VECTORS:
            break
    if not by_key:
        raise DataError("there are no vectors", source.name)

    keys, vectors = np.array(list(by_key), np.uint32).view(np.int32), np.array(list(by_key.values()))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    classes = [
        MiniBatchKMeans(min(count, len(vectors)), batch_size=4096, random_state=seed).fit_predict(vectors) + 1
        for count in _CLASS_COUNTS
    ]
    order = keys.argsort()
    with_unknown = ((1, 0), (0, 0))
    return PretrainedVectors(
        keys[order], np.pad(vectors[order], with_unknown), np.pad(np.array(classes, np.int16).T[order], with_unknown)
    )
