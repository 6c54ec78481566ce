"""Measuring the twin against the real jars."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from lifecycle.analysis.comparison import Difference, differences
from lifecycle.analysis.runs import LabRun, run_lab
from lifecycle.engines import Engine
from lifecycle.lab.checks import problems
from lifecycle.lab.files import LabFile, generated
from lifecycle.lab.record import reworded
from lifecycle.lab.schema import Expect, Lab

Status = Literal["agree", "differ", "skipped"]


class Comparison(Struct, frozen=True):
    twin: LabRun
    jvm: LabRun
    differences: list[Difference]

    @property
    def status(self) -> Status:
        """A lab that either engine could not run is no evidence of agreement."""
        return "differ" if self.differences else "agree" if self.twin.turns and self.jvm.turns else "skipped"


def compare(file: LabFile, twin: Engine, jvm: Engine) -> Comparison:
    ours, theirs = run_lab(file, twin), run_lab(file, jvm)
    skipped = "skipped" in (ours.verdict, theirs.verdict)
    return Comparison(ours, theirs, [] if skipped else differences(ours, theirs))


def shrink(found: Comparison, twin: Engine, jvm: Engine) -> Comparison:
    """Drop keys, entries and characters for as long as the engines still differ."""
    smallest = found

    def still_differs(value: Any) -> bool:
        nonlocal smallest
        try:
            lab = msgspec.convert(value, Lab)
        except msgspec.ValidationError:
            return False
        if lab.framework != found.twin.file.lab.framework or any(problems(lab)):
            return False
        attempt = compare(generated(lab, found.twin.file.name), twin, jvm)
        # A lab that was sound stays sound, so that it can be kept as a test.
        if not attempt.differences or (attempt.jvm.problems and not smallest.jvm.problems):
            return False
        smallest = attempt
        return True

    if found.jvm.turns:  # each try at a hang or a crash would cost a JVM
        _reduce(msgspec.to_builtins(found.twin.file.lab), still_differs)
    return smallest


def _reduce(value: Any, accept: Callable[[Any], bool]) -> None:
    """After a success the pass goes on from the same position, and passes repeat until none succeeds."""
    position, progressed = 0, False
    while True:
        for at, candidate in enumerate(_smaller(value)):
            if at >= position and accept(candidate):
                value, position, progressed = candidate, at, True
                break
        else:
            if not progressed:
                return
            position, progressed = 0, False


def _smaller(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield {other: kept for other, kept in value.items() if other != key}
            yield from (value | {key: part} for part in _smaller(item))
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield value[:at] + value[at + 1 :]
            yield from ([*value[:at], part, *value[at + 1 :]] for part in _smaller(item))
    elif isinstance(value, str) and len(value) > 1:
        yield from (value[: len(value) // 2], value[len(value) // 2 :])


def as_test(run: LabRun) -> Lab:
    """The lab, expecting of each turn what this run gave."""
    lab = run.file.lab
    if not run.turns:
        return lab
    keys = {"outcome", "text", "value", "error", "events", "requests", "memory", "tool_runs", "anomalies"}
    spring = lab.framework == "spring-ai"
    keys |= {"waits", "finish", "usage", "context", "observed"} if spring else {"callbacks"}
    turns = []
    for turn in run.turns:
        record = reworded({key: turn.record[key] for key in keys}, turn.log.history.wording)
        turns.append(msgspec.structs.replace(turn.log.turn, expect=_expectation(record)))
    return msgspec.structs.replace(lab, turns=turns)


def _expectation(record: dict[str, Any]) -> Expect:
    for seen in record.get("observed", ()):
        for key in ("top_k", "model_runs_tools"):  # an expectation has no such keys
            seen.pop(key, None)
    return msgspec.convert(record, Expect)
