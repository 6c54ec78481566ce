"""Searching a set-up for the failures that nobody scripted."""

from concurrent.futures import Executor
from contextlib import closing

from msgspec import Struct

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.explorer.advice import Advice, advise, summed
from lifecycle.analysis.explorer.causes import Cause
from lifecycle.analysis.explorer.explaining import explained, trigger_of
from lifecycle.analysis.explorer.search import Bounds, Coverage, Search
from lifecycle.analysis.explorer.shots import Scene, flattened, run_scene
from lifecycle.analysis.explorer.shrinking import shrink
from lifecycle.analysis.explorer.sites import ENDLESS
from lifecycle.analysis.progress import Progress, unreported
from lifecycle.analysis.reduction import copied
from lifecycle.analysis.runs import run_lab
from lifecycle.analysis.scenes import healthy_lab
from lifecycle.chain.advisor_chain import Mode
from lifecycle.core.errors import InputError
from lifecycle.core.text import Text
from lifecycle.engines import Engine
from lifecycle.engines.twin.engine import Twin
from lifecycle.lab.files import LabFile, generated
from lifecycle.lab.schema import Lab

__all__ = ["Advice", "Bounds", "Coverage", "Discovery", "Exploration", "explore"]


class Discovery(Struct, kw_only=True):
    """One cause of one anomaly."""

    anomaly: str
    lab: Lab  # the smallest that shows it; its `title` and `about` explain it
    own_order: bool  # false if it takes another order than the user's
    ways: list[tuple[Mode, Text]]  # the faults that led to it, the lab's own first
    remedies: list[Advice]
    confirmed: bool | None = None  # None if no second engine ran it


class Exploration(Struct, frozen=True):
    engine: str  # the one that searched
    bounds: Bounds
    coverage: Coverage
    # Each mode in which the set-up fails with no fault at all, and the error. Little lies behind that.
    failing: dict[Mode, str]
    findings: list[Discovery]


def explore(
    setup: LabFile,
    *,
    executor: Executor | None = None,
    bounds: Bounds = Bounds(),  # noqa: B008 (frozen)
    confirm_on: Engine | None = None,
    progress: Progress = unreported,
) -> Exploration:
    """Search on the twin, on any executor or in this thread, and run the results again on `confirm_on`.

    A set-up that the twin does not model is searched on `confirm_on` itself, in this thread.
    """
    if setup.lab.memory.database:
        place = setup.where(("memory", "database"))
        raise InputError(f'{place}: the search runs on an embedded database. Remove "database" to explore.')
    lab = flattened(setup.lab)
    engine: Engine
    with closing(Twin()) as engine:
        if confirm_on and run_lab(generated(healthy_lab(lab, "call"), ""), engine).verdict == "skipped":
            engine, executor = confirm_on, None
        failing = _clean_errors(lab, setup.name, engine)
        search = Search(lab, engine, executor, progress)
        search.run(bounds)
        findings = _findings(search)
    for finding in progress(findings, "Confirming", len(findings)) if confirm_on else ():
        for claim in (finding, *finding.remedies):
            assert confirm_on
            verdict = run_lab(generated(claim.lab, finding.anomaly), confirm_on).verdict
            claim.confirmed = None if verdict == "skipped" else verdict == "passed"
    return Exploration(engine.name, bounds, search.coverage, failing, findings)


def _clean_errors(lab: Lab, name: str, engine: Engine) -> dict[Mode, str]:
    errors: dict[Mode, str] = {}
    for mode in ("call", "stream"):
        run = run_lab(generated(healthy_lab(lab, mode), name), engine)
        if run.problems:
            raise InputError("\n".join(run.problems))
        if error := run.turns[0].log.ended.error:
            errors[mode] = f"{error[-1].type}: {error[-1].message}"
    return errors


def _findings(search: Search) -> list[Discovery]:
    ways = search.ways()
    # Shrinking an endless loop takes longest. It starts first, so that no worker is left with it at the end.
    causes = sorted(ways, key=lambda cause: ENDLESS not in ways[cause][0].shots)
    jobs = [(cause, ways[cause][0], True) for cause in causes]
    jobs += [(cause, scene, False) for cause in causes for scene in ways[cause]]
    labs: dict[Cause, Lab] = {}
    advice: dict[Cause, list[Advice]] = {cause: [] for cause in ways}
    for (cause, *_), (result, runs) in search.each(
        _follow_up, jobs, "Shrinking, and trying remedies", len(jobs), size=2
    ):
        search.coverage.runs += runs
        if isinstance(result, Lab):
            labs[cause] = copied(result)
        else:
            advice[cause] += result
    findings = [
        Discovery(
            anomaly=cause.anomaly,
            lab=labs[cause],
            own_order=not scenes[0].order,
            ways=[(one.mode, trigger_of(one)) for one in scenes],
            remedies=summed(advice[cause]),
        )
        for cause, scenes in ways.items()
    ]
    return sorted(findings, key=lambda one: (not one.own_order, list(ANOMALIES).index(one.anomaly)))


def _follow_up(setup: Lab, job: tuple[Cause, Scene, bool], engine: Engine) -> tuple[Lab | list[Advice], int]:
    """The smallest lab for a cause, or the remedies tried on one way to it. Also the runs that took."""
    cause, scene, shrinking = job
    if not shrinking:
        return advise(setup, (cause, scene), engine)
    run = run_scene(setup, scene, engine)
    assert run, "it has run before"
    run, runs = shrink(run, cause, engine)
    return explained(cause, scene, run), 1 + runs
