"""A run over many files: what is left to do, who does it, and what the user is told."""

import logging
import shutil
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from iparse_cli.api.pipeline import Pipeline
from iparse_cli.corpus.crews import check_ray, labour_for
from iparse_cli.corpus.parts import Part
from iparse_cli.corpus.receipts import Signature, digest, read_receipt, signature_of
from iparse_cli.corpus.sharing import Crew, reported
from iparse_cli.corpus.tasks import Task, check_outputs, input_names, keep_root, plan_tasks, remove_scratch_files
from iparse_cli.corpus.worker import Outcome, Worker
from iparse_cli.data.tally import Tally
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.registry import PICTURE_FORMATS
from iparse_cli.formats.sources import StrPath
from iparse_cli.storage.locking import locked

# Less is not worth dividing, or starting a process for.
_LITTLE_BYTES = 200_000

_log = logging.getLogger("iparse")


def parse_files(
    paths: Iterable[StrPath],
    out_dir: StrPath,
    pipeline: Pipeline,
    on_error: ErrorHandler,
    tally: Tally,
    ray: str | None = None,
) -> None:
    """Give each file an output in ``out_dir``, unless it has one that is up to date.

    ``on_error`` hears of each sentence that was skipped, in this run or an earlier one. A bad file is
    logged at once, and raises an error only when the others are done.
    """
    check_ray(ray)
    names = input_names(paths)
    with locked(Path(out_dir)):
        root, tasks = plan_tasks(names, out_dir, pipeline.job.output_format)
        check_outputs(tasks)
        keep_root(root, out_dir)
        try:
            _finish(tasks, pipeline, on_error, tally, ray)
        finally:
            remove_scratch_files(tasks)


def _finish(tasks: Sequence[Task], pipeline: Pipeline, on_error: ErrorHandler, tally: Tally, ray: str | None) -> None:
    signature = signature_of(pipeline.job, pipeline.folder)
    waiting = []
    for task in tasks:
        receipt = read_receipt(task)
        if receipt and receipt.answers(task, signature, pipeline.job.skip_errors):
            tally.left_out.add(task.name)
            _report(Outcome(task, receipt.skipped), on_error)
            continue
        waiting.append(task)
        if task.output.is_file() and not (receipt and receipt.output_digest == digest(task.output)):
            _keep_copy(task)
    if stale := sum(task.output.exists() for task in waiting):
        _log.warning(f"{stale:,} of the outputs do not match their input, model or options, and will be replaced")

    failed = 0
    with closing(_outcomes(waiting, pipeline, signature, tally, ray)) as outcomes:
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


def _outcomes(
    tasks: Sequence[Task], pipeline: Pipeline, signature: Signature, tally: Tally, ray: str | None
) -> Generator[Outcome]:
    if not tasks:
        return
    sizes = {task: task.source.stat().st_size for task in tasks}
    with labour_for(pipeline, ray) as labour:
        worker, total = Worker(labour.job, signature), sum(sizes.values())
        if labour.crew is None or not (ray or total > _LITTLE_BYTES):
            yield from (worker.finish(task, tally) for task in tasks)
            return
        # A cluster reads faster than one process, so it divides only the files that would keep the rest waiting.
        most = max(total / labour.size / 2 if ray else 0, _LITTLE_BYTES)
        divided = [task for task in tasks if sizes[task] > most and labour.job.output_format not in PICTURE_FORMATS]
        with closing(labour.crew(Worker(labour.job, signature).texts)) as crew:
            yield from (worker.finish(task, tally, crew) for task in divided)
        # Large files go first, so that none is left to run alone.
        whole = sorted(sizes.keys() - divided, key=lambda task: (-sizes[task], task.name))
        with closing(labour.crew(Worker(labour.job, signature).outcomes)) as crew:
            yield from _whole_files(crew, whole, tally)


def _whole_files(crew: Crew, tasks: Sequence[Task], tally: Tally) -> Iterator[Outcome]:
    warned: set[str] = set()
    for task, wait in [(task, crew.start(Part([task], place=task.name), False)) for task in tasks]:
        try:
            yield from reported(wait(), warned, stop, tally)
        except DataError as error:
            yield Outcome(task, failure=error)


def _report(outcome: Outcome, on_error: ErrorHandler) -> None:
    for line, cause in outcome.skipped:
        on_error(DataError(cause, outcome.task.name, line))
    if outcome.failure:
        _log.error(outcome.failure)
        if outcome.task.output.is_file():
            _log.error(f"{outcome.task.output} is left from an earlier run, and is out of date")
