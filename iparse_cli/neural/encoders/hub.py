"""An encoder that the transformers library runs, such as RoBERTa, T5 or GPT-2."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from iparse_cli.neural.encoders.encoder import Encoder
from iparse_cli.neural.encoders.pieces import SHAPE_COUNT, PieceBatch
from iparse_cli.neural.packing import Packing

# Such keys can name code or kernels on the Hub, and loading a model must run nothing that the model chooses.
_NAMES_CODE = re.compile("implementation|auto_map|kernels|quantization_config")


def encoder_of(model: Any) -> Any:
    """Of a model that also has a decoder, only the encoder is used."""
    return model.get_encoder() if model.config.is_encoder_decoder else model


class HubEncoder(Encoder):
    def __init__(self, config: Mapping[str, Any]) -> None:
        from transformers import AutoConfig, AutoModel  # Takes seconds, which native models are spared.

        super().__init__()
        safe = {key: value for key, value in config.items() if not _NAMES_CODE.search(key)}
        whole = AutoModel.from_config(AutoConfig.for_model(**safe), dtype=torch.float32, trust_remote_code=False)
        self.model = encoder_of(whole)
        self.width = whole.config.hidden_size
        # Letter case, which an uncased model would lose.
        shapes = torch.zeros(SHAPE_COUNT, self.model.get_input_embeddings().embedding_dim)
        self.shapes = nn.Embedding.from_pretrained(shapes, freeze=False) if config.get("adds_shapes") else None

    def added_layers(self) -> list[nn.Module]:
        return [self.shapes] if self.shapes else []

    def forward(self, batch: PieceBatch) -> Tensor:
        """``[words, width]``: the top state of each word's last piece."""
        embedded, word_ends = self._embed(batch)
        packing = Packing(batch.row_lengths, embedded.device)
        output = self.model(inputs_embeds=packing.pad(embedded), attention_mask=packing.mask.long())
        return packing.unpad(output.last_hidden_state).index_select(0, word_ends)

    def stream(self) -> Callable[[PieceBatch], Tensor]:
        """As ``forward``, for successive parts of one row."""
        return self._stream_from_cache() if self._cache_is_sound else self._stream_afresh()

    @cached_property
    def _cache_is_sound(self) -> bool:
        """Given embeddings, some families, RoBERTa's among them, count positions from zero in every part."""
        pieces = np.arange(4, 8) * SHAPE_COUNT
        parts = [PieceBatch(pieces[at : at + 1], [1], np.array([0])) for at in range(len(pieces))]
        try:
            cached = torch.cat(list(map(self._stream_from_cache(), parts)))
        except AttributeError, TypeError:  # It keeps no cache.
            return False
        whole = self(PieceBatch(pieces, [len(pieces)], np.arange(len(pieces))))
        return bool((cached - whole).abs().max() <= 1e-3 * whole.abs().max())

    def _stream_afresh(self) -> Callable[[PieceBatch], Tensor]:
        row = np.zeros(0, np.int64)

        def encode(part: PieceBatch) -> Tensor:
            nonlocal row
            word_ends, row = part.word_ends + len(row), np.concatenate([row, part.pieces])
            return self(PieceBatch(row, [len(row)], word_ends))

        return encode

    def _stream_from_cache(self) -> Callable[[PieceBatch], Tensor]:
        cache = None
        # transformers is renaming it, and a model ignores a name that it does not know.
        name = "cache" if "cache" in signature(self.model.forward).parameters else "past_key_values"

        def encode(part: PieceBatch) -> Tensor:
            nonlocal cache
            embedded, word_ends = self._embed(part)
            output = self.model(inputs_embeds=embedded[None], use_cache=True, **{name: cache})
            cache = getattr(output, name)
            return output.last_hidden_state[0, word_ends]

        return encode

    def _embed(self, batch: PieceBatch) -> tuple[Tensor, Tensor]:
        ids, shapes, word_ends = batch.tensors(self.model.device)
        embedded = self.model.get_input_embeddings()(ids)
        return embedded + self.shapes(shapes) if self.shapes else embedded, word_ends
