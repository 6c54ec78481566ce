"""Every run that a report shows."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from lifecycle.analysis import side_by_side
from lifecycle.analysis.claims import Ruling, rulings
from lifecycle.analysis.progress import Progress, unreported
from lifecycle.analysis.remedies import Trial, remedies_for
from lifecycle.analysis.scenes import healthy_lab
from lifecycle.analysis.study import Study, run_study
from lifecycle.engines import Engine, open_engine
from lifecycle.lab.files import LabFile
from lifecycle.lab.frameworks import FRAMEWORKS
from lifecycle.lab.schema import Framework

MAX_SETUPS = 8  # columns that a matrix takes from a user's labs


class Report(Struct):
    studies: list[Study]
    claims: dict[Framework, list[Ruling]] = {}
    comparison: list[side_by_side.Row] = []
    remedies: dict[str, list[Trial]] = {}  # by the digest of the lab that they change

    def exit_code(self) -> int:
        codes = {study.exit_code() for study in self.studies}
        return 1 if 1 in codes else min(codes)


def bundled_report(
    engine: Engine, framework: Framework = "spring-ai", progress: Progress = unreported
) -> Report:
    """Both frameworks. Only the one named runs on `engine`, so that no other jars are downloaded."""
    report = Report([])
    with open_engine("twin") as twin:
        for name in FRAMEWORKS:
            report.studies.append(
                study := run_study(engine if name == framework else twin, name, progress=progress)
            )
            report.claims[name] = rulings(study.runs, name)
        report.comparison = side_by_side.compare(twin)
        _try_remedies(report, twin, progress)
    return report


def own_report(
    engine: Engine, labs: Sequence[LabFile], setups: Sequence[LabFile] = (), progress: Progress = unreported
) -> Report:
    """Without `setups`, the matrix has a column for each of the labs' first distinct set-ups."""
    report = Report([])
    for name in FRAMEWORKS:
        ours = [file for file in labs if file.lab.framework == name]
        columns = [file for file in setups if file.lab.framework == name] if setups else _distinct(ours)
        if ours or columns:
            report.studies.append(run_study(engine, name, ours, columns, progress))
    _try_remedies(report, engine, progress)
    return report


def _distinct(labs: Sequence[LabFile]) -> list[LabFile]:
    by_setup: dict[bytes, LabFile] = {}
    for file in labs:
        if len(by_setup) < MAX_SETUPS:
            lab = healthy_lab(file.lab, "call")
            lab.title = ""
            by_setup.setdefault(msgspec.json.encode(lab), file)
    return list(by_setup.values())


def _try_remedies(report: Report, engine: Engine, progress: Progress) -> None:
    runs = [
        run for study in report.studies for run in study.all_runs if run.turns and run.engine != "recording"
    ]
    report.remedies = {
        run.file.digest: remedies_for(run, engine) for run in progress(runs, "Remedies", len(runs))
    }
