"""`lifecycle run`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from lifecycle.analysis.runs import exit_code, run_lab
from lifecycle.cli import common
from lifecycle.core.errors import InputError
from lifecycle.engines import DEEPSEEK, open_engine
from lifecycle.lab import files
from lifecycle.views import terminal
from lifecycle.views.data import labs_json
from lifecycle.views.output import check_replaceable, print_json, print_lines, styled, write_files


def command(
    paths: Annotated[
        list[Path] | None, Argument(help="Lab files or folders. Default: the bundled labs.")
    ] = None,
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="Show spans, changes and memory for every lab.")
    ] = False,
    engine: common.EngineOption = "twin",
    framework: common.FrameworkOption = "spring-ai",
    database: common.DatabaseOption = None,
    classpath: common.ClasspathOption = None,
    live: Annotated[
        bool, Option("--live", help="Send turns that have no script to --base-url, with DEEPSEEK_API_KEY.")
    ] = False,
    base_url: Annotated[
        str, Option(metavar="URL", envvar="DEEPSEEK_BASE_URL", help="Where --live sends them.")
    ] = DEEPSEEK,
    otlp: Annotated[
        str | None, Option(metavar="URL", help="Send the spans to this OTLP/HTTP viewer.")
    ] = None,
    otlp_text: Annotated[
        bool, Option("--otlp-text", help="Send prompts and answers with the spans.")
    ] = False,
    json: common.JsonOption = False,
    junit: common.JunitOption = None,
    lang: common.LangOption = "en",
) -> None:
    """Run labs, and compare each turn with what it expects."""
    labs = files.find(paths) if paths else files.bundled_labs(framework)
    if junit:
        check_replaceable(junit)
    if otlp:
        from lifecycle.views.otlp import endpoint_of, send

        endpoint_of(otlp)
    elif otlp_text:
        raise InputError("--otlp-text needs --otlp URL.")
    runs = []
    endpoint = base_url if live else None
    with open_engine(engine, databases=database or (), classpath=classpath, live=endpoint) as running:
        for lab in labs:
            runs.append(run := run_lab(lab, running))
            if not json:
                print_lines(terminal.run_lines(run, lang, verbose=verbose or len(labs) == 1))
    if engine == "jvm":
        from lifecycle.analysis.confirmations import remember

        remember(runs)
    if json:
        print_json(labs_json(runs))
    elif len(runs) > 1:
        print_lines([styled(terminal.tally(runs, lang))])
    if junit:
        from lifecycle.views.junit import lab_cases, to_xml

        write_files({junit: to_xml(lab_cases(runs))})
    if otlp:
        print_lines([styled(f"Sent {send(runs, otlp, text=otlp_text)} spans.")], errors=True)
    raise Exit(exit_code(runs))
