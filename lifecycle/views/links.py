"""Stable addresses on the report's page, and the commands that replay a run."""

import shlex
from urllib.parse import quote

from lifecycle.analysis.matrix import Cell
from lifecycle.lab.files import LabFile
from lifecycle.lab.schema import Framework


def to_lab(file: LabFile) -> str:
    return f"#lab/{quote(file.name.replace(chr(92), '/'))}"


def to_cell(framework: Framework, cell: Cell) -> str:
    return f"#cell/{framework}/{quote(cell.name)}"


def to_stage(framework: Framework, stage: str) -> str:
    return f"#stage/{framework}/{stage}"


def replay_lab(file: LabFile) -> str:
    return shlex.join(["lifecycle", "run", file.name])


def replay_cell(setup: LabFile, cell: Cell) -> str:
    return shlex.join(["lifecycle", "matrix", setup.name, "--fault", cell.fault, "--mode", cell.mode])
