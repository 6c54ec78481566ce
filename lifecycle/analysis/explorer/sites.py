"""Reading a run: where a fault could strike next, and whether two runs went the same way."""

import hashlib
from collections import Counter
from collections.abc import Iterator

from lifecycle.analysis.explorer.shots import Scene, Shot, When
from lifecycle.analysis.faults import FAULTS, Site
from lifecycle.analysis.ordering import in_chain, outermost_first, takes_orders
from lifecycle.analysis.runs import LabRun
from lifecycle.core import events as ev
from lifecycle.lab import schema
from lifecycle.lab.directions import Tally
from lifecycle.lab.history import TurnLog
from lifecycle.lab.schema import Lab

# The catalogue has one instance of each of these. Here they are made for every site that a run shows.
_BY_SITE = {
    "advisor-threw-before", "advisor-threw-after", "memory-read-fails", "question-write-fails",
    "answer-write-fails", "stream-broken", "no-finish-reason", "connection-reset", "stream-cancelled",
    "overlapping-turns", "tool-round", "error-after-tool",
}  # fmt: skip
# These stand for code that the set-up does not have.
_FOREIGN = {"advisor-never-ran", "short-circuit", "context-dropped", "options-reused"}
# These make long runs, so they are only tried alone.
ENDLESS = Shot("fault", "endless-tool-loop")
ALONE = {ENDLESS, Shot("long"), Shot("long-with-error")}

# Each shot comes with the place in the turn's events where it strikes.
_Sites = Iterator[tuple[int, Shot]]


def next_shots(setup: Lab, scene: Scene, run: LabRun) -> list[Shot]:
    """In a clean run, every site. After a fault, the sites that are still reached."""
    log = run.turns[0].log
    sites = [*_settings(scene, log), *_requests(scene, log), *_events(log), *_gaps(setup, log)]
    if not scene.shots:
        return list(dict.fromkeys(shot for _, shot in sites))
    first = scene.shots[0]
    struck = [at for at, event in enumerate(log.events) if isinstance(event, ev.Site) and event.injected]
    struck += [at for at, shot in sites if shot == first or (first.when and shot[3:] == first[3:])]
    # A second fault goes at the first later occurrence of each site. A tool has one way to fail in a run.
    later: dict[tuple[object, ...], Shot] = {}
    for at, shot in sites:
        if (at, shot[:2]) > (min(struck, default=-1), first[:2] if at < 0 else ("~", "")):
            later.setdefault(shot[:4], shot)
    shots = [s for s in later.values() if s not in ALONE and not (s.site == first.site == "tool")]
    return shots + [Shot("asks-again")] * (log.ended.outcome != "ok")


def _catalogue(scene: Scene, *sites: Site) -> list[str]:
    faults = (fault for fault in FAULTS.values() if fault.site in sites and scene.mode in fault.modes)
    return [fault.name for fault in faults if fault.name not in _BY_SITE | _FOREIGN]


def _settings(scene: Scene, log: TurnLog) -> _Sites:
    """Faults that are there before the turn begins."""
    yield from ((-1, Shot("fault", name)) for name in _catalogue(scene, "advisor", "memory", "caller"))
    yield -1, Shot("blocked-answer")
    if scene.tool:
        yield -1, Shot("blocked-result")
    if log.memory_ops:
        yield -1, Shot("long")
        if log.lab.memory.window % 2:
            yield -1, Shot("long-with-error")


def _requests(scene: Scene, log: TurnLog) -> _Sites:
    seen: Counter[When] = Counter()
    for exchange in log.exchanges:
        if exchange.rule:
            continue  # it was refused before the script had a say
        at = log.position(exchange)
        when: When = (
            "tool-result" if [m.role for m in exchange.request.messages[-1:]] == ["tool"] else "question"
        )
        seen[when] += 1
        counts = range(1, len(exchange.chunks) + 1) if exchange.stream else ()
        shots = [Shot(kind, at=count) for kind in ("reset", "close", "drop") for count in counts]
        shots += [Shot("fault", name) for name in _catalogue(scene, "provider")]
        shots += [Shot("reset"), Shot("close")] if exchange.stream else [Shot("reset")]
        yield from ((at, shot._replace(when=when, nth=seen[when])) for shot in shots)
        if scene.tool and exchange.calls:
            yield from ((at + 1, Shot("fault", name)) for name in _catalogue(scene, "tool"))
    if scene.mode == "stream" and log.exchanges:
        chunks = sum(len(exchange.chunks) for exchange in log.exchanges)
        at = log.position(log.exchanges[-1]) + 1
        yield from ((at, Shot("cancel", at=count)) for count in range(1, chunks + 1))


def _events(log: TurnLog) -> _Sites:
    tally = Tally()
    for site in log.all(ev.Site):
        # The longest name says what the event means, and still fits once a remedy has changed the writes.
        trigger = max(tally.add(site), key=lambda trigger: (len(trigger.event), trigger.nth))
        if (
            isinstance(site, ev.MemoryOp | ev.Mark)
            and site.name != "http"
            and not site.name.endswith(".attempt")
        ):
            yield log.position(site), Shot("event", trigger.event, nth=trigger.nth)


def _gaps(setup: Lab, log: TurnLog) -> _Sites:
    """Most advisors have no event of their own. They are made to fail by a probe that stands next to them."""
    if not takes_orders(setup.framework):
        return
    chain = outermost_first(setup.framework, setup.client.advisors)
    places = {in_chain(advisor)[0]: at for at, advisor in enumerate(chain)}
    marking = {in_chain(one)[0] for one in chain if isinstance(one, schema.Probe | schema.Edit)}
    names = {entered.id: entered.advisor for entered in log.entered}
    seen: Counter[Shot] = Counter()
    for entered in log.entered:
        outer = None if entered.parent is None else names[entered.parent]
        if marking & {outer, entered.advisor} or (outer and outer not in places):
            continue
        at = places[outer] if outer else -1
        name = f"inside-{chain[at].label}" if outer else "outermost"
        sides: list[tuple[ev.AnyEvent, Shot]] = [(entered, Shot("before", name, at))]
        if (left := log.left.get(entered.id)) and left.outcome == "ok":
            sides.append((left, Shot("after", name, at)))
        for event, shot in sides:
            seen[shot] += 1
            yield log.position(event), shot._replace(nth=seen[shot])


def signature(run: LabRun) -> bytes:
    """Equal for runs with the same steps, outcomes and shape of memory, whatever their texts and errors."""
    shape = [
        (
            [(site.name, site.failed) for site in turn.log.all(ev.Site)],
            turn.record["outcome"],
            bool(turn.record["text"]),
            [[message.role for message in stored] for stored in turn.log.ended.memory.values()],
            turn.record["anomalies"],
        )
        for turn in run.turns
    ]
    return hashlib.blake2b(repr(shape).encode(), digest_size=12).digest()
