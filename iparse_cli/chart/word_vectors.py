"""The incremental half of the model: from the words so far to one vector, and so one tag, for each word."""

import torch.nn.functional as F
from torch import Tensor, nn

from iparse_cli.chart.config import Architecture
from iparse_cli.chart.hub_encoder import HubEncoder
from iparse_cli.chart.native_encoder import NativeEncoder
from iparse_cli.chart.pieces import PieceBatch


class WordVectors(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self._architecture = architecture
        self.encoder: NativeEncoder | HubEncoder = (
            NativeEncoder(architecture.encoder, architecture.window)
            if architecture.runner == "native"
            else HubEncoder(architecture.encoder)
        )
        self.projection = nn.Linear(self.encoder.width, architecture.tag_width, bias=False)

    def forward(self, batch: PieceBatch) -> Tensor:
        """``[words, tag_width]``, in float32 under any mixed precision."""
        vectors = self.projection(self.encoder(batch) * self._architecture.output_scale).float()
        return F.normalize(vectors, dim=1) if self._architecture.distance == "cosine" else vectors
