"""What changes as training goes on: the learning rate, the quantised share, and when to stop."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

import msgspec

from iparse_cli.neural.config import ChartRecipe


class Progress(msgspec.Struct):
    """Everything about a run's position that a checkpoint must keep, besides tensors."""

    step: int = 0
    seconds: float = 0.0
    has_codebook: bool = False
    checks: int = 0
    best_score: float = -1.0
    best_summary: str = ""
    checks_since_best: int = 0
    halvings: int = 0


class Schedule:
    def __init__(
        self, recipe: ChartRecipe, epoch_sizes: list[int], progress: Progress, *, quantised_already: bool
    ) -> None:
        self._training, self._bottleneck, self._progress = recipe.training, recipe.bottleneck, progress
        self._quantised_already = quantised_already
        self._epoch_ends = list(accumulate(epoch_sizes))
        self.total_steps = self._epoch_ends[-1]
        # Epochs differ by a few steps, and each one's last check falls on its own last step.
        checks = self._training.checks_per_epoch
        self._check_shares = [
            (end - size * later // checks) / self.total_steps
            for end, size in zip(self._epoch_ends, epoch_sizes, strict=True)
            for later in reversed(range(checks))
        ]

    @property
    def epoch(self) -> int:
        """That of the last step, from 1."""
        return bisect_left(self._epoch_ends, self._progress.step) + 1

    @property
    def done(self) -> float:
        """The share of the steps that is behind, or of the minutes if that is more."""
        by_time = self._progress.seconds / (60 * self._training.minutes) if self._training.minutes else 0.0
        return min(max(self._progress.step / self.total_steps, by_time), 1.0)

    @property
    def steps_left(self) -> int:
        return round(self._progress.step * (1 - self.done) / self.done)

    @property
    def rate(self) -> float:
        """The learning rate, as a share of its peak."""
        warmup = min(self._training.warmup_steps, self.total_steps // 10)
        rising = min((self._progress.step + 1) / (warmup + 1), 1.0)
        if self._training.schedule == "plateau":
            return rising * 0.5**self._progress.halvings
        return min(rising, 2 * (1 - self.done))

    @property
    def needs_codebook(self) -> bool:
        is_time = self.done + 1 / self.total_steps > self._bottleneck.start
        return self._bottleneck.tags > 0 and not self._progress.has_codebook and is_time

    @property
    def quantised_share(self) -> float | None:
        if not (self._bottleneck.tags and self._progress.has_codebook):
            return None
        start, full = self._bottleneck.start, self._bottleneck.full
        return 1.0 if self._quantised_already or self.done >= full else max(self.done - start, 0) / (full - start or 1)

    @property
    def is_check(self) -> bool:
        """Whether dev is due to be scored. Under a bottleneck, that needs tags."""
        return self._checks_due > self._progress.checks and (self._progress.has_codebook or not self._bottleneck.tags)

    @property
    def is_finished(self) -> bool:
        patience = self._training.stop_after_epochs * self._training.checks_per_epoch
        gave_up = self._training.schedule == "plateau" and self._progress.checks_since_best >= patience
        return gave_up or (self.done == 1 and self._progress.checks == self._checks_due)

    def record(self, score: float) -> bool:
        """Note a dev score, and say whether it is the best yet. Of equals the later wins, for its other heads' sake."""
        progress = self._progress
        progress.checks = self._checks_due
        if score > progress.best_score:
            progress.best_score, progress.checks_since_best = score, 0
            return True
        progress.checks_since_best += 1
        progress.halvings += progress.checks_since_best % self._training.halve_after_checks == 0
        return score == progress.best_score

    @property
    def _checks_due(self) -> int:
        return bisect_right(self._check_shares, self.done)
