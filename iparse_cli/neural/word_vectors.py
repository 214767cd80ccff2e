"""The first half of the model: from words to one vector each, and so, under a bottleneck, one tag."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.neural.config import Architecture
from iparse_cli.neural.encoders.embeddings import EmbeddingEncoder
from iparse_cli.neural.encoders.hub import HubEncoder
from iparse_cli.neural.encoders.lexical import LexicalEncoder, Speller
from iparse_cli.neural.encoders.native import NativeEncoder
from iparse_cli.neural.encoders.pieces import PieceSplitter
from iparse_cli.neural.encoders.splitting import Splitter
from iparse_cli.neural.packing import Lengths, on_device

_NEXT_TAG_WIDTH = 384


def make_splitter(architecture: Architecture, tokenizer_json: str) -> Splitter:
    if architecture.runner == "lexical":
        return Speller(architecture.encoder)
    return PieceSplitter(
        tokenizer_json, architecture.window, causal=architecture.causal, start_token=architecture.start_token
    )


class WordVectors(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self._architecture = architecture
        self.encoder = _encoder(architecture)
        width = self.encoder.width
        is_contextual = architecture.runner in ("native", "transformers")
        self.projection = nn.Linear(width, architecture.tag_width, bias=False) if is_contextual else nn.Identity()
        if isinstance(self.projection, nn.Linear) and width == architecture.tag_width:
            nn.init.eye_(self.projection.weight)  # The heads then start from the pretrained states themselves.
        self.next_tag = NextTag(width, architecture.tags) if architecture.predicts_next_tag else None

    def forward(self, states: Tensor) -> Tensor:
        """The encoder's states as ``[words, tag_width]``, in float32 under any mixed precision."""
        with torch.autocast(states.device.type, enabled=False):
            vectors = self.projection(states.float() * self._architecture.output_scale)
        return F.normalize(vectors, dim=1) if self._architecture.distance == "cosine" else vectors


class NextTag(nn.Module):
    """Predicts each word's tag from the words before it."""

    def __init__(self, width: int, tags: int) -> None:
        super().__init__()
        self.before_first = nn.Parameter(torch.zeros(1, width))
        self.layers = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, _NEXT_TAG_WIDTH), nn.GELU(), nn.Linear(_NEXT_TAG_WIDTH, tags)
        )

    def forward(self, states: Tensor, lengths: Lengths, tags: Tensor) -> Tensor:
        """The surprisal of each tag, in nats, from the packed states of whole sentences."""
        previous = np.arange(len(states))
        previous[np.cumsum(lengths) - lengths] = 0
        before = torch.cat([self.before_first, states.float()]).index_select(0, on_device(previous, states.device))
        return F.cross_entropy(self.layers(before).float(), tags, reduction="none")

    def entropy(self, states: Tensor) -> Tensor:
        """That of the tag which would follow each word, in nats."""
        return torch.special.entr(self.layers(states.float()).float().softmax(1)).sum(1)


def _encoder(architecture: Architecture) -> NativeEncoder | HubEncoder | EmbeddingEncoder | LexicalEncoder:
    match architecture.runner:
        case "native":
            return NativeEncoder(architecture.encoder, architecture.window, architecture.causal)
        case "transformers":
            return HubEncoder(architecture.encoder)
        case "embeddings":
            return EmbeddingEncoder(architecture.encoder)
        case "lexical":
            return LexicalEncoder(architecture.encoder)
