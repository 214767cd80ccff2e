"""Running a network over many sentences as fast as the device allows."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import torch

from iparse_cli.batching import map_batches, plan_batches
from iparse_cli.devices import attention_kernels
from iparse_cli.errors import UsageError
from iparse_cli.neural.threads import pool

# On a CPU, larger batches gain nothing and their buffers are handed back to the system each time.
_CPU_BATCH_TOKENS = 1024
_GPU_BATCH_TOKENS = 32_768
# Enough to find sentences of like length, and few enough that output starts soon.
_CPU_WINDOW_WORDS = 16_384
_GPU_WINDOW_WORDS = 262_144
# More would only queue for the interpreter's lock.
_MOST_WORKERS = 8


class BatchRunner:
    """Batches sentences of like length. A CPU's cores each take whole batches, which beats sharing small ones."""

    def __init__(
        self,
        device: torch.device,
        batch_size: int | None = None,
        half: torch.dtype | None = None,
        threads: int | None = None,
    ) -> None:
        self.device = device
        self._batch_size = batch_size
        self._half = half
        on_cpu = device.type == "cpu"
        self._batch_tokens = _CPU_BATCH_TOKENS if on_cpu else _GPU_BATCH_TOKENS
        self.window_words = _CPU_WINDOW_WORDS if on_cpu else _GPU_WINDOW_WORDS
        self.threads = (threads or torch.get_num_threads()) if on_cpu else 1

    def map[Item, Result](
        self, function: Callable[[list[Item]], Sequence[Result]], items: Sequence[Item], sizes: Sequence[int]
    ) -> list[Result]:
        """The results of ``function`` over batches of ``items``, in the items' order."""
        # Longest first, so that the cores finish together.
        plan = list(plan_batches(sizes, self._batch_tokens, self._batch_size))[::-1]
        workers = min(self.threads, _MOST_WORKERS) if len(plan) > 1 else 1
        each = pool(workers, self.threads // workers).map
        return map_batches(partial(self._run, function), list(zip(items, sizes, strict=True)), plan, each)

    def call[Result](self, function: Callable[[], Result]) -> Result:
        """Do a piece of work that is no batch, such as loading, in iparse's own thread."""
        return pool(1, self.threads).submit(function).result()

    @contextmanager
    def computing(self) -> Iterator[None]:
        half = torch.autocast(self.device.type, self._half, enabled=self._half is not None)
        with torch.inference_mode(), half, attention_kernels(self.device):
            yield

    def _run[Item, Result](
        self, function: Callable[[list[Item]], Sequence[Result]], batch: list[tuple[Item, int]]
    ) -> list[Result]:
        try:
            with self.computing():
                return list(function([item for item, _ in batch]))
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise UsageError(f"{self.device} has no memory left for even one sentence: use --device cpu") from None
        # Outside the handler, whose traceback would keep the failed attempt's tensors alive.
        middle = len(batch) // 2
        self._batch_tokens = min(self._batch_tokens, middle * batch[-1][1])
        return self._run(function, batch[:middle]) + self._run(function, batch[middle:])
