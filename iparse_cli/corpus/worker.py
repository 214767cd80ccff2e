"""Parsing one file after another with a model that is loaded once."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from iparse_cli.api.files import read, write
from iparse_cli.api.models import load
from iparse_cli.api.parsing import parse_for
from iparse_cli.corpus.receipts import Receipt, read_receipt
from iparse_cli.corpus.settings import Settings, digest
from iparse_cli.corpus.tasks import Task
from iparse_cli.errors import DataError, ModelError, stop
from iparse_cli.parser import Parser


@dataclass(frozen=True)
class Outcome:
    task: Task
    skipped: list[tuple[int, str]] = field(default_factory=list)
    failure: DataError | None = None


class Worker:
    def __init__(self, settings: Settings, signature: dict[str, Any]) -> None:
        self._settings = settings
        self._signature = signature

    def finish(self, task: Task) -> Outcome:
        """What is wrong with this file alone is returned. What would be wrong with every file is raised."""
        # A worker may have died between finishing this task and saying so.
        receipt = read_receipt(task)
        if receipt and receipt.answers(task, self._signature, self._settings.skip_errors):
            return Outcome(task, receipt.skipped)
        try:
            return Outcome(task, self._parse_file(task))
        except DataError as error:
            return Outcome(task, failure=DataError(error.cause, task.name, error.line))
        except OSError as error:
            return Outcome(task, failure=DataError(str(error), task.name))

    def _parse_file(self, task: Task) -> list[tuple[int, str]]:
        settings = self._settings
        skipped: list[tuple[int, str]] = []
        on_error = (lambda error: skipped.append((error.line, error.cause))) if settings.skip_errors else stop
        # Taken first, so that an input which changes while it is read counts as changed.
        source_digest = digest(task.source)
        task.output.parent.mkdir(parents=True, exist_ok=True)
        sentences = read(task.source, format=settings.input_format, encoding=settings.encoding, on_error=on_error)
        parsed = parse_for(settings.output_format, self._parser, sentences, on_error, settings.keep_tags, settings.beam)
        write(parsed, task.output, settings.output_format, on_error=on_error)
        Receipt(self._signature, source_digest, digest(task.output), skipped).write(task)
        return skipped

    @cached_property
    def _parser(self) -> Parser:
        settings = self._settings
        if settings.signature() != self._signature:
            raise ModelError(f"{settings.model}: a worker has another version of this model, or of iparse")
        loading = {name: getattr(settings, name) for name in ("device", "threads", "batch_size", "float32")}
        return load(settings.model, **loading)
