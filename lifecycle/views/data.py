"""Runs as JSON values."""

from collections.abc import Iterable
from typing import Any

import msgspec

from lifecycle.analysis.matrix import Cell
from lifecycle.analysis.runs import LabRun
from lifecycle.lab.record import Record


def records(run: LabRun) -> list[Record]:
    """Each turn's whole record, spans included."""
    return [
        {**turn.record, "spans": turn.record.get("spans", msgspec.to_builtins(turn.spans))}
        for turn in run.turns
    ]


def labs_json(runs: Iterable[LabRun]) -> dict[str, Any]:
    labs = [
        {
            "file": run.file.name,
            "title": run.file.lab.title,
            "engine": run.engine,
            "verdict": run.verdict,
            "problems": run.problems,
            "mismatches": [
                {"turn": turn.log.index + 1, **msgspec.structs.asdict(mismatch)}
                for turn in run.turns
                for mismatch in turn.mismatches
            ],
            "turns": records(run),
        }
        for run in runs
    ]
    return {"labs": labs}


def cell_json(cell: Cell, confirmed: bool) -> dict[str, Any]:
    return {
        "fault": cell.fault,
        "mode": cell.mode,
        "setup": cell.setup,
        "status": cell.status,
        "confirmed": confirmed,
        "anomalies": cell.anomalies,
        "unknown": cell.unknown,
        "problems": cell.run.problems if cell.run else [],
        "turns": records(cell.run) if cell.run else [],
    }
