"""All the runs behind one framework's map and report: its labs, its matrix, and the check of that matrix."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from lifecycle.analysis import expected
from lifecycle.analysis.faults import FAULTS
from lifecycle.analysis.matrix import Cell, run_cell, setup_name
from lifecycle.analysis.runs import LabRun, exit_code, run_lab
from lifecycle.analysis.stages import CATALOGUES
from lifecycle.analysis.stages.survey import Survey, survey
from lifecycle.engines import Engine
from lifecycle.lab.files import LabFile, bundled_labs, bundled_setups
from lifecycle.lab.schema import Framework

Progress = Callable[[Sequence[Any], str], Iterable[Any]]


class Study:
    def __init__(
        self, framework: Framework, runs: list[LabRun], setups: list[LabFile], cells: list[Cell]
    ) -> None:
        self.framework, self.runs, self.cells = framework, runs, cells
        self.setups = {setup_name(setup): setup for setup in setups}
        self.check: expected.Check | None = None

    @cached_property
    def survey(self) -> Survey:
        return survey(CATALOGUES[self.framework], self.runs, self.cells)

    def confirmed(self, run: LabRun) -> bool:
        """Whether the real jars gave this very result."""
        return run.engine == "jvm"

    def exit_code(self) -> int:
        differs = self.check and self.check.differences
        return 1 if differs or any(cell.status == "broken" for cell in self.cells) else exit_code(self.runs)


def run_study(
    engine: Engine,
    framework: Framework = "spring-ai",
    labs: Sequence[LabFile] | None = None,
    setups: Sequence[LabFile] | None = None,
    progress: Progress = lambda items, _: items,
) -> Study:
    """Without `labs` and `setups`, the bundled ones. The matrix is checked wherever an expected one is saved."""
    labs = bundled_labs(framework) if labs is None else labs
    setups = bundled_setups(framework) if setups is None else setups
    runs = [run_lab(lab, engine) for lab in progress(labs, "Labs")]
    work = [(setup, fault, mode) for setup in setups for fault in FAULTS.values() for mode in fault.modes]
    cells = [run_cell(setup, fault, mode, engine) for setup, fault, mode in progress(work, "Matrix")]
    study = Study(framework, runs, list(setups), cells)
    return study
