"""`lifecycle serve`."""

from pathlib import Path
from typing import Annotated

from msgspec.structs import replace
from typer import Argument, Option

from lifecycle.cli import common
from lifecycle.lab import files
from lifecycle.lab.schema import Lab
from lifecycle.provider.serving import DEFAULT_PORT


def command(
    lab: Annotated[
        Path | None, Argument(help="A lab whose provider steps to play. Default: answer every request.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="On loopback. 0 takes any free port.")] = DEFAULT_PORT,
    pace: Annotated[float, Option(min=0, max=60, metavar="SECONDS", help="The pause between chunks.")] = 0,
    rules: Annotated[bool, Option(help="Refuse what DeepSeek refuses: the lab's rules, or today's.")] = True,
    verbose: Annotated[bool, Option("--verbose", "-v", help="Show each request's messages.")] = False,
    json: Annotated[bool, Option("--json", help="Print one line of JSON for each request.")] = False,
    lang: common.LangOption = "en",
) -> None:
    """Stand in for DeepSeek on a port, and show each request with the anomalies in it."""
    from lifecycle.analysis.journal import Journal
    from lifecycle.cli.serving import Display, serve

    script = files.load(lab).lab if lab else Lab()
    journal = Journal(replace(script, rules=(script.rules or "current") if rules else []), pace)
    serve(journal, port, Display(journal, lang, verbose=verbose, json=json))
