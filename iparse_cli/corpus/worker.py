"""Parsing one file after another with a model that is loaded once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from iparse_cli.api.job import Job
from iparse_cli.api.pipeline import Pipeline
from iparse_cli.corpus.parts import sentence_parts
from iparse_cli.corpus.receipts import Receipt, Signature, digest, read_receipt, signature_of
from iparse_cli.corpus.sharing import Crew, shared_out
from iparse_cli.corpus.tasks import Task
from iparse_cli.data.framing import Position
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tally import Tally
from iparse_cli.errors import DataError, ErrorHandler, ModelError, stop
from iparse_cli.storage.model_folder import open_model
from iparse_cli.storage.output import open_output


@dataclass(frozen=True)
class Outcome:
    task: Task
    skipped: list[tuple[int, str]] = field(default_factory=list)
    failure: DataError | None = None


class Worker:
    def __init__(self, job: Job, signature: Signature) -> None:
        self._job = job
        self._signature = signature

    def texts(
        self, sentences: Iterable[Sentence], position: Position, on_error: ErrorHandler, tally: Tally
    ) -> Iterator[str]:
        """The work on a part of a file."""
        return self._pipeline.texts(sentences, position, on_error, tally)

    def outcomes(self, tasks: Iterable[Task], _: Position, __: ErrorHandler, tally: Tally) -> Iterator[Outcome]:
        """The work on whole files."""
        return (self.finish(task, tally) for task in tasks)

    def finish(self, task: Task, tally: Tally, crew: Crew | None = None) -> Outcome:
        """What is wrong with this file alone is returned. What would be wrong with every file is raised."""
        # A worker may have died between finishing this task and saying so.
        receipt = read_receipt(task)
        if receipt and receipt.answers(task, self._signature, self._job.skip_errors):
            return Outcome(task, receipt.skipped)
        try:
            return Outcome(task, self._parse_file(task, tally, crew))
        except DataError as error:
            return Outcome(task, failure=DataError(error.cause, task.name, error.line))
        except OSError as error:
            return Outcome(task, failure=DataError(str(error), task.name))

    def _parse_file(self, task: Task, tally: Tally, crew: Crew | None) -> list[tuple[int, str]]:
        skipped: list[tuple[int, str]] = []
        on_error = (lambda error: skipped.append((error.line, error.cause))) if self._job.skip_errors else stop
        # Taken first, so that an input which changes while it is read counts as changed.
        source_digest = digest(task.source)
        for path in (task.output, task.receipt):
            path.parent.mkdir(parents=True, exist_ok=True)
        # Even an empty receipt marks the output as ours, should this process be killed as soon as it is written.
        task.receipt.touch()
        try:
            sentences = self._pipeline.read_as(task.name, task.source, on_error)
            if crew:
                with open_output(task.output) as stream:
                    stream.writelines(shared_out(crew, sentence_parts(sentences, crew.part_words), on_error, tally))
            else:
                self._pipeline.parse(sentences, task.output, on_error, tally)
        finally:
            if not task.output.exists():
                task.receipt.unlink()
        Receipt(self._signature, source_digest, digest(task.output), skipped).write(task)
        return skipped

    @cached_property
    def _pipeline(self) -> Pipeline:
        folder = open_model(self._job.model)
        if signature_of(self._job, folder) != self._signature:
            raise ModelError(f"{folder.name}: a worker has another version of this model, or of iparse")
        return Pipeline(self._job, folder)
