"""A run over many files: what is left to do, who does it, and what the user is told."""

import logging
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from iparse_cli.corpus.receipts import read_receipt
from iparse_cli.corpus.settings import Settings, portable_name
from iparse_cli.corpus.tasks import Task, keep_root, plan_tasks, remove_scratch_files
from iparse_cli.corpus.worker import Outcome, Worker
from iparse_cli.errors import DataError, ErrorHandler, UsageError
from iparse_cli.formats.sources import StrPath
from iparse_cli.parser import check_request
from iparse_cli.storage.capabilities import Provides
from iparse_cli.storage.model_folder import open_model

_log = logging.getLogger("iparse")


def parse_files(
    paths: Iterable[StrPath], out_dir: StrPath, settings: Settings, on_error: ErrorHandler, ray: str | None = None
) -> None:
    """Give each file an output in ``out_dir``, unless it has one that is up to date.

    ``on_error`` hears of each sentence that was skipped, in this run or an earlier one. A bad file is
    logged at once, and raises an error only when the others are done.
    """
    if ray and not find_spec("ray"):
        raise UsageError("--ray needs Ray: in iparse's folder, run pip install '.[ray]'")
    root, tasks = plan_tasks(paths, out_dir, settings.output_format)
    folder = open_model(settings.model)
    has_transitions = Provides.TRANSITIONS in folder.provides
    check_request(folder.name, folder.provides, beam=settings.beam, trace=settings.output_format == "trace")
    settings = replace(settings, model=portable_name(folder), device="cpu" if has_transitions else settings.device)
    signature = settings.signature()
    finished, waiting = _sort_out(tasks, settings, signature)
    keep_root(root, out_dir)
    for outcome in finished:
        _report(outcome, on_error)
    if stale := sum(task.output.exists() for task in waiting):
        _log.warning(f"{stale:,} of the outputs do not match their input, model or options, and will be replaced")

    failed = 0
    try:
        with closing(_outcomes(waiting, settings, signature, ray)) as outcomes:
            for outcome in outcomes:
                _report(outcome, on_error)
                failed += outcome.failure is not None
    finally:
        remove_scratch_files(tasks)
    summary = f"files: {len(waiting) - failed:,} parsed, {len(finished):,} already finished, {failed:,} failed"
    if failed:
        raise DataError(summary)
    _log.warning(summary)


def _sort_out(tasks: Sequence[Task], settings: Settings, signature: dict[str, Any]) -> tuple[list[Outcome], list[Task]]:
    finished, waiting = [], []
    for task in tasks:
        receipt = read_receipt(task)
        if receipt and receipt.answers(task, signature, settings.skip_errors):
            finished.append(Outcome(task, receipt.skipped))
        else:
            waiting.append(task)
    return finished, waiting


def _outcomes(
    tasks: Sequence[Task], settings: Settings, signature: dict[str, Any], ray: str | None
) -> Generator[Outcome, None, None]:
    if ray and tasks:
        from iparse_cli.corpus.ray_connection import connected

        with connected(ray):
            # Only now, since Ray reads its settings when it is first imported.
            from iparse_cli.corpus.ray_pool import run_on_cluster

            yield from run_on_cluster(tasks, settings, signature)
    else:
        yield from map(Worker(settings, signature).finish, tasks)


def _report(outcome: Outcome, on_error: ErrorHandler) -> None:
    for line, cause in outcome.skipped:
        on_error(DataError(cause, outcome.task.name, line))
    if outcome.failure:
        _log.error(outcome.failure)
        if outcome.task.output.is_file():
            _log.error(f"{outcome.task.output} is left from an earlier run, and is out of date")
