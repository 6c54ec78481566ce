"""Running a lab on an engine, and reaching its verdict."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from lifecycle.analysis.anomalies import ANOMALIES, Finding, findings
from lifecycle.core.errors import Aborted, Skipped
from lifecycle.core.hook import Span
from lifecycle.engines import Engine
from lifecycle.lab.binding import suggestion
from lifecycle.lab.expectations import Mismatch, expected_values, lab_mistakes, mismatches
from lifecycle.lab.files import LabFile
from lifecycle.lab.history import History, TurnLog, split
from lifecycle.lab.record import Record, record_of, reworded

Verdict = Literal["passed", "failed", "broken", "skipped", "unchecked"]


class TurnRun(Struct, frozen=True):
    log: TurnLog
    record: Record
    findings: list[Finding]
    mismatches: list[Mismatch]

    @property
    def spans(self) -> list[Span]:
        return self.log.history.spans(self.log.index)


class LabRun(Struct, frozen=True):
    file: LabFile
    engine: str
    verdict: Verdict
    turns: list[TurnRun] = []
    # Why the lab is skipped or broken, each with its place in the file.
    problems: list[str] = []

    @property
    def anomalies(self) -> list[str]:
        return list(dict.fromkeys(finding.name for turn in self.turns for finding in turn.findings))


def run_lab(file: LabFile, engine: Engine) -> LabRun:
    try:
        return judge(file, engine.run(file.lab), engine.name)
    except Skipped as reason:
        return LabRun(file, engine.name, "skipped", problems=[f"{file.name}: {reason}"])
    except Aborted as reason:
        return LabRun(file, engine.name, "broken", problems=[f"{file.name}: {reason}"])


def judge(file: LabFile, history: History, engine: str) -> LabRun:
    lab = file.lab
    logs = split(lab, history)
    problems = [
        f'{file.where(("schedule", at))}: "{lab.schedule[at]}" cannot happen: that turn has ended by then.'
        for at in history.missed_cues
    ]
    turns, checked = [], False
    for log, found in zip(logs, findings(logs), strict=True):
        record = record_of(log, [finding.name for finding in found])
        expected = expected_values(log.turn.expect)
        checked |= bool(expected)
        differences = list(mismatches(expected, reworded(record, history.wording))) if expected else []
        turns.append(TurnRun(log, record, found, differences))
        problems += [f"{file.where(('turns', log.index, *path))}: {why}" for path, why in lab_mistakes(log)]
        problems += [
            f'{file.where(("turns", log.index, "expect", "anomalies", at))}: no anomaly is named "{name}". '
            + suggestion(name, ANOMALIES)
            for at, name in enumerate(expected.get("anomalies", ()))
            if name not in ANOMALIES
        ]
    verdict: Verdict = "passed" if checked else "unchecked"
    if problems:
        verdict = "broken"
    elif any(turn.mismatches for turn in turns):
        verdict = "failed"
    return LabRun(file, engine, verdict, turns, problems)


def exit_code(runs: Iterable[LabRun]) -> int:
    """1 if anything failed or was broken, and 2 if nothing could run at all."""
    verdicts = {run.verdict for run in runs}
    return 1 if verdicts & {"failed", "broken"} else 2 if verdicts <= {"skipped"} else 0
