"""Sharing files among Ray actors, and replacing those that die."""

import logging
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from logging.handlers import BufferingHandler
from typing import Any, NamedTuple

import ray
from ray.exceptions import RayError, RayTaskError

from iparse_cli.api.job import Job
from iparse_cli.corpus.receipts import Signature
from iparse_cli.corpus.tasks import Task
from iparse_cli.corpus.worker import Outcome, Worker
from iparse_cli.errors import DataError, UsageError

TRIES = 3

_log = logging.getLogger("iparse")


class Staffing(NamedTuple):
    """How many workers there are, and what each takes."""

    workers: int
    cpus: int
    gpus: int
    device: str


class _RemoteWorker(Worker):
    def finish_with_warnings(self, task: Task) -> tuple[Outcome, list[str]]:
        """Nobody reads a worker's own standard error."""
        held = BufferingHandler(capacity=sys.maxsize)
        _log.addHandler(held)
        try:
            return self.finish(task), [record.getMessage() for record in held.buffer]
        finally:
            _log.removeHandler(held)


def plan_staffing(nodes: Sequence[dict[str, float]], device: str, threads: int | None) -> Staffing:
    """A worker for each GPU if there are any to use, or else for each ``threads`` CPUs, given each node's resources."""
    with_gpus = [node for node in nodes if node.get("GPU", 0) >= 1] if device in ("auto", "cuda") else []
    if device == "cuda" and not with_gpus:
        raise UsageError("device cuda is not available: this Ray cluster has no GPU")
    cores = [int(node.get("CPU", 0)) for node in with_gpus or nodes]
    # A worker that asked for more than any node has would wait for ever.
    cpus = min(threads or 1, max(cores) or 1)
    if with_gpus:
        return Staffing(sum(int(node["GPU"]) for node in with_gpus), cpus, 1, "cuda")
    return Staffing(sum(count // cpus for count in cores) or 1, cpus, 0, "cpu" if device == "auto" else device)


def run_on_cluster(tasks: Sequence[Task], job: Job, signature: Signature) -> Iterator[Outcome]:
    """One outcome for each task, as it ends."""
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    staffing = plan_staffing(nodes, job.device, job.threads)
    job = replace(job, device=staffing.device, threads=staffing.cpus)
    actors = ray.remote(_RemoteWorker).options(num_cpus=staffing.cpus, num_gpus=staffing.gpus)
    # Taken from the end: large files go first, so that none is left to run alone.
    waiting = sorted(tasks, key=lambda task: task.source.stat().st_size)
    running: dict[Any, tuple[Any, Task]] = {}
    deaths: Counter[Task] = Counter()

    def employ(actor: Any) -> None:
        task = waiting.pop()
        running[actor.finish_with_warnings.remote(task)] = actor, task

    while waiting or running:
        while waiting and len(running) < staffing.workers:
            employ(actors.remote(job, signature))
        (answer,), _ = ray.wait(list(running))
        actor, task = running.pop(answer)
        try:
            outcome, warnings = ray.get(answer)
        except RayTaskError as error:
            raise error.cause from error
        except RayError as error:
            ray.kill(actor)
            deaths[task] += 1
            if deaths[task] < TRIES:
                _log.warning(f"{task.name}: its worker died, so another will parse it")
                waiting.append(task)
            else:
                yield Outcome(task, failure=DataError(f"{TRIES} workers died on this file: {error}", task.name))
            continue
        for warning in warnings:
            _log.warning(warning)
        if waiting:
            employ(actor)
        else:
            # On a busy cluster, a worker that already has a file may be waiting for this one's place.
            ray.kill(actor)
        yield outcome
