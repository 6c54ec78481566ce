"""The search: clean runs, single faults, pairs, other orders and schedules."""

from collections.abc import Hashable, Iterable, Iterator
from concurrent.futures import Executor
from math import factorial
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from lifecycle.analysis.explorer.arrangements import other_orders, schedules
from lifecycle.analysis.explorer.causes import Cause
from lifecycle.analysis.explorer.shots import Scene, Shot
from lifecycle.analysis.explorer.sites import ALONE, ENDLESS
from lifecycle.analysis.explorer.workers import J, Outcome, R, Work, play, spread
from lifecycle.analysis.progress import Progress
from lifecycle.chain.advisor_chain import Mode
from lifecycle.engines import Engine
from lifecycle.lab.schema import Lab


class Bounds(Struct, frozen=True, kw_only=True):
    pairs: bool = True
    orders: int = 30  # the user's own counts as one
    schedules: int = 100  # in each mode


class Coverage(Struct, kw_only=True):
    """What was tried, what was skipped as equivalent, and what the bounds left out."""

    runs: int = 0  # with those that shrank findings and tried remedies
    singles: int = 0
    pairs: int = 0
    # Single faults that went as another did. Only that other is paired, and tried in other orders.
    equivalent_singles: int = 0
    # Runs in which a fault never fired.
    unreached: int = 0
    orders: int = 0
    equivalent_orders: int = 0
    orders_left_out: int = 0
    schedules: int = 0
    equivalent_schedules: int = 0
    schedules_left_out: int = 0
    equivalent_tools: int = 0


class Search:
    def __init__(self, setup: Lab, engine: Engine, executor: Executor | None, progress: Progress) -> None:
        self.setup, self._engine, self._executor, self._progress = setup, engine, executor, progress
        self.coverage = Coverage()
        # The first scene of each sort that showed a cause. The number of sorts is small and fixed.
        self._hits: dict[tuple[Cause, Hashable], Scene] = {}
        self._own: dict[Scene, Outcome] = {}  # clean runs and single faults, in the user's order
        self._equivalent: set[Scene] = set()

    def each(
        self, work: Work[J, R], jobs: Iterable[J], what: str, total: int, size: int
    ) -> Iterable[tuple[J, R]]:
        if self._executor:
            return self._progress(spread(work, self.setup, jobs, self._executor, size), what, total)
        return self._progress(((job, work(self.setup, job, self._engine)) for job in jobs), what, total)

    def run(self, bounds: Bounds) -> None:
        cleans = self._cleans()
        firsts = self._singles(cleans)
        if bounds.pairs:
            self._pairs(firsts, _richest({clean: self._own[clean] for clean in cleans}))
        self._schedules([clean for clean in cleans if not clean.tool], bounds.schedules)
        self._orders(cleans, bounds.orders)

    def ways(self) -> dict[Cause, list[Scene]]:
        """The simplest scenes that show each cause. Pairs and other orders count only where it takes them."""
        ways: dict[Cause, list[Scene]] = {}
        for (cause, _), scene in sorted(self._hits.items(), key=lambda hit: _effort(hit[1])):
            scenes = ways.setdefault(cause, [])
            if not scenes or _effort(scene)[:2] == _effort(scenes[0])[:2]:
                scenes.append(scene)
        return ways

    def _play(self, scenes: Iterable[Scene], what: str, total: int) -> Iterator[tuple[Scene, Outcome]]:
        for scene, outcome in self.each(play, scenes, what, total, size=min(32, 1 + total // 16)):
            self.coverage.runs += outcome.ran
            if outcome.causes is not None:
                yield scene, outcome
            else:
                self.coverage.unreached += outcome.ran

    def _note(self, scene: Scene, outcome: Outcome, sort: Hashable, *simpler: Scene) -> None:
        """A cause counts only if no simpler scene shows it."""
        known = {cause for one in simpler if one in self._own for cause in self._own[one].causes or ()}
        for cause in outcome.causes or ():
            if cause not in known:
                self._hits.setdefault((cause, sort), scene)

    def _cleans(self) -> list[Scene]:
        tools: dict[str, str] = {}
        for name in self.setup.client.tools:
            tools.setdefault(repr(replace(self.setup.tools[name], result="")), name)
        self.coverage.equivalent_tools = len(self.setup.client.tools) - len(tools)
        scenes = [Scene(mode, tool) for tool in (None, *tools.values()) for mode in get_args(Mode)]
        for scene, outcome in self._play(scenes, "Clean runs", len(scenes)):
            self._note(scene, outcome, scene.mode)
            self._own[scene] = outcome
        return list(self._own)

    def _singles(self, cleans: list[Scene]) -> list[Scene]:
        """Returns one scene of each kind of run, to build pairs on."""
        scenes = [clean.plus(shot) for clean in cleans for shot in self._own[clean].next]
        seen = {(clean, self._own[clean].signature) for clean in cleans}
        firsts = []
        for scene, outcome in self._play(scenes, "Single faults", len(scenes)):
            clean, shot = scene._replace(shots=()), scene.shots[0]
            self.coverage.singles += 1
            self._note(scene, outcome, (scene.mode, _family(shot)), clean)
            self._own[scene] = outcome
            if (clean, outcome.signature) in seen:
                self._equivalent.add(scene)
            elif shot not in ALONE:
                seen.add((clean, outcome.signature))
                firsts.append(scene)
        self.coverage.equivalent_singles = len(self._equivalent)
        return firsts

    def _worth(self, scene: Scene, shots: Iterable[Shot]) -> list[Shot]:
        return [shot for shot in shots if _alone(scene, shot) not in self._equivalent]

    def _pairs(self, firsts: list[Scene], bases: list[Scene]) -> None:
        seconds = {
            first: self._worth(first, self._own[first].next)
            for first in firsts
            if first._replace(shots=()) in bases
        }
        scenes = (first.plus(shot) for first in seconds for shot in seconds[first])
        for scene, outcome in self._play(scenes, "Pairs of faults", sum(map(len, seconds.values()))):
            self.coverage.pairs += 1
            sort = tuple(shot.site for shot in scene.shots)
            self._note(scene, outcome, sort, *(_alone(scene, shot) for shot in scene.shots))

    def _schedules(self, cleans: list[Scene], limit: int) -> None:
        scenes = []
        for clean in cleans:
            distinct, total = schedules(self._own[clean].sites)
            scenes += [clean._replace(schedule=schedule) for schedule in distinct[:limit]]
            self.coverage.equivalent_schedules += total - len(distinct)
            self.coverage.schedules_left_out += len(distinct[limit:])
        for scene, outcome in self._play(scenes, "Overlapping turns", len(scenes)):
            self.coverage.schedules += 1
            self._note(scene, outcome, (scene.mode, "overlap"), scene._replace(schedule=()))

    def _orders(self, cleans: list[Scene], limit: int) -> None:
        orders, movable = other_orders(self.setup, limit - 1)
        self.coverage.orders = len(orders) + 1
        self.coverage.orders_left_out = factorial(movable) - self.coverage.orders
        self.coverage.equivalent_orders = factorial(len(self.setup.client.advisors)) - factorial(movable)
        scenes = [clean._replace(order=order) for order in orders for clean in cleans]
        outcomes = dict(self._play(scenes, "Other orders", len(scenes)))
        for scene, outcome in outcomes.items():
            self._note(scene, outcome, "order", scene._replace(order=None))
        shots = {
            clean: [shot for shot in self._worth(clean, outcomes[clean].next) if shot != ENDLESS]
            for clean in _richest(outcomes)
        }
        faulty = (clean.plus(shot) for clean in shots for shot in shots[clean])
        for scene, outcome in self._play(faulty, "Faults in other orders", sum(map(len, shots.values()))):
            self.coverage.singles += 1
            shown = outcomes[scene._replace(shots=())].causes or ()
            new = tuple(cause for cause in outcome.causes or () if cause not in shown)
            own = scene._replace(order=None)
            self._note(
                scene, Outcome(True, new), ("order", _family(scene.shots[0])), own, own._replace(shots=())
            )


def _richest(cleans: dict[Scene, Outcome]) -> list[Scene]:
    """A healthy tool round passes every site of a plain turn, which then need not be built upon."""
    healthy = [scene for scene, one in cleans.items() if scene.tool and one.answered and not one.causes]
    covered = {scene._replace(tool=None) for scene in healthy}
    return healthy + [scene for scene in cleans if not scene.tool and scene not in covered]


def _effort(scene: Scene) -> tuple[bool, bool, int, bool, bool]:
    """Lower is likelier to happen, and easier to follow."""
    unusual = any(shot.site != "provider" and shot.name != "guard-refusal" for shot in scene.shots)
    return bool(scene.order), len(scene.shots) > 1, len(scene.shots), unusual, bool(scene.tool)


def _family(shot: Shot) -> tuple[str, str]:
    return shot.kind, "" if shot.kind in ("before", "after") else shot.name


def _alone(scene: Scene, shot: Shot) -> Scene:
    """The scene with this shot only, at its site's first occurrence, in the user's own order."""
    return Scene(scene.mode, scene.tool, shots=(shot._replace(nth=1),))
