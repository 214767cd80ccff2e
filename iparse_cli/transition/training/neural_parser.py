"""Training the neural parsers: local epochs and then, for a beam model, global ones."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from iparse_cli.devices import select_device
from iparse_cli.errors import UsageError
from iparse_cli.storage import checkpoint
from iparse_cli.storage.training_run import TrainingRun, log
from iparse_cli.transition.config import NetworkConfig, TransitionRecipe
from iparse_cli.transition.searchers import NetworkSearcher
from iparse_cli.transition.training.corpus import Corpus
from iparse_cli.transition.training.global_loss import global_losses
from iparse_cli.transition.training.inheritance import inherit
from iparse_cli.transition.training.local_loss import local_losses
from iparse_cli.transition.training.selection import DevCheck
from iparse_cli.transition.training.tagging import TaggedCorpus
from iparse_cli.transition.training.torch_network import TorchNetwork

_CLIP_NORM = 5.0


class _Stage(NamedTuple):
    name: str
    epochs: int
    rate: float
    width: int
    losses: Callable[[int, np.random.Generator], Iterator[tuple[Tensor, float]]]


class NeuralTrainer:
    """Each epoch is seeded by its number and ends with a checkpoint."""

    def __init__(
        self, run: TrainingRun, recipe: TransitionRecipe, config: NetworkConfig, corpus: Corpus, tagged: TaggedCorpus
    ) -> None:
        self._run, self._recipe, self._config, self._corpus, self._tagged = run, recipe, config, corpus, tagged
        torch.manual_seed(recipe.seed)
        old = corpus.start.searcher if corpus.start and isinstance(corpus.start.searcher, NetworkSearcher) else None
        network = TorchNetwork(
            config, len(corpus.inventory.labels), corpus.vectors, tagged.tokens, old.keys if old else None
        )
        if old:
            inherit(network, old)
        self._network = network.to(select_device(run.device, run.threads))
        self._optimiser = torch.optim.AdamW(network.parameters(), weight_decay=config.weight_decay, fused=True)

    def train(self, dev: DevCheck) -> NetworkSearcher:
        corpus, network = self._corpus, self._network
        data = (
            self._run.init,
            corpus.words,
            corpus.tags,
            corpus.inventory,
            corpus.gold.words.tobytes(),
            corpus.vectors.vectors.tobytes(),
        )
        identity = checkpoint.run_identity(self._recipe, data, [(s.words, s.columns, s.arcs) for s in dev.sentences])
        done, best_las, best = self._restore(identity)
        log.info(f"training on {network.output.device} from epoch {done + 1}")
        schedule = [(stage, number) for stage in self._stages() for number in range(stage.epochs)]
        for epoch, (stage, number) in enumerate(schedule[done:], done):
            if number == 0:
                best_las = -1.0
                self._optimiser.state.clear()
            chance = np.random.default_rng([self._recipe.seed, epoch])
            torch.manual_seed(chance.integers(2**62))
            loss = self._descend(stage.losses(number, chance), stage.rate, number, stage.epochs)
            las, summary = dev.scores(self._searcher(), stage.width)
            dev.report(stage.name, number, stage.epochs, loss, corpus.epoch_words, summary)
            if las >= best_las:
                best_las, best = las, {name: tensor.clone() for name, tensor in network.state_dict().items()}
            optimiser = checkpoint.optimiser_tensors(self._optimiser)
            groups = {"model": network.state_dict(), "best": best, "optimiser": optimiser}
            checkpoint.save_checkpoint(self._run.checkpoint, identity, {"epochs": epoch + 1, "best": best_las}, groups)
        network.load_state_dict(best)
        return self._searcher()

    def _stages(self) -> Iterator[_Stage]:
        network, config, data = self._network, self._config, (self._corpus, self._tagged)
        yield _Stage(
            "epoch", config.epochs, config.rate, 1, partial(local_losses, network, self._recipe, config, *data)
        )
        if beam := self._recipe.beam:
            losses = partial(global_losses, network, config, beam, *data)
            yield _Stage("global epoch", beam.epochs, beam.rate, beam.width, lambda _, chance: losses(chance))

    def _descend(self, losses: Iterator[tuple[Tensor, float]], peak_rate: float, epoch: int, epochs: int) -> float:
        """One epoch of updates. The rate rises briefly, then falls to nothing by the stage's end."""
        total, count = 0.0, 0
        for loss, done in losses:
            if not math.isfinite(loss.item()):
                raise UsageError("training diverged: lower network.rate")
            progress = (epoch + done) / epochs
            self._optimiser.param_groups[0]["lr"] = peak_rate * min(0.05 + 50 * progress, 1 - progress)
            self._optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), _CLIP_NORM)
            self._optimiser.step()
            total, count = total + loss.item(), count + 1
        return total / max(count, 1)

    def _searcher(self) -> NetworkSearcher:
        network, corpus = self._network, self._corpus
        return NetworkSearcher(
            self._config,
            network.arrays(),
            network.keys,
            corpus.vectors,
            corpus.system,
            corpus.allowed,
            self._recipe.beam_margin,
        )

    def _restore(self, identity: str) -> tuple[int, float, dict[str, Tensor]]:
        if not (self._run.resume and self._run.checkpoint.exists()):
            return 0, -1.0, {}
        progress, groups = checkpoint.load_checkpoint(self._run.checkpoint, identity)
        self._network.load_state_dict(groups["model"])
        checkpoint.restore_optimiser(self._optimiser, groups.get("optimiser", {}))
        return progress["epochs"], progress["best"], groups["best"]
