"""`lifecycle trace`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from lifecycle.analysis.traces import Damage, Summary, diagnose
from lifecycle.cli.common import JsonOption, LangOption
from lifecycle.core.text import Lang, Text
from lifecycle.views.diagnosis import print_diagnosis, print_diagnosis_json
from lifecycle.views.output import MARK, print_lines, styled, write_files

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
    everything: Annotated[bool, Option("--all", help="Show every request, however many there are.")] = False,
    as_json: JsonOption = False,
    lang: LangOption = "en",
) -> None:
    """Diagnose the chat requests in recorded traces."""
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
    if labs:
        _write_labs(summary, labs, lang, quiet=as_json)
    raise Exit(1 if summary.affected or damaged else 0)


def _write_labs(summary: Summary, folder: Path, lang: Lang, *, quiet: bool) -> None:
    from lifecycle.analysis.traces.labs import reproduce
    from lifecycle.lab.files import dump

    written, problems = {}, []
    for one in reproduce(summary.failures.values()):
        if one.lab:
            written[folder / f"{one.name}.yaml"] = f"# {MARK}\n{dump(one.lab)}"
        else:
            problems.append(styled(f"No lab for trace {one.trace_id}: {one.problem}."))
    if summary.overflowed:
        problems.append(styled(f"Only the first {len(summary.failures)} distinct failures have labs."))
    write_files(written)
    print_lines([styled(_WROTE(lang, path=path)) for path in written], errors=quiet)
    print_lines(problems, errors=True)
