"""Options and progress that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from typer import Option

from lifecycle.core.text import Lang
from lifecycle.lab.schema import Framework
from lifecycle.views.output import console

T = TypeVar("T")

EngineOption = Annotated[
    Literal["twin", "jvm"],
    Option("--engine", help="The Python twin, or the real jars (needs JDK 17 and Maven)."),
]
FrameworkOption = Annotated[Framework, Option("--framework", help="Whose bundled labs and set-ups to use.")]
DatabaseOption = Annotated[
    list[str] | None,
    Option(
        "--database",
        metavar="URL",
        envvar="LIFECYCLE_DATABASE",
        help="Run the sql store on this PostgreSQL or MySQL server, in a scratch schema. Repeatable.",
    ),
]
ClasspathOption = Annotated[
    list[str] | None,
    Option(
        "--classpath",
        metavar="PATH",
        help="Jars, folders or .java files with your `java` advisors. Repeatable.",
    ),
]
JsonOption = Annotated[bool, Option("--json", help="Print only JSON.")]
JunitOption = Annotated[Path | None, Option("--junit", metavar="FILE", help="Also write JUnit XML.")]
LangOption = Annotated[Lang, Option("--lang", help="The language of the output.")]


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """A bar on standard error, where that is a terminal."""
    screen = console(errors=True)
    if not screen.is_terminal:
        return items
    from rich.progress import track

    return track(items, description, total, console=screen, transient=True)
