"""`lifecycle trace`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from lifecycle.analysis.traces import Damage, Summary, diagnose
from lifecycle.cli.common import JsonOption, LangOption
from lifecycle.core.text import Lang, Text
from lifecycle.views.diagnosis import print_diagnosis, print_diagnosis_json
from lifecycle.views.output import print_lines, sealed, styled, write_files

MAX_DAMAGE = 1000  # listed in the JSON; standard error names every one

_WROTE = Text("Wrote {path}", "已写入 {path}")


def command(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="OTLP JSON or protobuf, Zipkin v2 or Jaeger JSON; gzipped or not."),
    ],
    labs: Annotated[
        Path | None,
        Option("--labs", metavar="DIR", help="Write a lab that reproduces each distinct failure."),
    ] = None,
    map_file: Annotated[
        Path | None,
        Option("--map", metavar="FILE", help="Mark the findings on the map: .svg, .png, .pdf or .dot."),
    ] = None,
    everything: Annotated[bool, Option("--all", help="Show every request, however many there are.")] = False,
    as_json: JsonOption = False,
    lang: LangOption = "en",
) -> None:
    """Diagnose the chat requests in recorded traces."""
    draw = _map_drawer(map_file, lang) if map_file else None
    damaged: list[Damage] = []

    def report(damage: Damage) -> None:
        print_lines([styled(str(damage))], errors=True)
        if len(damaged) < MAX_DAMAGE:
            damaged.append(damage)

    requests = diagnose(files, report)
    if as_json:
        summary = print_diagnosis_json(requests, damaged, lang)
    else:
        summary = print_diagnosis(requests, lang, everything=everything)
    written: dict[Path, str | bytes] = {}
    if labs:
        written |= _labs(summary, labs)
    if map_file and draw and summary.requests:
        written[map_file] = draw(summary)
    write_files(written)
    print_lines([styled(_WROTE(lang, path=path)) for path in written], errors=as_json)
    raise Exit(1 if summary.affected or damaged else 0)


def _map_drawer(path: Path, lang: Lang) -> Callable[[Summary], bytes]:
    """A bad file name is refused here, before any trace is read."""
    from lifecycle.analysis.study import run_study
    from lifecycle.engines import open_engine
    from lifecycle.views.canvas import format_of, render
    from lifecycle.views.map import draw_map

    format = format_of(path)

    def draw(summary: Summary) -> bytes:
        with open_engine("twin") as twin:
            return render(draw_map(run_study(twin), lang, counts=dict(summary.ranked())), format)

    return draw


def _labs(summary: Summary, folder: Path) -> dict[Path, str]:
    from lifecycle.analysis.traces.reproduction import reproduce
    from lifecycle.lab.files import dump

    written, problems = {}, []
    for one in reproduce(summary.failures.values()):
        if one.lab:
            written[folder / f"{one.name}.yaml"] = sealed(dump(one.lab))
        else:
            problems.append(styled(f"No lab for trace {one.trace_id}: {one.problem}."))
    if summary.overflowed:
        problems.append(styled(f"Only the first {len(summary.failures)} distinct failures have labs."))
    print_lines(problems, errors=True)
    return written
