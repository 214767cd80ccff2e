"""Choosing who does a parsing job: this process, others on this machine, or a Ray cluster's workers."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from iparse_cli.api.job import Job
from iparse_cli.api.pipeline import Pipeline
from iparse_cli.corpus.processes import Processes, process_count
from iparse_cli.corpus.sharing import Crew, Work
from iparse_cli.errors import UsageError
from iparse_cli.storage.capabilities import Provides


class Labour(NamedTuple):
    """The workers that can be had."""

    job: Job
    """As each of them is to do it."""
    size: int
    crew: Callable[[Work], Crew] | None
    """None if this process works alone."""


def check_ray(address: str | None) -> None:
    if address and not find_spec("ray"):
        raise UsageError("--ray needs Ray, and so Python 3.14: in iparse's folder, run pip install '.[ray]'")


def portable_job(pipeline: Pipeline) -> Job:
    """The job with a name for its model that holds in any working directory, and with no GPU that would sit idle."""
    job, folder = pipeline.job, pipeline.folder
    model = os.fspath(folder.path.resolve()) if folder.path == Path(folder.name) else folder.name
    return replace(job, model=model, device="cpu" if Provides.TRANSITIONS in folder.provides else job.device)


@contextmanager
def labour_for(pipeline: Pipeline, ray: str | None) -> Iterator[Labour]:
    job = portable_job(pipeline)
    if not ray:
        yield _processes(job) if Provides.TRANSITIONS in pipeline.folder.provides else _feeders(job)
        return
    from iparse_cli.corpus.ray_connection import connected

    with connected(ray):
        # Only now, since Ray reads its settings when it is first imported.
        from iparse_cli.corpus.ray_pool import Actors, cluster_staffing

        staffing = cluster_staffing(job.device, job.threads)
        job = replace(job, device=staffing.device, threads=staffing.cpus)
        yield Labour(job, staffing.workers, partial(Actors, staffing=staffing))


def _processes(job: Job) -> Labour:
    size = process_count(job.threads)
    return Labour(job, size, partial(Processes, size=size) if size > 1 else None)


def _feeders(job: Job) -> Labour:
    """Only for CUDA. On a CPU, a neural parser uses every core by its own threads."""
    from iparse_cli.devices import claim_gpu, processes_that_fit

    # One core is for reading and writing.
    size = min(job.threads or process_count(None) - 1, processes_that_fit(job.device))
    if size < 2:
        return Labour(job, 1, None)
    from iparse_cli.corpus.feeders import Feeders

    return Labour(job, size, partial(Feeders, size=size, claim_device=claim_gpu))
