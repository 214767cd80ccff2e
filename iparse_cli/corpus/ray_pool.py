"""Ray actors as a crew, in which those that die are replaced."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

import ray
from ray.exceptions import RayError, RayTaskError

from iparse_cli.corpus.parts import Part
from iparse_cli.corpus.sharing import Crew, Done, Order, Work, do_part
from iparse_cli.errors import DataError, IparseError, UsageError

TRIES = 3
# One process cannot keep a GPU busy: its Python is the limit.
_MOST_WORKERS_A_GPU = 4

_log = logging.getLogger("iparse")


class Staffing(NamedTuple):
    """How many workers there are, and what each takes."""

    workers: int
    cpus: int
    gpus: float
    device: str


def cluster_staffing(device: str, threads: int | None) -> Staffing:
    return plan_staffing([node["Resources"] for node in ray.nodes() if node["Alive"]], device, threads)


def plan_staffing(nodes: Sequence[dict[str, float]], device: str, threads: int | None) -> Staffing:
    """A worker for each ``threads`` CPUs, or a few for each GPU if there are any to use."""
    with_gpus = [node for node in nodes if node.get("GPU", 0) >= 1] if device in ("auto", "cuda") else []
    if device == "cuda" and not with_gpus:
        raise UsageError("device cuda is not available: this Ray cluster has no GPU")
    cores = [int(node.get("CPU", 0)) for node in with_gpus or nodes]
    # A worker that asked for more than any node has would wait for ever.
    cpus = min(threads or 1, max(cores) or 1)
    if not with_gpus:
        return Staffing(sum(count // cpus for count in cores) or 1, cpus, 0, "cpu" if device == "auto" else device)
    gpus = [int(node["GPU"]) for node in with_gpus]
    each = max(min(_MOST_WORKERS_A_GPU, *(count // cpus // own for count, own in zip(cores, gpus, strict=True))), 1)
    return Staffing(sum(gpus) * each, cpus, 1 / each, "cuda")


class _Actor:
    def __init__(self, work: Work) -> None:
        self._work = work

    def arrive(self) -> None:
        """On a busy cluster an actor may never get a place, so it is given no part before it has answered."""

    def do(self, part: Part, skips_errors: bool) -> Done:
        return do_part(self._work, part, skips_errors)


class Actors(Crew):
    helps_at_once = True

    def __init__(self, work: Work, staffing: Staffing) -> None:
        super().__init__(work, staffing.workers)
        self._kind = ray.remote(_Actor).options(num_cpus=staffing.cpus, num_gpus=staffing.gpus)
        self._idle: list[Any] = []
        self._busy: dict[Any, tuple[Any, Order | None]] = {}
        self._failed_starts = 0

    def close(self) -> None:
        for actor in [*self._idle, *(actor for actor, _ in self._busy.values())]:
            ray.kill(actor)

    def _collect(self, seconds: float | None) -> None:
        for answer in ray.wait(list(self._busy), timeout=seconds)[0] if self._busy else ():
            actor, order = self._busy.pop(answer)
            try:
                done = ray.get(answer)
            except RayTaskError as error:
                raise error.cause from error
            except RayError as error:
                ray.kill(actor)
                self._note_death(order, error)
            else:
                self._idle.append(actor)
                if order:
                    order.done = done
        self._employ()

    def _employ(self) -> None:
        while self._waiting and self._idle:
            actor, order = self._idle.pop(), self._waiting.popleft()
            self._busy[actor.do.remote(order.part, order.skips_errors)] = actor, order
        arriving = sum(order is None for _, order in self._busy.values())
        for _ in range(min(len(self._waiting) - arriving, self.size - len(self._busy))):
            actor = self._kind.remote(self.work)
            self._busy[actor.arrive.remote()] = actor, None

    def _note_death(self, order: Order | None, error: RayError) -> None:
        if order is None:
            self._failed_starts += 1
            if self._failed_starts >= TRIES * self.size:
                raise IparseError(f"Ray's workers do not start: {error}")
            return
        order.deaths += 1
        if order.deaths < TRIES:
            _log.warning(f"{order.part.place}: its worker died, so another will parse it")
            self._waiting.appendleft(order)
        else:
            order.done = Done(failure=DataError(f"{TRIES} workers died here: {error}", order.part.place))
