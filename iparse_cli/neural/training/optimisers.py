"""The optimisers that share out a model's parameters: AdamW, and Muon for the layers' matrices if the recipe asks."""

from collections import defaultdict

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from iparse_cli.devices import training_precision
from iparse_cli.neural.encoders.native import NativeEncoder
from iparse_cli.neural.layers import TransformerLayer
from iparse_cli.neural.training.learner import Learner
from iparse_cli.neural.training.muon import Muon


def make_optimisers(learner: Learner, *, fine_tuning: bool) -> dict[str, Optimizer]:
    """By name. Each group of parameters has its ``peak`` learning rate."""
    training, encoder = learner.recipe.training, learner.word_vectors.encoder
    # Decay would wear away the pieces that training seldom meets.
    pieces = encoder.pieces.weight if isinstance(encoder, NativeEncoder) else None
    for_muon = _layer_matrices(learner) if training.optimiser == "muon" else set()
    alike: dict[tuple[torch.Size | None, float, float], list[Tensor]] = defaultdict(list)
    for parameter, rate in learner.peak_rates(fine_tuning=fine_tuning).items():
        is_decayed = parameter.ndim == 2 and parameter is not pieces
        shape = parameter.shape if parameter in for_muon else None
        alike[shape, rate, training.weight_decay * is_decayed].append(parameter)
    groups: dict[bool, list[dict]] = defaultdict(list)
    for (shape, rate, decay), parameters in alike.items():
        groups[shape is not None].append({"params": parameters, "peak": rate, "weight_decay": decay})
    optimisers: dict[str, Optimizer] = {
        "optimiser": torch.optim.AdamW(groups[False], betas=(0.9, 0.98), eps=1e-9, fused=True)
    }
    if groups[True]:
        has_bfloat16 = training_precision(learner.device) is torch.bfloat16
        optimisers["muon"] = Muon(groups[True], torch.bfloat16 if has_bfloat16 else torch.float32)
    return optimisers


def _layer_matrices(network: nn.Module) -> set[Tensor]:
    layers = (module for module in network.modules() if isinstance(module, TransformerLayer))
    return {parameter for layer in layers for parameter in layer.parameters() if parameter.ndim == 2}
