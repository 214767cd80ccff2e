"""What changes as training goes on: the learning rate, the quantised share, and when to stop."""

import msgspec

from iparse_cli.chart.config import ChartRecipe


class Progress(msgspec.Struct):
    """Everything about a run's position that a checkpoint must keep, besides tensors."""

    step: int = 0
    seconds: float = 0.0
    best_f1: float = -1.0
    checks_since_best: int = 0
    halvings: int = 0


class Schedule:
    def __init__(self, recipe: ChartRecipe, total_steps: int) -> None:
        self._training = recipe.training
        self.total_steps = total_steps
        self.codebook_step = int(recipe.bottleneck.start * total_steps)
        self._full_step = int(recipe.bottleneck.full * total_steps)
        self._check_every = max(total_steps // (recipe.training.epochs * recipe.training.checks_per_epoch), 1)

    def rate(self, progress: Progress) -> float:
        """The learning rate, as a share of its peak."""
        warmup = min(self._training.warmup_steps, self.total_steps // 10)
        rising = min((progress.step + 1) / (warmup + 1), 1.0)
        if self._training.schedule == "plateau":
            return rising * 0.5**progress.halvings
        return min(rising, 2 * (1 - progress.step / self.total_steps))

    def quantised_share(self, step: int) -> float | None:
        if step < self.codebook_step:
            return None
        return min((step - self.codebook_step + 1) / (self._full_step - self.codebook_step + 1), 1.0)

    def is_check(self, step: int) -> bool:
        """Whether dev is scored after ``step`` steps. Before there is a codebook there are no tags to score."""
        return step > self.codebook_step and (self.total_steps - step) % self._check_every == 0

    def record(self, progress: Progress, f1: float) -> bool:
        """Note a dev score, and say whether it is the best yet."""
        if f1 > progress.best_f1:
            progress.best_f1, progress.checks_since_best = f1, 0
            return True
        progress.checks_since_best += 1
        progress.halvings += progress.checks_since_best % self._training.halve_after_checks == 0
        return False

    def is_finished(self, progress: Progress) -> bool:
        patience = self._training.stop_after_epochs * self._training.checks_per_epoch
        gave_up = self._training.schedule == "plateau" and progress.checks_since_best >= patience
        return gave_up or progress.step >= self.total_steps
