"""Compiling with numba, whose cache must neither go stale nor be required."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit


@cache
def _checksum(folder: Path) -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py"))))


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """``njit`` under these options, cached beside the source or else in the user's cache folder."""

    def decorate(function: Callable[..., Any]) -> Any:
        # numba checks only a function's own file, so its cache would keep a callee from before an upgrade.
        function.__qualname__ += f"_{_checksum(Path(function.__code__.co_filename).parent):08x}"
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:  # Neither place can be written.
            return njit(**options)(function)

    return decorate
