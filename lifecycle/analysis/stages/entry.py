"""The parts of a map's catalogue."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from lifecycle.analysis.runs import TurnRun
from lifecycle.core.text import Text

# Whether a turn shows something. A fact's test may return the numbers for its text.
Test = Callable[[TurnRun], object]
Owner = Literal["caller", "core", "adapter", "store", "provider"]
Part = Literal["prompt", "context", "options", "response"]


class Fact(Struct, frozen=True):
    """A statement that is drawn only if a lab shows it. It then covers its mark."""

    mark: int
    text: Text
    shown_by: Test


class LabFault(Struct, frozen=True):
    """A fault that is no row of the matrix. Its outcome comes from the first lab turn that has it."""

    summary: Text
    shown_by: Test


class Stage(Struct, frozen=True, kw_only=True):
    """A box. The request goes down the left column, and the response comes up the right one."""

    id: str
    column: Literal["down", "middle", "up"]
    row: int
    title: Text
    java: str = ""
    facts: tuple[Fact, ...] = ()
    # Drawn beside the stage. A string names a row of the matrix.
    faults: tuple[str | LabFault, ...] = ()
    # Rows of the matrix that are listed on the page, and drawn only when traces show them.
    more_faults: tuple[str, ...] = ()
    # The five questions.
    changes: tuple[Part, ...] = ()
    layer: Text
    shared_code: bool
    endings: Text
    owner: Owner


class Path(Struct, frozen=True):
    """An arrow across the U, drawn only if a lab takes it."""

    start: str
    end: str
    tone: Literal["flow", "store", "detour", "error"]
    shown_by: Test
    label: Text | None = None
    mark: int | None = None


class Catalogue(Struct, frozen=True, kw_only=True):
    title: Text
    marks: tuple[Text, ...]  # mark 1 comes first
    owners: dict[Owner, Text]
    stages: tuple[Stage, ...]
    paths: tuple[Path, ...]
