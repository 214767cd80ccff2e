"""A BERT-type encoder under a causal mask, run by iparse's own layers so that parsing needs no transformers."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from iparse_cli.chart.layers import TransformerLayer
from iparse_cli.chart.pieces import SHAPE_COUNT, PieceBatch

_BERT_LAYER_NAMES = {
    "merge": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "feed_forward_norm": "output.LayerNorm",
}


class NativeEncoder(nn.Module):
    def __init__(self, bert: Mapping[str, Any], window: int) -> None:
        super().__init__()
        self.width = width = bert["hidden_size"]
        dropout, eps = bert["hidden_dropout_prob"], bert["layer_norm_eps"]
        # Frozen, so that pieces which the treebank lacks stay comparable with those it has.
        self.pieces = nn.Embedding.from_pretrained(torch.empty(bert["vocab_size"], width), freeze=True)
        self.positions = nn.Embedding(window, width)
        # Letter case, which an uncased model would lose, and whether a piece ends its word.
        self.shapes = nn.Embedding(SHAPE_COUNT, width)
        self.norm = nn.LayerNorm(width, eps)
        self.dropout = nn.Dropout(dropout)
        heads, feed_forward = bert["num_attention_heads"], bert["intermediate_size"]
        self.layers = nn.ModuleList(
            TransformerLayer(width, heads, feed_forward, dropout, pre_norm=False, eps=eps)
            for _ in range(bert["num_hidden_layers"])
        )

    def forward(self, batch: PieceBatch) -> Tensor:
        """``[words, width]``: the top state of each word's last piece."""
        states = self.pieces(batch.ids) + self.positions(batch.packing.positions) + self.shapes(batch.shapes)
        states = self.dropout(self.norm(states))
        for layer in self.layers:
            states = layer(states, batch.packing, "causal", batch.word_ends if layer is self.layers[-1] else None)
        return states

    def load_bert(self, bert: Mapping[str, Tensor]) -> None:
        """Start from the state of a transformers ``BertModel``."""
        weights = {
            "pieces.weight": bert["embeddings.word_embeddings.weight"],
            "positions.weight": bert["embeddings.position_embeddings.weight"][: self.positions.num_embeddings],
            "shapes.weight": bert["embeddings.token_type_embeddings.weight"][:1].expand(SHAPE_COUNT, -1),
        }
        for kind in ("weight", "bias"):
            weights[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
            for index in range(len(self.layers)):
                ours, theirs = f"layers.{index}", f"encoder.layer.{index}"
                parts = [bert[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
                weights[f"{ours}.qkv.{kind}"] = torch.cat(parts)
                for our_name, their_name in _BERT_LAYER_NAMES.items():
                    weights[f"{ours}.{our_name}.{kind}"] = bert[f"{theirs}.{their_name}.{kind}"]
        self.load_state_dict(weights)
