"""Where results go: standard output, or a file that appears only once it is whole."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from iparse_cli.errors import UsageError
from iparse_cli.storage.atomic import replacing
from iparse_cli.treebank.sources import DECOMPRESSORS, STDIN, StrPath


@contextmanager
def open_output(path: StrPath | None) -> Iterator[TextIO]:
    """A UTF-8 stream with LF line endings, compressed if the name ends in ``.gz`` or ``.xz``."""
    if path is None or str(path) in (STDIN, "/dev/stdout", "/dev/fd/1"):
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        try:
            yield sys.stdout
        finally:
            sys.stdout.flush()
        return
    target = Path(path)
    if not target.parent.is_dir():
        raise UsageError(f"{target}: there is no folder {target.parent}")
    opener = DECOMPRESSORS.get(target.suffix.lower(), open)
    # A device or a named pipe must be written to, not replaced.
    place = nullcontext(target) if target.exists() and not target.is_file() else replacing(target)
    with place as file, opener(file, "wt", encoding="utf-8", newline="\n") as stream:
        yield stream
