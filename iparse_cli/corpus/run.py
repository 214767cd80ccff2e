"""A run over many files: what is left to do, who does it, and what the user is told."""

import logging
import os
import shutil
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from iparse_cli.api.job import Job
from iparse_cli.api.pipeline import Pipeline
from iparse_cli.corpus.receipts import Signature, digest, read_receipt, signature_of
from iparse_cli.corpus.tasks import Task, check_outputs, input_names, keep_root, plan_tasks, remove_scratch_files
from iparse_cli.corpus.worker import Outcome, Worker
from iparse_cli.errors import DataError, ErrorHandler, UsageError
from iparse_cli.formats.sources import StrPath
from iparse_cli.storage.capabilities import Provides
from iparse_cli.storage.locking import locked

_log = logging.getLogger("iparse")


def parse_files(
    paths: Iterable[StrPath], out_dir: StrPath, pipeline: Pipeline, on_error: ErrorHandler, ray: str | None = None
) -> None:
    """Give each file an output in ``out_dir``, unless it has one that is up to date.

    ``on_error`` hears of each sentence that was skipped, in this run or an earlier one. A bad file is
    logged at once, and raises an error only when the others are done.
    """
    if ray and not find_spec("ray"):
        raise UsageError("--ray needs Ray: in iparse's folder, run pip install '.[ray]'")
    names, job = input_names(paths), _for_workers(pipeline)
    with locked(Path(out_dir)):
        root, tasks = plan_tasks(names, out_dir, job.output_format)
        check_outputs(tasks)
        keep_root(root, out_dir)
        try:
            _finish(tasks, job, signature_of(job, pipeline.folder), on_error, ray)
        finally:
            remove_scratch_files(tasks)


def _for_workers(pipeline: Pipeline) -> Job:
    """The job with a name for its model that holds in any working directory, and with no GPU that would sit idle."""
    job, folder = pipeline.job, pipeline.folder
    model = os.fspath(folder.path.resolve()) if folder.path == Path(folder.name) else folder.name
    return replace(job, model=model, device="cpu" if Provides.TRANSITIONS in folder.provides else job.device)


def _finish(tasks: Sequence[Task], job: Job, signature: Signature, on_error: ErrorHandler, ray: str | None) -> None:
    waiting = []
    for task in tasks:
        receipt = read_receipt(task)
        if receipt and receipt.answers(task, signature, job.skip_errors):
            _report(Outcome(task, receipt.skipped), on_error)
            continue
        waiting.append(task)
        if task.output.is_file() and not (receipt and receipt.output_digest == digest(task.output)):
            _keep_copy(task)
    if stale := sum(task.output.exists() for task in waiting):
        _log.warning(f"{stale:,} of the outputs do not match their input, model or options, and will be replaced")

    failed = 0
    with closing(_outcomes(waiting, job, signature, ray)) as outcomes:
        for outcome in outcomes:
            _report(outcome, on_error)
            failed += outcome.failure is not None
    summary = (
        f"files: {len(waiting) - failed:,} parsed, {len(tasks) - len(waiting):,} already finished, {failed:,} failed"
    )
    if failed:
        raise DataError(summary)
    _log.warning(summary)


def _keep_copy(task: Task) -> None:
    """An output that is not as it was written may hold somebody's corrections."""
    copy = task.receipt.with_name(f"{digest(task.output)[:8]}-{task.output.name}")
    shutil.copy2(task.output, copy)
    _log.warning(f"{task.output} is not as iparse left it, so a copy is kept as {copy}")


def _outcomes(tasks: Sequence[Task], job: Job, signature: Signature, ray: str | None) -> Generator[Outcome, None, None]:
    if ray and tasks:
        from iparse_cli.corpus.ray_connection import connected

        with connected(ray):
            # Only now, since Ray reads its settings when it is first imported.
            from iparse_cli.corpus.ray_pool import run_on_cluster

            yield from run_on_cluster(tasks, job, signature)
    else:
        yield from map(Worker(job, signature).finish, tasks)


def _report(outcome: Outcome, on_error: ErrorHandler) -> None:
    for line, cause in outcome.skipped:
        on_error(DataError(cause, outcome.task.name, line))
    if outcome.failure:
        _log.error(outcome.failure)
        if outcome.task.output.is_file():
            _log.error(f"{outcome.task.output} is left from an earlier run, and is out of date")
