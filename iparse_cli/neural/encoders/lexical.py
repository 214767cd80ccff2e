"""The inputs of Kitaev & Klein (2018), which need no pretraining: characters, words and parts of speech."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn

from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.sentence import Sentence
from iparse_cli.neural.config import EncoderConfig
from iparse_cli.neural.encoders.encoder import Encoder
from iparse_cli.neural.encoders.splitting import Word, ends_of
from iparse_cli.neural.packing import on_device

_PADDING, _UNKNOWN, _BOUNDARY, _FIRST_KNOWN = range(4)
_MOST_CHARACTERS = 32
_LETTERS_AT_EACH_END = 8
_CHARACTER_WIDTH = 64
_VOCABULARIES = ("characters", "words", "pos")


def lexical_config(sentences: Sequence[Sentence], encoder: EncoderConfig, width: int) -> dict[str, Any]:
    """The vocabularies. What occurs only once is left out, so that the unknown symbol is trained too."""
    words = Counter(map(plain_spelling, chain.from_iterable(sentence.words for sentence in sentences)))
    characters = Counter(chain.from_iterable(words.elements()))
    return {
        "inputs": encoder.inputs,
        "width": width,
        "dropout": encoder.dropout,
        "characters": sorted(character for character, count in characters.items() if count > 1),
        "words": sorted(word for word, count in words.items() if count > 1 and "word" in encoder.inputs),
        "pos": sorted({pos for s in sentences for pos in s.columns.xpos or ()}) if "pos" in encoder.inputs else [],
    }


def widened_config(old: Mapping[str, Any], sentences: Sequence[Sentence], encoder: EncoderConfig) -> dict[str, Any]:
    """The ``old`` vocabularies, followed by what the sentences add to them."""
    new = lexical_config(sentences, encoder, old["width"])
    return new | {name: list(dict.fromkeys(old[name] + new[name])) for name in _VOCABULARIES}


class SpeltBatch(NamedTuple):
    """Each distinct word once, since spelling it out is the costly part."""

    spellings: NDArray[np.int64]
    """``[distinct, longest]``: the word's own number, and then its characters'."""
    which: NDArray[np.int64]
    pos: NDArray[np.int64]


class Speller:
    def __init__(self, config: Mapping[str, Any]) -> None:
        self._characters, self._words, self._pos = (
            {entry: number for number, entry in enumerate(config[name], _FIRST_KNOWN)} for name in _VOCABULARIES
        )
        self._cached_spell = lru_cache(maxsize=1 << 16)(self._spell)

    def split(self, words: Sequence[str], pos: Sequence[str] | None = None, dropout: float = 0.0) -> list[Word]:
        tags = [self._pos.get(tag, _UNKNOWN) for tag in pos] if pos else [_UNKNOWN] * len(words)
        return [(tag, *self._cached_spell(word)) for tag, word in zip(tags, words, strict=True)]

    def size(self, sentence: Sequence[Word]) -> int:
        return len(sentence)

    def batch(self, sentences: Sequence[Sequence[Word]]) -> SpeltBatch:
        words = list(chain.from_iterable(sentences))
        distinct: dict[Word, int] = {}
        which = np.array([distinct.setdefault(word[1:], len(distinct)) for word in words])
        spellings = np.full((len(distinct), max(map(len, distinct))), _PADDING)
        for row, spelling in zip(spellings, distinct, strict=True):
            row[: len(spelling)] = spelling
        return SpeltBatch(spellings, which, np.array([word[0] for word in words]))

    def _spell(self, word: str) -> Word:
        word = plain_spelling(word)
        characters = (self._characters.get(character, _UNKNOWN) for character in ends_of(word, _MOST_CHARACTERS))
        return (self._words.get(word, _UNKNOWN), _BOUNDARY, *characters, _BOUNDARY)


class LexicalEncoder(Encoder):
    """The sum of one vector from each input."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        self.width = width = config["width"]
        self._dropout = config["dropout"]
        self.spellers = nn.ModuleDict(
            {name: kind(config) for name, kind in _SPELLERS.items() if name in config["inputs"]}
        )
        self.words, self.pos = (
            nn.Embedding(_FIRST_KNOWN + len(config[vocabulary]), width) if name in config["inputs"] else None
            for name, vocabulary in (("word", "words"), ("pos", "pos"))
        )

    def forward(self, batch: SpeltBatch) -> Tensor:
        device = next(self.parameters()).device
        spellings, which, pos = (on_device(values, device) for values in batch)
        lengths = torch.from_numpy((batch.spellings[:, 1:] != _PADDING).sum(1))
        with torch.autocast(device.type, enabled=False):  # Recurrent gradients underflow in half precision.
            parts = [self._dropped(spell(spellings[:, 1:], lengths)[which], 1) for spell in self.spellers.values()]
        if self.words:
            parts.append(self._dropped(self.words(spellings[which, 0]), 2))
        if self.pos:
            parts.append(self._dropped(self.pos(pos), 1))
        return torch.stack(parts).sum(0)

    @torch.no_grad()
    def start_as_unknown(self, old: LexicalEncoder) -> None:
        """Give each entry that ``old`` lacks the vector that it got there."""
        for ours, theirs in zip(self.modules(), old.modules(), strict=True):
            if isinstance(ours, nn.Embedding) and isinstance(theirs, nn.Embedding):
                ours.weight[theirs.num_embeddings :] = theirs.weight[_UNKNOWN]

    def _dropped(self, vectors: Tensor, times: int) -> Tensor:
        return F.dropout(vectors, min(times * self._dropout, 1.0), self.training)


class _CharacterLSTM(nn.Module):
    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        self.characters = nn.Embedding(_FIRST_KNOWN + len(config["characters"]), _CHARACTER_WIDTH)
        self.dropout = nn.Dropout(config["dropout"])
        self._width = config["width"]
        self.lstm = nn.LSTM(_CHARACTER_WIDTH, (self._width + 1) // 2, bidirectional=True)

    def forward(self, characters: Tensor, lengths: Tensor) -> Tensor:
        embedded = self.dropout(self.characters(characters))
        packed = nn.utils.rnn.pack_padded_sequence(embedded, lengths, batch_first=True, enforce_sorted=False)
        _, (final, _) = self.lstm(packed)
        # An LSTM's states are small beside the embeddings that they are added to.
        return F.layer_norm(final.transpose(0, 1).flatten(1)[:, : self._width], (self._width,))


class _CharacterConcat(nn.Module):
    """The embeddings of a word's first and last letters, side by side."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__()
        self._width = config["width"]
        each = -(-self._width // (2 * _LETTERS_AT_EACH_END))
        self.characters = nn.Embedding(_FIRST_KNOWN + len(config["characters"]), each)

    def forward(self, characters: Tensor, lengths: Tensor) -> Tensor:
        steps = torch.arange(1, _LETTERS_AT_EACH_END + 1)
        ends = lengths[:, None] - 1
        # A short word is filled out with its boundary marks.
        places = torch.cat([steps.minimum(ends), (ends - steps).clamp(min=0)], dim=1)
        return self.characters(characters.gather(1, places.to(characters.device))).flatten(1)[:, : self._width]


_SPELLERS = {"char-lstm": _CharacterLSTM, "char-concat": _CharacterConcat}
