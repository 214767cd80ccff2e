"""The record of how an output was made, by which a rerun tells a finished one from a stale one."""

import hashlib
from pathlib import Path
from typing import Any

import msgspec

from iparse_cli.api.job import Job
from iparse_cli.corpus.tasks import Task
from iparse_cli.storage.atomic import write_atomically
from iparse_cli.storage.model_folder import CONFIG_FILE, ModelFolder
from iparse_cli.version import VERSION

Signature = dict[str, Any]


class Receipt(msgspec.Struct):
    signature: Signature
    source_digest: str
    output_digest: str
    skipped: list[tuple[int, str]]
    """The line and the cause for each sentence that ``--skip-errors`` left out."""

    def write(self, task: Task) -> None:
        write_atomically(task.receipt, msgspec.json.encode(self))

    def answers(self, task: Task, signature: Signature, skip_errors: bool) -> bool:
        """Whether the output on disk is what parsing the input now would give."""
        if self.signature != signature or (self.skipped and not skip_errors):
            return False
        try:
            return self.source_digest == digest(task.source) and self.output_digest == digest(task.output)
        except OSError:
            return False


def read_receipt(task: Task) -> Receipt | None:
    try:
        return msgspec.json.decode(task.receipt.read_bytes(), type=Receipt)
    except OSError, msgspec.DecodeError:
        return None


def signature_of(job: Job, folder: ModelFolder) -> Signature:
    """All that decides what is written for a good sentence. A model counts by its content, not by its name."""
    model = {file.name: digest(file) for file in (folder.path / CONFIG_FILE, *folder.data_files)}
    return job.deciding_fields() | {"model": model, "iparse": VERSION}


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
