"""A cache for the innermost loops, where lru_cache's bookkeeping would cost more than the lookup."""

from collections.abc import Callable

_MOST_ENTRIES = 150_000


class Memo[Key, Value](dict[Key, Value]):
    """``memo[key]`` is ``compute(key)``. It stays small by starting afresh when it is full."""

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MOST_ENTRIES:
            self.clear()
        value = self[key] = self._compute(key)
        return value
