"""What ``--skip-errors`` does."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from iparse_cli.errors import DataError, ErrorHandler, stop


@contextmanager
def error_handler(skip_errors: bool) -> Iterator[ErrorHandler]:
    """Either stop at the first bad sentence, or report each one and count them at the end."""
    skipped = 0

    def report(error: DataError) -> None:
        nonlocal skipped
        skipped += 1
        click.echo(error, sys.stderr, err=True)  # A progress bar may have replaced the stream.

    yield report if skip_errors else stop
    if skipped:
        click.echo(f"{skipped:,} skipped", err=True)
