"""The explorer's jobs, and how they are spread over an executor. Jobs and results are small, plain data."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import closing
from itertools import islice
from typing import NamedTuple, TypeVar

from lifecycle.analysis.explorer.causes import Cause, causes_in
from lifecycle.analysis.explorer.shots import Scene, Shot, run_scene
from lifecycle.analysis.explorer.sites import ENDLESS, next_shots, signature
from lifecycle.core.events import Site
from lifecycle.engines import Engine
from lifecycle.engines.twin.engine import Twin
from lifecycle.lab.schema import Lab

J = TypeVar("J")
R = TypeVar("R")
Work = Callable[[Lab, J, Engine], R]

IN_FLIGHT = 256  # batches: enough for a cluster, and a fixed amount of memory


class Outcome(NamedTuple):
    ran: bool = False
    # None if a fault never fired. Such a run says nothing.
    causes: tuple[Cause, ...] | None = None
    signature: bytes = b""
    next: tuple[Shot, ...] = ()
    sites: tuple[str, ...] = ()
    answered: bool = False


def play(setup: Lab, scene: Scene, engine: Engine) -> Outcome:
    run = run_scene(setup, scene, engine)
    if run is None:
        return Outcome()
    if run.problems:
        return Outcome(True)
    if ENDLESS in scene.shots:
        # The lab itself ended this run with an error, so what that left behind is no finding.
        return Outcome(True, tuple(cause for cause in causes_in(run) if cause.anomaly == ENDLESS.name))
    # Only clean runs, and single faults in the user's own order, are built upon.
    if scene.schedule or len(scene.shots) > (0 if scene.order else 1):
        return Outcome(True, causes_in(run))
    log = run.turns[0].log
    sites = () if scene.shots else tuple(site.name for site in log.all(Site))
    shots = tuple(next_shots(setup, scene, run))
    return Outcome(True, causes_in(run), signature(run), shots, sites, log.ended.outcome == "ok")


def spread(
    work: Work[J, R], setup: Lab, jobs: Iterable[J], executor: Executor, size: int
) -> Iterator[tuple[J, R]]:
    """Results come in the jobs' order, so the findings never depend on the workers."""
    pending: deque[tuple[list[J], Future[list[R]]]] = deque()
    jobs = iter(jobs)
    try:
        while True:
            while len(pending) < IN_FLIGHT and (batch := list(islice(jobs, size))):
                pending.append((batch, executor.submit(_run_batch, work, setup, batch)))
            if not pending:
                return
            batch, future = pending.popleft()
            yield from zip(batch, future.result(), strict=True)
    finally:
        for _, future in pending:
            future.cancel()


def _run_batch(work: Work[J, R], setup: Lab, batch: list[J]) -> list[R]:
    with closing(Twin()) as engine:
        return [work(setup, job, engine) for job in batch]
