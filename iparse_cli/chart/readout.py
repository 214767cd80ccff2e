"""The bidirectional half of the model. It is given tag vectors, and never words."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from iparse_cli.chart.codebook import Codebook
from iparse_cli.chart.config import Architecture
from iparse_cli.chart.context import FactoredContext, RelativeContext
from iparse_cli.chart.packing import Packing
from iparse_cli.chart.spans import Fenceposts, SpanScorer


class Reading(NamedTuple):
    fenceposts: Fenceposts
    word_states: Tensor
    lengths: Tensor
    longest: int


class ReadOut(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        config = architecture.readout
        self.architecture = architecture
        self.codebook = Codebook(architecture.tags, architecture.tag_width)
        self.context = (RelativeContext if config.attention == "relative" else FactoredContext)(config)
        width = self.context.input_width
        self.embed = nn.Identity() if architecture.tag_width == width else nn.Linear(architecture.tag_width, width)
        # Unit vectors have small coordinates; the layers above expect about 1.
        self._gain = architecture.tag_width**0.5 if architecture.distance == "cosine" else 1.0
        # Constants, because an encoder's end-of-text state would carry the sentence past the tags.
        self.start_and_stop = nn.Parameter(torch.zeros(2, width))
        self.spans = SpanScorer(config, len(architecture.labels))
        self.pos = nn.Linear(config.width, len(architecture.pos))

    def forward(self, vectors: Tensor, lengths: Sequence[int], style: Tensor | None = None) -> Reading:
        """Read packed ``[words, tag_width]`` vectors. In training, ``style`` says which treebank to imitate."""
        packing = Packing([length + 2 for length in lengths], vectors.device)
        is_word = packing.positions > 0
        is_word[packing.starts + packing.lengths - 1] = False
        words = is_word.nonzero()[:, 0]
        content = self.embed(vectors * self._gain).float()
        states = self.start_and_stop[packing.positions.clamp(max=1)]
        states = self.context(states.index_copy(0, words, content if style is None else content + style), packing)
        fenceposts = self.spans.fenceposts(states, packing.starts)
        return Reading(fenceposts, states.index_select(0, words), packing.lengths - 2, packing.longest - 2)
