"""Words to subword pieces, each word by itself, so that no piece depends on the next word."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from iparse_cli.data.escapes import plain_spelling
from iparse_cli.neural.encoders.splitting import Word, ends_of
from iparse_cli.neural.packing import on_device

SHAPE_COUNT = 9
"""The special tokens' shape, then four kinds of letter case, each for inner and last pieces."""

_MOST_PIECES = 16
_MOST_CHARACTERS = 64


class PieceBatch(NamedTuple):
    """Rows of pieces laid end to end, and the index of each word's last piece among them."""

    pieces: NDArray[np.int64]
    """Each is ``id * SHAPE_COUNT + shape``."""
    row_lengths: list[int]
    word_ends: NDArray[np.int64]

    def tensors(self, device: torch.device) -> tuple[Tensor, Tensor, Tensor]:
        """The pieces' ids and shapes, and the word ends."""
        ids, shapes = on_device(np.stack(np.divmod(self.pieces, SHAPE_COUNT)), device)
        return ids, shapes, on_device(self.word_ends, device)


class PieceSplitter:
    def __init__(self, tokenizer_json: str, window: int, *, causal: bool = True, start_token: bool = True) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # A user's "[SEP]" is a word like any other.
        framed = self._tokenizer.encode("a")
        special = [id * SHAPE_COUNT for id, flag in zip(framed.ids, framed.special_tokens_mask, strict=True) if flag]
        leading = len(list(takewhile(bool, framed.special_tokens_mask)))
        self.start = special[:leading] if start_token else []
        self._end = [] if causal else special[leading:]
        self._window = window - len(self._end)
        self._redone = 0 if causal else window // 4
        self._cached_split = lru_cache(maxsize=1 << 16)(self._split)

    def split(self, words: Sequence[str], pos: Sequence[str] | None = None, dropout: float = 0.0) -> list[Word]:
        """Each word's pieces. ``dropout`` skips that share of BPE merges, at random and unseeded."""
        if not dropout or not hasattr(self._tokenizer.model, "dropout"):
            return list(map(self._cached_split, words))
        self._tokenizer.model.dropout = dropout
        try:
            return list(map(self._split, words))
        finally:
            self._tokenizer.model.dropout = None

    def size(self, sentence: Sequence[Word]) -> int:
        return sum(map(len, sentence))

    def next_row(self, row: list[int], word: Word) -> list[int] | None:
        """If ``word`` would overfill ``row``, the start of another, which repeats half a window as context."""
        return self.start + row[-self._window // 2 :] if len(row) + len(word) > self._window else None

    def batch(self, sentences: Sequence[Sequence[Word]]) -> PieceBatch:
        """One row for each sentence, or several for a long one. Where a row starts depends on earlier words alone."""
        pieces: list[int] = []
        lengths: list[int] = []
        word_ends: list[int] = []
        for sentence in sentences:
            row = self.start.copy()
            is_long = len(row) + self.size(sentence) > self._window
            for word in sentence:
                if is_long and (following := self.next_row(row, word)):
                    row_end = len(pieces) + len(row)
                    pieces += row + self._end
                    lengths.append(len(row) + len(self._end))
                    row = following
                    # An encoder that looks ahead reads the last words better where more follow.
                    for back in range(-min(self._redone, len(word_ends)), 0):
                        if word_ends[back] >= row_end - self._redone:
                            word_ends[back] += len(self._end) + len(row)
                row += word
                word_ends.append(len(pieces) + len(row) - 1)
            pieces += row + self._end
            lengths.append(len(row) + len(self._end))
        return PieceBatch(np.array(pieces), lengths, np.array(word_ends))

    def _split(self, word: str) -> Word:
        spelling = ends_of(plain_spelling(word), _MOST_CHARACTERS)
        # Some tokenizers delete control characters, but every word needs a piece.
        *inner, last = ends_of(self._encode(spelling) or self._encode("*"), _MOST_PIECES)
        shape = 1 + 2 * _letter_case(spelling)
        return (*(id * SHAPE_COUNT + shape for id in inner), last * SHAPE_COUNT + shape + 1)

    def _encode(self, spelling: str) -> list[int]:
        return self._tokenizer.encode(" " + spelling, add_special_tokens=False).ids


def _letter_case(word: str) -> int:
    if word.lower() == word:
        return 0
    if word[1:].lower() == word[1:]:
        return 1
    return 2 if word.isupper() else 3
