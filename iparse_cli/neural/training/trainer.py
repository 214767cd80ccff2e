"""The training loop. Each step is seeded by its number, so a resumed run goes as an unbroken one would."""

import math
import random
import sys
import time
from collections.abc import Iterator
from itertools import chain, islice
from statistics import fmean
from typing import Any

import msgspec
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from iparse_cli.data.sentence import Sentence
from iparse_cli.devices import attention_kernels, training_precision
from iparse_cli.errors import UsageError
from iparse_cli.neural.batch_runner import BatchRunner
from iparse_cli.neural.config import ChartRecipe
from iparse_cli.neural.heads.head import Request
from iparse_cli.neural.stages import Encoding, words_to_trees
from iparse_cli.neural.training import ranks
from iparse_cli.neural.training.batches import Batch, BatchMaker, Step
from iparse_cli.neural.training.corpus import Corpus
from iparse_cli.neural.training.learner import Learner
from iparse_cli.neural.training.optimisers import make_optimisers
from iparse_cli.neural.training.schedule import Progress, Schedule
from iparse_cli.neural.training.starting_point import Networks
from iparse_cli.neural.training.steady_shapes import use_steady_shapes
from iparse_cli.storage import checkpoint
from iparse_cli.storage.meter import Meter
from iparse_cli.storage.training_run import TrainingRun, log

_KMEANS_WORDS = 30_000
_WORKERS_BESIDE_A_GPU = 4
# Their mean chooses the best weights.
_TREE_SCORES = ("F1", "LAS")


class Trainer:
    def __init__(
        self,
        run: TrainingRun,
        recipe: ChartRecipe,
        corpus: Corpus,
        dev: list[Sentence],
        networks: Networks,
        device: torch.device,
    ) -> None:
        self._run, self._recipe, self._corpus, self._dev = run, recipe, corpus, dev
        self._identity = checkpoint.run_identity(recipe, run.init, _annotation(corpus.sentences), _annotation(dev))
        self.learner = Learner(recipe, networks, corpus.treebank_count).to(device)
        self._batch_maker = BatchMaker(corpus, recipe, networks.readout, networks.splitter)
        self._half = training_precision(device) if recipe.training.mixed_precision else None
        if self._half and device.type == "cpu":
            use_steady_shapes(self.learner)
        # On a CPU, bfloat16 makes scoring dev four times as fast too.
        runner = BatchRunner(device, half=self._half if device.type == "cpu" else None)
        self._encoding = Encoding(networks.splitter, networks.word_vectors, runner)
        self._best: dict[str, Tensor] = {}
        self._optimisers = make_optimisers(self.learner, fine_tuning=bool(run.init))
        self._scaler = torch.amp.GradScaler(device.type, enabled=self._half is torch.float16)
        resuming = run.resume and run.checkpoint.exists()
        self.progress = self._restore() if resuming else Progress(has_codebook=networks.has_codebook)
        epoch_sizes = [len(corpus.epoch(number)) for number in range(recipe.training.epochs)]
        self._schedule = Schedule(recipe, epoch_sizes, self.progress, quantised_already=networks.has_codebook)
        self._model = ranks.with_averaged_gradients(self.learner)

    def train(self) -> None:
        """Train to the end of the schedule, and leave the learner at its best on dev."""
        progress, schedule, meter, device = self.progress, self._schedule, Meter(), self.learner.device
        others = f" and {ranks.rank_count() - 1} more" * (ranks.rank_count() > 1)
        log.info(f"training on {device}{others} from step {progress.step:,} of {schedule.total_steps:,}")
        saved = ticked = time.monotonic()
        self.learner.train()
        for batch in self._batches():
            if schedule.is_finished:
                break
            meter.add(self._step(batch), int(batch.whole.lengths.sum()) * ranks.rank_count())
            now = time.monotonic()
            progress.seconds += ranks.agreed_number(now - ticked, device)
            ticked = now
            if (is_check := schedule.is_check) or meter.is_due:
                line = f"epoch {schedule.epoch}  step {progress.step:,}  {meter.summary(schedule.steps_left)}"
                log.info(f"{line}  {self._check()}" if is_check else line)
            if now - saved >= self._recipe.training.checkpoint_seconds and ranks.rank() == 0:
                self._save()
                saved = time.monotonic()
        self.learner.eval().load_state_dict(self._best)

    def parse_dev(self) -> list[Sentence]:
        """The dev sentences, parsed from their words alone."""
        parse = words_to_trees(self._encoding, self.learner.readout, Request())
        return parse([Sentence(sentence.words) for sentence in self._dev])

    def _batches(self) -> Iterator[Batch]:
        batches = chain.from_iterable(map(self._corpus.epoch, range(self._recipe.training.epochs)))
        rank, count = ranks.rank(), ranks.rank_count()
        # Every rank must take every step, even where a batch has too few trees to go round.
        steps = (Step(number, trees[min(rank, len(trees) - 1) :: count]) for number, trees in enumerate(batches))
        remaining = islice(steps, self.progress.step, None)
        if self.learner.device.type != "cuda" or sys.platform != "linux":
            return map(self._batch_maker.__getitem__, remaining)
        options: dict[str, Any] = {"num_workers": _WORKERS_BESIDE_A_GPU, "multiprocessing_context": "fork"}
        maker: Any = self._batch_maker
        return iter(DataLoader(maker, batch_size=None, sampler=remaining, collate_fn=lambda batch: batch, **options))

    def _step(self, batch: Batch) -> float:
        training, schedule = self._recipe.training, self._schedule
        if schedule.needs_codebook:
            self._initialise_codebook()
        torch.manual_seed(random.Random(f"{training.seed} {self.progress.step} {ranks.rank()}").getrandbits(63))
        device = self.learner.device
        with torch.autocast(device.type, self._half, enabled=self._half is not None), attention_kernels(device):
            loss = self._model(batch, schedule.quantised_share, schedule.rate)
        self._scaler.scale(loss).backward()
        self._update()
        self.progress.step += 1
        if not math.isfinite(value := loss.item()):
            advice = "lower training.rate and training.encoder_rate"
            raise UsageError(f"training diverged at step {self.progress.step:,}: {advice}")
        return value

    def _update(self) -> None:
        optimisers = self._optimisers.values()
        for optimiser in optimisers:
            self._scaler.unscale_(optimiser)
        if clip_norm := self._recipe.training.clip_norm:
            torch.nn.utils.clip_grad_norm_(self.learner.parameters(), clip_norm)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * self._schedule.rate
            self._scaler.step(optimiser)
        self._scaler.update()
        self.learner.zero_grad()

    @torch.no_grad()
    def _initialise_codebook(self) -> None:
        learner = self.learner.eval()
        first = self._corpus.epoch(0)[: math.ceil(_KMEANS_WORDS / self._recipe.training.batch_words)]
        batches = (self._batch_maker[Step(number, trees)] for number, trees in enumerate(first))
        sample = torch.cat([learner.word_vectors(learner.word_vectors.encoder(batch.words)) for batch in batches])
        learner.train().quantiser.initialise(learner.readout.codebook, sample, self._recipe.training.seed)
        self.progress.has_codebook = True
        log.info(f"codebook of {self._recipe.bottleneck.tags} tags started by k-means on {len(sample):,} words")

    def _check(self) -> str:
        self.learner.eval()
        parsed = self.parse_dev()
        self.learner.train()
        scores: dict[str, float] = {}
        for head in self.learner.readout.named_heads().values():
            scores |= head.scores(self._dev, parsed)
        trees = [scores[name] for name in _TREE_SCORES if name in scores]
        is_best = self._schedule.record(ranks.agreed_number(fmean(trees), self.learner.device))
        ordered = sorted(scores, key=lambda name: name not in _TREE_SCORES)
        summary = "  ".join(f"{name} {scores[name]:.2f}" for name in ordered)
        if is_best:
            self.progress.best_summary = summary
            self._best = {name: tensor.to("cpu", copy=True) for name, tensor in self.learner.state_dict().items()}
        in_use = len({tag for sentence in parsed for tag in sentence.tags or []})
        tags = f"  {in_use} tags in use" if in_use else ""
        return f"dev {summary}{tags}{'  (best)' * is_best}"

    def _save(self) -> None:
        # Copied, because a hub model's tied weights may not share storage in a file.
        model = {name: tensor.to("cpu", copy=True) for name, tensor in self.learner.state_dict().items()}
        groups = {"model": model, "best": self._best}
        groups |= {name: checkpoint.optimiser_tensors(optimiser) for name, optimiser in self._optimisers.items()}
        checkpoint.save_checkpoint(self._run.checkpoint, self._identity, msgspec.to_builtins(self.progress), groups)

    def _restore(self) -> Progress:
        progress, groups = checkpoint.load_checkpoint(self._run.checkpoint, self._identity)
        self.learner.load_state_dict(groups["model"])
        self._best = groups.get("best", {})
        for name, optimiser in self._optimisers.items():
            checkpoint.restore_optimiser(optimiser, groups.get(name, {}))
        return Progress(**progress)


def _annotation(sentences: list[Sentence]) -> list[tuple]:
    return [(sentence.words, sentence.columns, sentence.tree, sentence.arcs) for sentence in sentences]
