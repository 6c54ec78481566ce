"""`lifecycle matrix`."""

import re
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from rich.text import Text as Styled
from typer import Argument, Exit, Option

from lifecycle.analysis import confirmations
from lifecycle.analysis import expected as saved
from lifecycle.analysis.faults import FAULTS, Fault
from lifecycle.analysis.matrix import Cell, places, run_cell
from lifecycle.chain.advisor_chain import Mode
from lifecycle.cli import common
from lifecycle.core.errors import InputError
from lifecycle.core.text import Lang
from lifecycle.engines import open_engine
from lifecycle.lab import files
from lifecycle.lab.binding import suggestion
from lifecycle.lab.schema import Lab
from lifecycle.views import junit as xml
from lifecycle.views import matrix as view
from lifecycle.views import terminal
from lifecycle.views.data import cell_json
from lifecycle.views.output import MARK, check_replaceable, print_json, print_lines, styled, write_files

_DESCRIBE = """--engine app needs a file that describes your application's chat endpoint, such as:
call:
  url: http://localhost:8080/chat
  json: {message: "{text}", conversationId: "{conversation}"}"""


def command(
    lab: Annotated[
        Path | None,
        Argument(
            help="A lab whose set-up to use, or your application's description. Default: the bundled set-ups."
        ),
    ] = None,
    check: Annotated[bool, Option("--check", help="Compare with the expected matrix.")] = False,
    save: Annotated[bool, Option("--save", help="Write the expected matrix.")] = False,
    expected: Annotated[
        Path | None, Option(metavar="FILE", help="The expected matrix. Default: LAB.matrix.json.")
    ] = None,
    fault: Annotated[
        str | None, Option(metavar="NAME", help="Only this fault. With LAB, show its runs in full.")
    ] = None,
    mode: Annotated[Mode | None, Option(help="Only this mode.")] = None,
    engine: Annotated[
        Literal["twin", "jvm", "app"],
        Option(help="The Python twin, the real jars (needs JDK 17 and Maven), or your running application."),
    ] = "twin",
    framework: common.FrameworkOption = "spring-ai",
    database: common.DatabaseOption = None,
    classpath: common.ClasspathOption = None,
    json: common.JsonOption = False,
    junit: common.JunitOption = None,
    lang: common.LangOption = "en",
) -> None:
    """Inject every fault, on call and on stream, and show what each leaves behind."""
    if engine != "app":
        setups = [_setup(lab)] if lab else files.bundled_setups(framework)
    elif lab:
        setups = [files.generated(Lab(), str(lab))]  # its name is all that is known so far
    else:
        raise InputError(_DESCRIBE)
    path = expected or saved.default_path(setups[0])
    if fault and fault not in FAULTS:
        raise InputError(f'There is no fault "{fault}". {suggestion(fault, FAULTS)}')
    if save and (check or fault or mode):
        raise InputError("--save writes a whole matrix. Leave out --check, --fault and --mode.")
    if save and path.is_relative_to(files.BUNDLED) and (lab or engine != "jvm"):
        raise InputError(
            "The bundled matrix is saved whole, from --engine jvm. For your own, name --expected FILE."
        )
    wanted = saved.load(path) if check else None
    for target in filter(None, (junit, path if save else None)):
        check_replaceable(target)
    work = [place for place in places(setups) if fault in (None, place[1].name) and mode in (None, place[2])]
    if not work:
        raise InputError(f'The fault "{fault}" does not exist on {mode}.')
    notes: list[Styled] = []
    if engine == "app":
        cells, notes = _from_outside(Path(setups[0].name), [job[1:] for job in work], lang)
    else:
        with open_engine(engine, databases=database or (), classpath=classpath) as running:
            cells = [run_cell(*job, running) for job in common.progress(work, "Matrix")]
        confirmations.remember(cell.run for cell in cells if cell.run)
    # An application's cells are runs of the real thing already.
    confirmed = (
        None if engine == "app" else {c.name for c in cells if c.run and confirmations.confirmed(c.run)}
    )
    result = saved.check(cells, wanted) if wanted else None
    if json:
        listed = [cell_json(cell, cell.name in (confirmed or ())) for cell in cells]
        print_json({"cells": listed} | ({"check": msgspec.to_builtins(result)} if result else {}))
    else:
        _show(cells, confirmed, result, notes, lang, in_full=bool(fault and lab))
    if junit:
        write_files({junit: xml.to_xml(xml.cell_cases(cells, result))})
    statuses = {cell.status for cell in cells}
    if "broken" in statuses or (result and result.differences):
        raise Exit(1)
    if not statuses & {"ran", "timed-out"} or (result and not result.agreed):
        raise Exit(2)
    if save:
        write_files({path: saved.to_text(cells, engine, MARK)})
        print_lines([styled(f"Wrote {path}")], errors=True)


def _setup(path: Path) -> files.LabFile:
    try:
        return files.load(path)
    except InputError as error:
        if re.search(r'unknown key "(call|stream|port)" in the file', str(error)):
            raise InputError(f"{error}\nIf it describes an application, add --engine app.") from None
        raise


def _from_outside(path: Path, work: list[tuple[Fault, Mode]], lang: Lang) -> tuple[list[Cell], list[Styled]]:
    from lifecycle.analysis.black_box import app_cells
    from lifecycle.engines.app.description import load
    from lifecycle.engines.app.engine import App
    from lifecycle.views.black_box import notes

    description = load(path)
    if not (possible := [job for job in work if job[1] in description.endpoints]):
        raise InputError(f'{path}: describe the "{work[0][1]}" endpoint to run these cells.')
    with closing(App(description)) as app:
        app.meet(len(possible))
        cells = list(common.progress(app_cells(app, str(path), possible), "Matrix", len(possible)))
    return cells, list(notes(app, cells, lang))


def _show(
    cells: list[Cell],
    confirmed: set[str] | None,
    check: saved.Check | None,
    notes: list[Styled],
    lang: Lang,
    *,
    in_full: bool,
) -> None:
    for cell in cells if in_full else ():
        if cell.run and cell.run.engine == "app":
            from lifecycle.views.black_box import turn_lines

            print_lines(list(turn_lines(cell, lang)))
        elif cell.run:
            print_lines(list(terminal.details(cell.run, lang)))
    # The notes name these, which saves a third of the rows.
    rows = [cell for cell in cells if cell.status != "unreachable"]
    table = view.check_lines(check, lang) if check else view.matrix_lines(rows, lang, confirmed or ())
    total = view.tally(cells, lang) + ("" if confirmed is None else view.CONFIRMED(lang, n=len(confirmed)))
    print_lines([*table, *view.problem_lines(cells), *notes, styled(total)])
