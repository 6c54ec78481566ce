"""`lifecycle new`."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument

from lifecycle.cli import common
from lifecycle.core.errors import InputError
from lifecycle.views.output import print_lines, styled, write_files


def command(
    file: Annotated[Path, Argument(help="The lab file to write, such as my-lab.yaml.")],
    framework: common.FrameworkOption = "spring-ai",
) -> None:
    """Write a commented starter lab."""
    if file.exists():
        raise InputError(f"{file}: this file exists. Name a new one.")
    write_files({file: (files("lifecycle.lab") / "starters" / f"{framework}.yaml").read_bytes()})
    print_lines(
        [styled(f"Wrote {file}. Edit its set-up, then give it to `lifecycle run`, `matrix` and `explore`.")]
    )
