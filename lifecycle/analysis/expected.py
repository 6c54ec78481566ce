"""An expected matrix on disk, and how a run differs from it. A flaw that heals is a difference too."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from lifecycle.analysis.matrix import Cell
from lifecycle.analysis.runs import TurnRun
from lifecycle.core.errors import InputError
from lifecycle.lab.files import LabFile, home
from lifecycle.lab.record import Record, reworded

_KEPT = ("outcome", "status", "error", "text", "waits", "stalled", "memory", "anomalies", "unknown")


class ExpectedCell(Struct, omit_defaults=True):
    setup: str
    fault: str
    mode: str
    status: str
    turns: list[Record] = []


class ExpectedMatrix(Struct):
    format: Literal[1]
    engine: str
    cells: list[ExpectedCell]


class Difference(Struct, frozen=True):
    cell: str
    what: str
    expected: Any
    actual: Any


class Check(Struct, frozen=True):
    agreed: int
    differences: list[Difference]
    # Cells that did not run, and those of faults that are newer than the file. Neither is a pass.
    unchecked: list[str]


def default_path(setup: LabFile) -> Path:
    if setup.bundled and Path(setup.name).parent.name == "matrix":
        return home(setup.lab.framework) / "matrix" / "expected.json"
    return Path(setup.name).with_suffix(".matrix.json")


def to_text(cells: Sequence[Cell], engine: str, mark: str) -> str:
    """One cell to a line, so that a diff names the cells that changed."""
    head = msgspec.json.encode({"about": mark, "format": 1, "engine": engine}).decode().removesuffix("}")
    lines = [msgspec.json.encode(_snapshot(cell)).decode() for cell in cells if cell.status != "skipped"]
    return head + ',"cells":[\n' + ",\n".join(lines) + "\n]}\n"


def load(path: Path) -> ExpectedMatrix:
    try:
        return msgspec.json.decode(path.read_text("utf-8-sig"), type=ExpectedMatrix)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. --save writes it.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not an expected matrix of format 1: {error}.") from None


def check(cells: Sequence[Cell], expected: ExpectedMatrix) -> Check:
    # A file for one set-up stays valid when its lab is renamed.
    single = len({cell.setup for cell in expected.cells}) == 1 == len({cell.setup for cell in cells})
    saved = {("" if single else cell.setup, cell.fault, cell.mode): cell for cell in expected.cells}
    faults = {cell.fault for cell in expected.cells}
    agreed, differences, unchecked = 0, [], []
    for cell in cells:
        if cell.status in ("skipped", "unreachable") or cell.fault not in faults:
            unchecked.append(cell.name)
            continue
        found = list(_differences(cell, saved.get(("" if single else cell.setup, cell.fault, cell.mode))))
        agreed += not found
        differences += found
    return Check(agreed, differences, unchecked)


def _differences(cell: Cell, expected: ExpectedCell | None) -> Iterator[Difference]:
    actual = _snapshot(cell)
    if expected is None or (expected.status, len(expected.turns)) != (actual.status, len(actual.turns)):
        yield Difference(cell.name, "status", expected.status if expected else None, actual.status)
        return
    for number, (wanted, got) in enumerate(zip(expected.turns, actual.turns, strict=True), 1):
        for key, value in got.items():
            if wanted.get(key) != value:
                yield Difference(cell.name, f"turn {number} {key}", wanted.get(key), value)


def _snapshot(cell: Cell) -> ExpectedCell:
    turns = [_turn(turn) for turn in cell.run.turns] if cell.run else []
    return ExpectedCell(cell.setup, cell.fault, cell.mode, cell.status, turns)


def _turn(turn: TurnRun) -> Record:
    record = turn.record
    kept = {key: record[key] for key in _KEPT if key in record}
    kept["requests"] = len(record["requests"])
    result: Record = reworded(kept, turn.log.history.wording)
    return result
