"""Running a function over batches of similar length, with results in the original order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain


def plan_batches(sizes: Sequence[int], padded_size: int, most_items: int | None = None) -> Iterator[list[int]]:
    """Indices grouped by size, with at most ``padded_size`` in a group once padded to its largest."""
    batch: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if batch and ((len(batch) + 1) * sizes[index] > padded_size or len(batch) == most_items):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def map_batches[Item, Result](
    function: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    plan: Iterable[list[int]],
    each: Callable[..., Iterable[Sequence[Result]]] = map,
) -> list[Result]:
    """``each`` takes the place of ``map``, to run the batches in a pool."""
    plan = list(plan)
    batches = each(function, ([items[index] for index in batch] for batch in plan))
    results = dict(zip(chain.from_iterable(plan), chain.from_iterable(batches), strict=True))
    return [results[index] for index in range(len(items))]
