"""The training loop. Each step is seeded by its number, so a resumed run goes as an unbroken one would."""

import math
import random
import time
from collections.abc import Iterator
from itertools import islice

import msgspec
import torch
from torch import Tensor

from iparse_cli.chart.config import ChartRecipe
from iparse_cli.chart.stages import Tagger, TreeBuilder
from iparse_cli.chart.training.examples import Corpus, Example
from iparse_cli.chart.training.learner import Learner
from iparse_cli.chart.training.schedule import Progress, Schedule
from iparse_cli.errors import UsageError
from iparse_cli.scoring.brackets import BracketScore
from iparse_cli.storage import checkpoint
from iparse_cli.storage.meter import Meter
from iparse_cli.storage.training_run import TrainingRun, log
from iparse_cli.treebank.sentence import Sentence

_KMEANS_WORDS = 30_000


def half_precision(device: torch.device) -> torch.dtype | None:
    if device.type != "cuda":
        return None
    return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16


class Trainer:
    def __init__(
        self, run: TrainingRun, recipe: ChartRecipe, corpus: Corpus, dev: list[Sentence], device: torch.device
    ) -> None:
        self._run, self._recipe, self._corpus, self._dev = run, recipe, corpus, dev
        self._identity = checkpoint.run_identity(recipe, corpus.labels, _digestible(corpus), [s.tree for s in dev])
        training = recipe.training
        torch.manual_seed(training.seed)
        self.learner = Learner(recipe, corpus).to(device)
        self.progress = Progress()
        self._best: dict[str, Tensor] = {}
        self._schedule = Schedule(recipe, sum(len(corpus.epoch(number)) for number in range(training.epochs)))
        self._optimiser = torch.optim.AdamW(self._parameter_groups(), betas=(0.9, 0.98), eps=1e-9, fused=True)
        self._half = half_precision(device)
        self._scaler = torch.amp.GradScaler(device.type, enabled=self._half is torch.float16)

    def train(self) -> None:
        """Train to the end of the schedule, and leave the learner at its best on dev."""
        if self._run.resume and self._run.checkpoint.exists():
            self._restore()
        progress, schedule, meter = self.progress, self._schedule, Meter()
        log.info(f"training on {self.learner.device} from step {progress.step:,} of {schedule.total_steps:,}")
        saved = ticked = time.monotonic()
        for epoch, batch in islice(self._batches(), progress.step, None):
            if schedule.is_finished(progress):
                break
            meter.add(self._step(batch), sum(len(example.words) for example in batch))
            is_check = schedule.is_check(progress.step)
            if is_check or meter.is_due:
                line = (
                    f"epoch {epoch + 1}  step {progress.step:,}  {meter.summary(schedule.total_steps - progress.step)}"
                )
                log.info(f"{line}  {self._check()}" if is_check else line)
            now = time.monotonic()
            progress.seconds += now - ticked
            ticked = now
            if now - saved >= self._recipe.training.checkpoint_seconds:
                self._save()
                saved = time.monotonic()
        self.learner.load_state_dict(self._best)

    def _batches(self) -> Iterator[tuple[int, list[Example]]]:
        return ((epoch, batch) for epoch in range(self._recipe.training.epochs) for batch in self._corpus.epoch(epoch))

    def _parameter_groups(self) -> list[dict]:
        training = self._recipe.training
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, parameter in self.learner.named_parameters():
            is_pretrained = name.startswith("word_vectors.encoder.") and ".shapes." not in name
            rate = training.encoder_rate if is_pretrained else training.rate
            if parameter.requires_grad:
                groups.setdefault((rate, training.weight_decay * (parameter.ndim == 2)), []).append(parameter)
        return [{"params": group, "peak": rate, "weight_decay": decay} for (rate, decay), group in groups.items()]

    def _step(self, batch: list[Example]) -> float:
        training, step = self._recipe.training, self.progress.step
        chance = random.Random(f"{training.seed} step {step}")
        torch.manual_seed(chance.getrandbits(63))
        if step == self._schedule.codebook_step:
            self._initialise_codebook()
        rate = self._schedule.rate(self.progress)
        for group in self._optimiser.param_groups:
            group["lr"] = group["peak"] * rate
        batch = [self._corpus.informal(example, chance) for example in batch]
        with torch.autocast(self.learner.device.type, self._half, enabled=self._half is not None):
            loss = self.learner.train()(batch, self._schedule.quantised_share(step), rate)
        if not math.isfinite(loss.item()):
            raise UsageError(f"training diverged at step {step + 1:,}: lower training.rate and training.encoder_rate")
        self._scaler.scale(loss).backward()
        if training.clip_norm:
            self._scaler.unscale_(self._optimiser)
            torch.nn.utils.clip_grad_norm_(self.learner.parameters(), training.clip_norm)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        self._optimiser.zero_grad()
        self.progress.step += 1
        return loss.item()

    @torch.no_grad()
    def _initialise_codebook(self) -> None:
        batches = self._corpus.epoch(0)[: math.ceil(_KMEANS_WORDS / self._recipe.training.batch_words)]
        sample = torch.cat([self.learner.eval().vectors(batch) for batch in batches])
        self.learner.quantiser.initialise(self.learner.readout.codebook, sample, self._recipe.training.seed)
        log.info(f"codebook of {self._recipe.bottleneck.tags} tags started by k-means on {len(sample):,} words")

    def _check(self) -> str:
        learner = self.learner.eval()
        tagged = Tagger(learner.splitter, learner.word_vectors, learner.readout.codebook)(self._dev)
        score = BracketScore(self._dev, TreeBuilder(learner.readout)(tagged))
        is_best = self._schedule.record(self.progress, score.f1)
        if is_best:
            self._best = {name: tensor.to("cpu", copy=True) for name, tensor in learner.state_dict().items()}
        in_use = len({tag for sentence in tagged for tag in sentence.tags or []})
        return f"dev F1 {score.f1:.2f}{' (best)' * is_best}  POS {score.pos_accuracy:.2f}  {in_use} tags in use"

    def _save(self) -> None:
        groups = {
            "model": self.learner.state_dict(),
            "best": self._best,
            "optimiser": checkpoint.optimiser_tensors(self._optimiser),
        }
        checkpoint.save_checkpoint(self._run.checkpoint, self._identity, msgspec.to_builtins(self.progress), groups)

    def _restore(self) -> None:
        progress, groups = checkpoint.load_checkpoint(self._run.checkpoint, self._identity)
        self.progress = Progress(**progress)
        self.learner.load_state_dict(groups["model"])
        self._best = groups.get("best", {})
        checkpoint.restore_optimiser(self._optimiser, groups.get("optimiser", {}))


def _digestible(corpus: Corpus) -> list:
    return [[(e.words, e.pos, list(e.labels.items())) for e in treebank] for treebank in corpus.treebanks]
