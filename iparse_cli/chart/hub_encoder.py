"""An encoder that the transformers library runs, such as GPT-2 or Pythia."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from iparse_cli.chart.pieces import PieceBatch


class HubEncoder(nn.Module):
    def __init__(self, config: Mapping[str, Any]) -> None:
        from transformers import AutoConfig, AutoModel  # Takes seconds, which native models are spared.

        super().__init__()
        self.model = AutoModel.from_config(AutoConfig.for_model(**config), dtype=torch.float32, trust_remote_code=False)
        self.width = self.model.config.hidden_size

    def forward(self, batch: PieceBatch) -> Tensor:
        """``[words, width]``: the top state of each word's last piece."""
        packing = batch.packing
        output = self.model(packing.pad(batch.ids), attention_mask=packing.mask.long(), use_cache=False)
        return packing.unpad(output.last_hidden_state).index_select(0, batch.word_ends)
