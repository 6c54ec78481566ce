"""`lifecycle report`."""

from pathlib import Path
from typing import Annotated

import msgspec
from typer import Argument, Exit, Option

from lifecycle.analysis.report import Report, bundled_report, own_report
from lifecycle.cli import common
from lifecycle.core.errors import InputError
from lifecycle.core.text import Lang, Text
from lifecycle.engines import open_engine
from lifecycle.lab import files
from lifecycle.lab.frameworks import FRAMEWORKS
from lifecycle.views import junit as xml
from lifecycle.views import matrix, terminal
from lifecycle.views.data import cell_json, labs_json
from lifecycle.views.output import check_replaceable, print_json, print_lines, styled, write_files
from lifecycle.views.report import PAGE, chapters, report_files

_WROTE = Text("Wrote {n} files. Open {page}", "已写入 {n} 个文件。请打开 {page}")
_KEPT = Text(
    "Not all held, so the earlier report in {out} is kept. To see this run, name another folder with --out.",
    "并非全部通过，因此保留了 {out} 里原有的报告。要查看本次运行，请用 --out 指定另一个目录。",
)


def command(
    paths: Annotated[list[Path] | None, Argument(help="Your own labs. Default: the bundled ones.")] = None,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the report.")] = Path("reports"),
    setup: Annotated[
        list[Path] | None,
        Option(
            metavar="LAB",
            help="A column of the matrix. Repeatable. Default: your labs' first 8 distinct set-ups.",
        ),
    ] = None,
    engine: common.EngineOption = "twin",
    framework: common.FrameworkOption = "spring-ai",
    database: common.DatabaseOption = None,
    classpath: common.ClasspathOption = None,
    json: common.JsonOption = False,
    junit: common.JunitOption = None,
    lang: common.LangOption = "en",
) -> None:
    """Run the labs, verify the failure matrix, and draw the map."""
    labs, setups = files.find(paths or ()), files.find(setup or ())
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: this is a file. --out names a folder.")
    for target in filter(None, (out / PAGE, junit)):
        check_replaceable(target)
    with open_engine(engine, databases=database or (), classpath=classpath) as running:
        if labs or setups:
            report = own_report(running, labs, setups, common.progress)
        else:
            report = bundled_report(running, framework, common.progress)
    _print_json(report) if json else _print_results(report, lang)
    if junit:
        cases = [
            case
            for s in report.studies
            for case in (*xml.lab_cases(s.runs), *xml.cell_cases(s.cells, s.check))
        ]
        write_files({junit: xml.to_xml(cases)})
    code = report.exit_code()
    if code and (out / PAGE).exists():
        print_lines([styled(_KEPT(lang, out=out))], errors=True)
    else:
        write_files(written := report_files(report, out))
        print_lines([styled(_WROTE(lang, n=len(written), page=out / PAGE))], errors=json)
    raise Exit(code)


def _print_results(report: Report, lang: Lang) -> None:
    for study in report.studies:
        lines = [styled((FRAMEWORKS[study.framework].title, "bold"))]
        for run in study.runs:
            if run.verdict not in ("passed", "unchecked"):
                lines += terminal.run_lines(run, lang)
        lines += [*matrix.problem_lines(study.cells), *matrix.difference_lines(study.check, lang)]
        print_lines([*lines, *(styled("  ", line) for line in chapters.tallies(study, lang))])


def _print_json(report: Report) -> None:
    studies = report.studies
    cells = [
        {"framework": study.framework, **cell_json(cell, bool(cell.run and study.confirmed(cell.run)))}
        for study in studies
        for cell in study.cells
    ]
    checks = {study.framework: msgspec.to_builtins(study.check) for study in studies}
    print_json(
        {**labs_json(run for study in studies for run in study.runs), "cells": cells, "checks": checks}
    )
