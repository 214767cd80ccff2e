"""Words to subword pieces, each word by itself, so that no piece depends on the next word."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import torch
from tokenizers import Tokenizer
from torch import Tensor

from iparse_cli.chart.packing import Packing
from iparse_cli.treebank.escapes import plain_spelling

SHAPE_COUNT = 9
"""The start token's shape, then four kinds of letter case, each for inner and last pieces."""

_MOST_PIECES = 16
_MOST_CHARACTERS = 64

Cut = TypeVar("Cut", str, list[int])


class WordPieces(NamedTuple):
    ids: list[int]
    shapes: list[int]


class PieceBatch(NamedTuple):
    """Rows of pieces laid end to end, and the index of each word's last piece among them."""

    ids: Tensor
    shapes: Tensor
    packing: Packing
    word_ends: Tensor


class PieceSplitter:
    def __init__(self, tokenizer_json: str, window: int) -> None:
        self.tokenizer_json = tokenizer_json
        self._window = window
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # A user's "[SEP]" is a word like any other.
        framed = self._tokenizer.encode("a")
        self._start = framed.ids[:1] if framed.special_tokens_mask[0] else []
        self._cached_split = lru_cache(maxsize=1 << 16)(self._split)

    def split(self, words: Sequence[str], dropout: float = 0.0) -> list[WordPieces]:
        """Each word's pieces. ``dropout`` skips that share of BPE merges, at random and unseeded."""
        if not dropout or not hasattr(self._tokenizer.model, "dropout"):
            return list(map(self._cached_split, words))
        self._tokenizer.model.dropout = dropout
        try:
            return list(map(self._split, words))
        finally:
            self._tokenizer.model.dropout = None

    def batch(self, sentences: Sequence[Sequence[WordPieces]], device: torch.device) -> PieceBatch:
        """One row for each sentence. A sentence that fills the window goes on in another row.

        That row repeats half a window as context. Where it starts depends on earlier words alone.
        """
        ids: list[int] = []
        shapes: list[int] = []
        lengths, word_ends = [], []
        start_shapes = [0] * len(self._start)
        for sentence in sentences:
            row_start = len(ids)
            ids += self._start
            shapes += start_shapes
            for word in sentence:
                if len(ids) - row_start + len(word.ids) > self._window:
                    lengths.append(len(ids) - row_start)
                    row_start = len(ids)
                    ids += self._start + ids[-self._window // 2 :]
                    shapes += start_shapes + shapes[-self._window // 2 :]
                ids += word.ids
                shapes += word.shapes
                word_ends.append(len(ids) - 1)
            lengths.append(len(ids) - row_start)
        id_tensor, shape_tensor = torch.tensor([ids, shapes], device=device)
        return PieceBatch(id_tensor, shape_tensor, Packing(lengths, device), torch.tensor(word_ends, device=device))

    def _split(self, word: str) -> WordPieces:
        spelling = _ends_of(plain_spelling(word), _MOST_CHARACTERS)
        # Some tokenizers delete control characters, but every word needs a piece.
        ids = _ends_of(self._encode(spelling) or self._encode("*"), _MOST_PIECES)
        inner_shape = 1 + 2 * _letter_case(spelling)
        return WordPieces(ids, [inner_shape] * (len(ids) - 1) + [inner_shape + 1])

    def _encode(self, spelling: str) -> list[int]:
        return self._tokenizer.encode(" " + spelling, add_special_tokens=False).ids


def _ends_of(items: Cut, most: int) -> Cut:
    return items if len(items) <= most else items[: most // 2] + items[-most // 2 :]


def _letter_case(word: str) -> int:
    if word.lower() == word:
        return 0
    if word[1:].lower() == word[1:]:
        return 1
    return 2 if word.isupper() else 3
