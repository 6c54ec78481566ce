"""Finds, for each part of a map's catalogue, the run that shows it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lifecycle.analysis.faults import FAULTS
from lifecycle.analysis.matrix import Cell
from lifecycle.analysis.runs import LabRun, TurnRun
from lifecycle.analysis.stages.entry import Catalogue, Fact, LabFault, Path, Stage, Test
from lifecycle.core.text import Text


class Sighting(NamedTuple):
    run: LabRun
    turn: TurnRun
    values: dict[str, float]


class Outcome(NamedTuple):
    """What a fault did in one mode."""

    run: LabRun
    turn: TurnRun
    anomalies: list[str]
    cell: Cell | None


class Damage(NamedTuple):
    name: str
    summary: Text
    outcomes: list[Outcome]
    prominent: bool


class Surveyed(NamedTuple):
    stage: Stage
    facts: list[tuple[Fact, Sighting]]
    damage: list[Damage]


class Survey(NamedTuple):
    catalogue: Catalogue
    stages: list[Surveyed]
    paths: list[tuple[Path, Sighting]]
    covered: set[int]


def survey(catalogue: Catalogue, runs: Sequence[LabRun], cells: Sequence[Cell]) -> Survey:
    # A lab that did not do what it says is no evidence.
    turns = [(run, turn) for run in runs if run.verdict in ("passed", "unchecked") for turn in run.turns]

    def sighting(test: Test) -> Sighting | None:
        for run, turn in turns:
            if result := test(turn):
                return Sighting(run, turn, result if isinstance(result, dict) else {})
        return None

    def damage(stage: Stage) -> Iterator[Damage]:
        for fault in (*stage.faults, *stage.more_faults):
            if isinstance(fault, LabFault):
                if seen := sighting(fault.shown_by):
                    outcome = Outcome(seen.run, seen.turn, seen.turn.record["anomalies"], None)
                    yield Damage("", fault.summary, [outcome], True)
            elif outcomes := _outcomes(fault, cells):
                yield Damage(fault, FAULTS[fault].summary, outcomes, fault in stage.faults)

    stages = [
        Surveyed(
            stage,
            [(fact, seen) for fact in stage.facts if (seen := sighting(fact.shown_by))],
            list(damage(stage)),
        )
        for stage in catalogue.stages
    ]
    paths = [(path, seen) for path in catalogue.paths if (seen := sighting(path.shown_by))]
    covered = {fact.mark for stage in stages for fact, _ in stage.facts}
    return Survey(catalogue, stages, paths, covered)


def _outcomes(fault: str, cells: Sequence[Cell]) -> list[Outcome]:
    """From the first set-up that the fault reaches: the columns run from plain to elaborate."""
    ran = [cell for cell in cells if cell.fault == fault and cell.status == "ran"]
    return [
        Outcome(cell.run, cell.run.turns[1], cell.anomalies, cell)
        for cell in ran
        if cell.run and cell.setup == ran[0].setup
    ]
