"""Progress lines for the training log."""

import time
from datetime import timedelta

_SECONDS_BETWEEN_LINES = 30


class Meter:
    """Averages the loss and the speed between one progress line and the next."""

    def __init__(self) -> None:
        self._started = self._since = time.monotonic()
        self._all_steps = self._steps = self._words = 0
        self._loss = 0.0

    def add(self, loss: float, words: int) -> None:
        self._all_steps += 1
        self._steps += 1
        self._words += words
        self._loss += loss

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._since >= _SECONDS_BETWEEN_LINES

    def summary(self, steps_left: int) -> str:
        now = time.monotonic()
        left = timedelta(seconds=round((now - self._started) / self._all_steps * steps_left))
        line = f"loss {self._loss / self._steps:.3f}  {self._words / (now - self._since):,.0f} words/s  {left} left"
        self._since, self._steps, self._words, self._loss = now, 0, 0, 0.0
        return line
