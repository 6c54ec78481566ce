"""The failure matrix: each fault, on call and on stream, in each set-up."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.faults import FAULTS, Fault
from lifecycle.analysis.runs import LabRun, run_lab
from lifecycle.analysis.scenes import NotApplicable, healthy_lab
from lifecycle.chain.advisor_chain import Mode
from lifecycle.engines import Engine
from lifecycle.lab.checks import problems
from lifecycle.lab.expectations import lab_mistakes
from lifecycle.lab.files import LabFile, generated

Status = Literal["ran", "not-applicable", "skipped", "broken", "unreachable", "timed-out"]


class Cell(Struct, frozen=True):
    fault: str
    mode: Mode
    setup: str
    status: Status
    run: LabRun | None = None

    @property
    def name(self) -> str:
        return f"{self.setup}/{self.fault}/{self.mode}"

    @property
    def anomalies(self) -> list[str]:
        return self.run.anomalies if self.run else []

    @property
    def unknown(self) -> list[str]:
        """The anomalies that were neither found nor ruled out."""
        if not (self.run and self.run.turns):
            return [] if self.status == "not-applicable" else list(ANOMALIES)
        undecided = {name for turn in self.run.turns for name in turn.record.get("unknown", ())}
        return [name for name in ANOMALIES if name in undecided and name not in self.anomalies]


def setup_name(setup: LabFile) -> str:
    """Bundled set-ups are numbered, to keep the columns in order. The number is no part of the name."""
    stem = Path(setup.name).stem
    return stem.lstrip("0123456789-") if setup.bundled else stem


def setup_names(setups: Sequence[LabFile]) -> list[str]:
    """Files that share a name are told apart by their paths."""
    names = list(map(setup_name, setups))
    return [name if names.count(name) == 1 else setup.name for name, setup in zip(names, setups, strict=True)]


def cell_lab(setup: LabFile, fault: Fault, mode: Mode) -> LabFile | None:
    """Three turns: a good one, the faulty one, and a harmless one. None if the fault has nothing to hit."""
    lab = healthy_lab(setup.lab, mode)
    lab.title = f"{fault.summary.en}, on {mode}"
    lab.title_zh = f"{fault.summary.zh}（{mode}）"
    try:
        fault.inject(lab, lab.turns[1])
    except NotApplicable:
        return None
    return None if any(problems(lab)) else generated(lab, f"{setup_name(setup)}/{fault.name}/{mode}")


def places(setups: Iterable[LabFile]) -> list[tuple[LabFile, Fault, Mode]]:
    return [(setup, fault, mode) for setup in setups for fault in FAULTS.values() for mode in fault.modes]


def cell_labs(setups: Iterable[LabFile]) -> Iterator[LabFile]:
    return (lab for place in places(setups) if (lab := cell_lab(*place)))


def run_cell(setup: LabFile, fault: Fault, mode: Mode, engine: Engine) -> Cell:
    file = cell_lab(setup, fault, mode)
    run = run_lab(file, engine) if file else None
    if run is None or not reached(fault, run):
        return Cell(fault.name, mode, setup_name(setup), "not-applicable")
    status: Status = run.verdict if run.verdict in ("skipped", "broken") else "ran"
    return Cell(fault.name, mode, setup_name(setup), status, run)


def run_matrix(setups: Iterable[LabFile], engine: Engine) -> Iterator[Cell]:
    return (run_cell(*place, engine) for place in places(setups))


def reached(fault: Fault, run: LabRun) -> bool:
    """A fault that never fired says nothing about the set-up: it is neither cured nor broken."""
    if not run.turns:
        return True
    log = run.turns[1].log
    if log.history.missed_cues or any(path != ("provider",) for path, _ in lab_mistakes(log)):
        return False
    scripted = {step.status for step in log.turn.provider if step.status}
    if scripted - {exchange.status for exchange in log.exchanges}:
        return False
    needs = {"provider": log.exchanges, "tool": log.exchanges, "memory": log.memory_ops}
    return bool(needs.get(fault.site, True))
