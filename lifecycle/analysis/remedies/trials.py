"""Trying a remedy: change the lab, run it again, and compare the two runs."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from lifecycle.analysis.reduction import copied
from lifecycle.analysis.remedies.catalogue import ALL_DROP_INS, REMEDIES, Remedy
from lifecycle.analysis.runs import LabRun, run_lab
from lifecycle.core.text import Text, filled
from lifecycle.engines import Engine
from lifecycle.lab.checks import problems
from lifecycle.lab.files import generated, to_yaml
from lifecycle.lab.schema import Lab, Step

LONG = 60  # seconds

_SUCCEEDS = Text("a turn that failed now gets an answer", "原先失败的一轮现在能得到回答")
_FAILS = Text("the caller gets an error", "调用方会收到错误")
_FASTER = Text(
    "the caller waits {after:g} s, not {before:g} s", "调用方等待 {after:g} 秒而不是 {before:g} 秒"
)
_SLOWER = Text("the caller waits {more:g} s longer", "调用方多等 {more:g} 秒")


class Trial(Struct, frozen=True):
    remedy: Remedy
    run: LabRun  # of the changed lab
    edits: list[str]  # the change in the lab's own terms, as "- old" and "+ new" lines
    # Anomalies that are gone, still there, and new.
    cures: list[str]
    remains: list[str]
    causes: list[str]
    # What else changed for the caller.
    gains: list[Text]
    fails: bool  # a turn that succeeded now ends in an error
    delay: int  # seconds of extra waiting

    @property
    def costs(self) -> list[Text]:
        return costs_of(self.fails, self.delay)


def costs_of(fails: bool, delay: int) -> list[Text]:
    return [_FAILS] * fails + [filled(_SLOWER, more=delay)] * bool(delay)


def remedies_for(run: LabRun, engine: Engine) -> list[Trial]:
    """The remedies that did some good when they were run on this lab, best first."""
    remedies = candidates(run)
    smaller = [remedy for remedy in remedies if remedy is not ALL_DROP_INS]
    trials = [trial for remedy in smaller if (trial := try_remedy(remedy, run, engine))]
    aims = set(ALL_DROP_INS.aims.split())
    if ALL_DROP_INS in remedies and all(aims & {*trial.remains, *trial.causes} for trial in trials):
        trials += filter(None, [try_remedy(ALL_DROP_INS, run, engine)])
    helpful = [trial for trial in trials if trial.cures or trial.gains]
    return sorted(helpful, key=lambda t: (len(t.remains) + len(t.causes), len(t.costs) - len(t.gains)))


def candidates(run: LabRun) -> list[Remedy]:
    # Nothing here limits tool rounds, and what an endless loop leaves is only what the lab's own stop left.
    if run.verdict in ("broken", "skipped") or "endless-tool-loop" in run.anomalies:
        return []
    wrong = {*run.anomalies, *symptoms(run)}
    return [remedy for remedy in REMEDIES.values() if wrong.intersection(remedy.aims.split())]


def symptoms(run: LabRun) -> Iterator[str]:
    """What is worth curing although it is no anomaly."""
    for turn in run.turns:
        log = turn.log
        for last in log.exchanges[-1:] if log.ended.error else ():
            if last.stream and not last.chunks:
                yield "stream-refused"
            elif last.status == 429:
                yield "rate-limit"
        if sum(turn.record["waits"]) > LONG:
            yield "long-wait"
        if turn.record["stalled"] > LONG:
            yield "long-stall"
        if turn.findings and sum(name.endswith(".attempt") for name in turn.record["events"]) > 1:
            yield "retried"


def changed(remedy: Remedy, old: Lab) -> Lab | None:
    """None if the remedy has nothing to change here, or the lab's framework lacks what it needs."""
    lab = copied(old)
    remedy.change(lab)
    return None if lab == old or any(problems(lab)) else lab


def try_remedy(remedy: Remedy, before: LabRun, engine: Engine) -> Trial | None:
    """None if the remedy does not apply, or if the lab's fault no longer fires: that is no cure."""
    old = before.file.lab
    if (lab := changed(remedy, old)) is None:
        return None
    edits = _edits(copied(old), lab)
    for turn in lab.turns:
        turn.expect = None
        # The changed lab may make requests that the script did not foresee.
        if not any(step.times == "forever" and not step.when for step in turn.provider):
            turn.provider.append(Step(reply="Done.", times="forever"))
    after = run_lab(generated(lab, f"{before.file.name}+{remedy.name}"), engine)
    if after.verdict in ("broken", "skipped"):
        return None
    was, now = before.anomalies, after.anomalies
    return Trial(
        remedy,
        after,
        edits,
        [name for name in was if name not in now],
        [name for name in was if name in now],
        [name for name in now if name not in was],
        *_effects(before, after),
    )


def _effects(before: LabRun, after: LabRun) -> tuple[list[Text], bool, int]:
    outcomes = {
        (old.record["outcome"], new.record["outcome"])
        for old, new in zip(before.turns, after.turns, strict=True)
    }
    gains = [_SUCCEEDS] * (("error", "ok") in outcomes)
    was, now = (
        sum(sum(t.record["waits"]) + t.record["stalled"] for t in run.turns) for run in (before, after)
    )
    if was > LONG and now < was - 1:
        gains.append(filled(_FASTER, before=round(was), after=round(now)))
    return gains, ("ok", "error") in outcomes, max(0, round(now - was))


def _edits(before: Lab, after: Lab) -> list[str]:
    old, new = _settings(before), _settings(after)
    removed = [f"- {to_yaml(part, one_line=True)}" for part in old if part not in new and "kind" in part]
    return removed + [f"+ {to_yaml(part, one_line=True)}" for part in new if part not in old]


def _settings(lab: Lab) -> list[dict[str, object]]:
    parts = msgspec.to_builtins([*lab.all_advisors(), {"model": lab.model}, {"memory": lab.memory}])
    return [part for at, part in enumerate(parts) if part not in parts[:at]]
