"""Words and tags as columns of numbers, which is all that the compiled loops see."""

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from iparse_cli.data.escapes import plain_spelling
from iparse_cli.transition.numbering import Numbered, numbered

SPELLINGS = ("word", "form", "shape", "prefix1", "prefix2", "prefix3", "suffix1", "suffix2", "suffix3", "suffix4")
WORD_ATTRIBUTES = (*SPELLINGS, "class", "subclass")
TAG_ATTRIBUTES = ("upos", "xpos", "tag")
COLUMNS = (*WORD_ATTRIBUTES, "word_type", *TAG_ATTRIBUTES, "tag_type")

# The first rows of every table below: no word at all, and the root.
ABSENT_ROW, ROOT_ROW = range(2)
RESERVED_ROWS = 2

Tag = tuple[str, str]

_DIGIT = re.compile(r"\d")
_PAST_TWO_ALIKE = re.compile(r"(.)(?=\1\1)")
_PACK_SPELLINGS = struct.Struct(f"={len(SPELLINGS)}I").pack


@dataclass(frozen=True)
class PretrainedVectors:
    """Pretrained vectors, with a coarse and a fine k-means class for each. Row 0 is for unknown words."""

    keys: NDArray
    vectors: NDArray
    classes: NDArray

    def __post_init__(self) -> None:
        if not len(self.keys) + 1 == len(self.vectors) == len(self.classes) or self.vectors.dtype.kind != "f":
            raise ValueError("the word vectors do not fit their words")

    @classmethod
    def none(cls) -> PretrainedVectors:
        return cls(np.zeros(0, np.int32), np.zeros((1, 0), np.float32), np.zeros((1, 2), np.int16))


@dataclass(frozen=True)
class Tokens:
    """Sentences end to end. Word ``w`` of sentence ``i`` is row ``starts[i] + w`` of ``values``."""

    values: NDArray
    """``[rows, COLUMNS]``. The two ``_type`` columns index the next two tables."""
    word_types: NDArray
    tag_types: NDArray
    starts: NDArray
    lengths: NDArray

    def select(self, sentences: NDArray) -> Tokens:
        return replace(self, starts=self.starts[sentences], lengths=self.lengths[sentences])

    def with_tags(self, tags: Numbered[Tag]) -> Tokens:
        hashes = [(text_hash(upos), text_hash(xpos), text_hash(f"{upos} {xpos}")) for upos, xpos in tags.types]
        tag_types = _under_reserved_rows(np.array(hashes, np.uint32))
        values = np.hstack([self.values[:, : len(WORD_ATTRIBUTES) + 1], _by_token(tag_types, tags.ids)])
        return replace(self, values=values, tag_types=tag_types)


def encode_words(words: Numbered[str], lengths: Sequence[int], vectors: PretrainedVectors) -> Tokens:
    """Sentences of these lengths, with no tags yet."""
    spellings = np.frombuffer(b"".join(map(_spelling_hashes, words.types)), np.uint32).reshape(len(words.types), -1)
    word_types = _under_reserved_rows(spellings)
    word_types = np.hstack([word_types, vectors.classes[find_rows(vectors.keys, word_types[:, 0])]])
    values = np.pad(_by_token(word_types, words.ids), ((0, 0), (0, len(TAG_ATTRIBUTES) + 1)))
    no_tags, sizes = np.zeros((0, len(TAG_ATTRIBUTES)), np.int32), np.array(lengths)
    return Tokens(values, word_types, no_tags, sentence_starts(sizes), sizes)


def encode_sentences(sentences: Sequence[Sequence[str]], vectors: PretrainedVectors) -> Tokens:
    return encode_words(numbered(chain.from_iterable(sentences)), list(map(len, sentences)), vectors)


def sentence_starts(lengths: NDArray) -> NDArray:
    return lengths.cumsum() - lengths + RESERVED_ROWS - 1


def find_rows(keys: NDArray, wanted: NDArray) -> NDArray:
    """One more than each wanted value's place among the sorted ``keys``, or 0 if it is not there."""
    if not len(keys):
        return np.zeros(len(wanted), np.intp)
    places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[places] == wanted, places + 1, 0)


def text_hash(text: str) -> int:
    return crc32(text.encode())


def word_key(word: str) -> str:
    """The ``word`` attribute: lower case, with every digit a zero."""
    return _DIGIT.sub("0", plain_spelling(word).lower())


@lru_cache(maxsize=1 << 16)
def _spelling_hashes(word: str) -> bytes:
    key = word_key(word)
    form = plain_spelling(word)
    shape = _PAST_TWO_ALIKE.sub("", "".join(map(_shape_of, form[:40])))
    parts = (key, form, shape, key[:1], key[:2], key[:3], key[-1:], key[-2:], key[-3:], key[-4:])
    return _PACK_SPELLINGS(*map(crc32, map(str.encode, parts)))


@lru_cache(maxsize=1 << 16)
def _shape_of(character: str) -> str:
    return "X" if character.isupper() else "x" if character.isalpha() else "0" if character.isdigit() else character


def _by_token(types: NDArray, ids: NDArray) -> NDArray:
    """Each token's row of ``types``, and then that row's number."""
    rows = np.concatenate([np.arange(RESERVED_ROWS), ids + RESERVED_ROWS], dtype=np.int32)
    return np.column_stack([types[rows], rows])


def _under_reserved_rows(hashes: NDArray) -> NDArray:
    reserved = np.arange(RESERVED_ROWS, dtype=np.int32)[:, None].repeat(hashes.shape[1], axis=1)
    return np.vstack([reserved, hashes.view(np.int32)])
