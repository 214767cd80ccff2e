"""Joining a Ray cluster, or starting one that stays within this machine."""

import logging
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from iparse_cli.errors import IparseError

LOCAL = "local"

# Only a few parts for each worker pass through Ray's store, which would otherwise claim 30% of memory.
_OBJECT_STORE_BYTES = 100_000_000


@contextmanager
def connected(address: str) -> Iterator[None]:
    # Ray prints the cause of a worker's death to standard output.
    with redirect_stdout(sys.stderr), ExitStack() as stack:
        options = _confine(stack) if address == LOCAL else {}
        import ray

        stack.callback(ray.shutdown)
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
        except Exception as error:  # Ray's errors at this point share no base class.
            raise IparseError(f"--ray {address}: {error}") from error
        yield


def _confine(stack: ExitStack) -> dict[str, Any]:
    """Keep a new Ray to loopback for as long as the stack lasts, and give the rest of its options."""
    environment = {
        # Despite its name, this holds on Linux too. Without it Ray swaps a loopback address for the one that
        # it finds by routing to 8.8.8.8, and then listens on every interface.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        # Ray runs any code that it is sent, and other users of this machine can reach loopback.
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
    }
    stack.enter_context(patch.dict(os.environ, environment))
    # In case Ray was imported before the environment was set.
    stack.enter_context(patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
    # Even with no dashboard and no usage reports, this server asks three clouds' metadata addresses where it is.
    # No option stops it, and nothing here needs it. If Ray renames it, the patch fails before anything starts.
    stack.enter_context(patch("ray._private.node.Node.start_api_server"))
    # Ray's sockets go in here, and TMPDIR can be too long for a socket's name.
    parent = os.environ.get("RAY_TMPDIR", "/tmp" if os.name == "posix" else None)
    return {
        "_temp_dir": stack.enter_context(TemporaryDirectory(prefix="iparse-", dir=parent, ignore_cleanup_errors=True)),
        "include_dashboard": False,
        "object_store_memory": _OBJECT_STORE_BYTES,
        # On finding what might be a TPU, Ray would ask Google's metadata address about it.
        "resources": {"TPU": 0},
    }
