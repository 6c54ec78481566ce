"""`lifecycle map`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from lifecycle.analysis.runs import exit_code, run_lab
from lifecycle.analysis.study import run_study
from lifecycle.cli import common
from lifecycle.engines import open_engine
from lifecycle.lab import files
from lifecycle.views import terminal
from lifecycle.views.canvas import format_of, render
from lifecycle.views.map import draw_map
from lifecycle.views.output import print_lines, styled, write_files
from lifecycle.views.sequence import draw_sequence


def command(
    lab: Annotated[Path | None, Argument(help="Draw this lab's sequence in place of the map.")] = None,
    out: Annotated[Path, Option(metavar="FILE", help="An .svg, .png, .pdf or .dot file.")] = Path("map.svg"),
    engine: common.EngineOption = "twin",
    framework: common.FrameworkOption = "spring-ai",
    database: common.DatabaseOption = None,
    classpath: common.ClasspathOption = None,
    lang: common.LangOption = "en",
) -> None:
    """Draw the request lifecycle and fault map, or one lab's sequence diagram."""
    format = format_of(out)
    file = files.load(lab) if lab else None
    with open_engine(engine, databases=database or (), classpath=classpath) as running:
        if file:
            runs = [run_lab(file, running)]
            dot, code = draw_sequence(runs[0], lang) if runs[0].turns else None, exit_code(runs)
        else:
            study = run_study(running, framework, progress=common.progress)
            runs, dot, code = study.runs, draw_map(study, lang), study.exit_code()
    for run in runs:
        if run.verdict in ("failed", "broken") or not dot:
            print_lines(terminal.run_lines(run, lang))
    if dot:
        write_files({out: render(dot, format)})
        print_lines([styled(f"Wrote {out}")])
    else:
        print_lines([styled("No turn ran, so there is nothing to draw.")], errors=True)
    raise Exit(code if dot else code or 2)
