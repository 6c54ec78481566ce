"""Measuring the twin against the real jars."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from lifecycle.analysis.comparison import Difference, differences
from lifecycle.analysis.reduction import reduce
from lifecycle.analysis.runs import LabRun, run_lab
from lifecycle.engines import Engine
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

    def still_differs(lab: Lab) -> bool:
        nonlocal smallest
        attempt = compare(generated(lab, found.twin.file.name), twin, jvm)
        # A lab that was sound stays sound, so that it can be kept as a test.
        if not attempt.differences or (attempt.jvm.problems and not smallest.jvm.problems):
            return False
        smallest = attempt
        return True

    if found.jvm.turns:  # each try at a hang or a crash would cost a JVM
        reduce(found.twin.file.lab, still_differs, texts=True)
    return smallest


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
