"""Fetching from the Hugging Face Hub."""

import re
from collections.abc import Sequence
from pathlib import Path

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*(@\w[\w./-]*)?")


def is_hub_id(name: str) -> bool:
    """``owner/name`` or ``owner/name@revision``, unless it is a mistyped path inside a local folder."""
    return bool(_HUB_ID.fullmatch(name)) and not Path(name.partition("/")[0]).is_dir()


def fetch(name: str, patterns: Sequence[str], *, download: bool) -> Path:
    """The cached folder, with the repository's files that match."""
    from huggingface_hub import snapshot_download

    repository, _, revision = name.partition("@")
    folder = snapshot_download(
        repository, revision=revision or None, allow_patterns=list(patterns), local_files_only=not download
    )
    return Path(folder)
