"""All the runs behind one framework's map: its labs, its matrix, and the check of that matrix."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from msgspec.structs import replace

from lifecycle.analysis import confirmations, expected
from lifecycle.analysis.matrix import Cell, places, run_cell, setup_names
from lifecycle.analysis.progress import Progress, unreported
from lifecycle.analysis.runs import LabRun, exit_code, judge, run_lab
from lifecycle.analysis.stages import CATALOGUES
from lifecycle.analysis.stages.survey import Survey, survey
from lifecycle.engines import Engine
from lifecycle.lab.files import LabFile, bundled_labs, bundled_setups
from lifecycle.lab.schema import Framework


class Study:
    def __init__(
        self, framework: Framework, runs: list[LabRun], setups: Sequence[LabFile], cells: list[Cell]
    ) -> None:
        self.framework, self.runs, self.cells = framework, runs, cells
        self.setups = dict(zip(setup_names(setups), setups, strict=True))
        self.bundled = all(file.bundled for file in (*setups, *(run.file for run in runs)))
        self._confirmed: dict[str, bool] = {}

    @property
    def all_runs(self) -> list[LabRun]:
        return [*self.runs, *(cell.run for cell in self.cells if cell.run)]

    @cached_property
    def survey(self) -> Survey:
        return survey(CATALOGUES[self.framework], self.runs, self.cells)

    @cached_property
    def check(self) -> expected.Check:
        """Each set-up is checked against its expected matrix. A user's need not have one."""
        parts = []
        for path, group in groupby(self.cells, lambda cell: expected.default_path(self.setups[cell.setup])):
            saved = expected.load(path) if path.exists() else expected.ExpectedMatrix(1, "", [])
            parts.append(expected.check(list(group), saved))
        return expected.Check(
            sum(part.agreed for part in parts),
            [difference for part in parts for difference in part.differences],
            [name for part in parts for name in part.unchecked],
        )

    def confirmed(self, run: LabRun) -> bool:
        """Whether the real jars gave this very result."""
        if run.file.digest not in self._confirmed:
            # The bundled report must come out the same on every machine, so it ignores the user's cache.
            self._confirmed[run.file.digest] = run.engine == "recording" or confirmations.confirmed(
                run, cached=not self.bundled
            )
        return self._confirmed[run.file.digest]

    def exit_code(self) -> int:
        if self.check.differences or any(cell.status == "broken" for cell in self.cells):
            return 1
        return exit_code(self.all_runs)


def run_study(
    engine: Engine,
    framework: Framework = "spring-ai",
    labs: Sequence[LabFile] | None = None,
    setups: Sequence[LabFile] | None = None,
    progress: Progress = unreported,
) -> Study:
    """Without `labs` and `setups`, the bundled ones."""
    labs = bundled_labs(framework) if labs is None else labs
    setups = bundled_setups(framework) if setups is None else setups
    runs = [_run_or_recall(lab, engine) for lab in progress(labs, "Labs", len(labs))]
    names = {setup.name: name for setup, name in zip(setups, setup_names(setups), strict=True)}
    work = places(setups)
    cells = [
        replace(run_cell(setup, fault, mode, engine), setup=names[setup.name])
        for setup, fault, mode in progress(work, "Matrix", len(work))
    ]
    study = Study(framework, runs, setups, cells)
    confirmations.remember(study.all_runs)
    return study


def _run_or_recall(file: LabFile, engine: Engine) -> LabRun:
    """A bundled lab that needs Java or a database server is shown from its recording, and named as such."""
    run = run_lab(file, engine)
    history = confirmations.recorded(file) if run.verdict == "skipped" else None
    return judge(file, history, "recording") if history else run
