"""Boxes and arrows at fixed places, as DOT. We place everything, so that no font can move the layout."""

import html
import os
import re
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import graphviz
from rich.cells import cell_len

from lifecycle.core.errors import InputError
from lifecycle.views.output import MARK, check_replaceable, visible

FORMATS = ("svg", "png", "pdf", "dot")
INK, GREY, RED = "#1f2933", "#52606d", "#b42318"
PADDING = 9

_SANS, _MONO = "Helvetica,Arial,sans-serif", "Menlo,Consolas,Liberation Mono,monospace"
_TABLE = '<table border="0" cellpadding="0" cellspacing="0">'
_ARROWHEAD, _BULLET = 10, 16
_WORDS = re.compile(r"[^\s\u2e80-\uffff]+[，。：；、）]?\s*|[\u2e80-\uffff][，。：；、）]?\s*|\s+")

Point = tuple[float, float]  # from the top left corner


class Line(NamedTuple):
    text: str
    size: int = 14
    colour: str = INK
    bold: bool = False
    mono: bool = False
    marks: tuple[int, ...] = ()  # numbered badges in front
    bullet: str = ""
    centred: bool = False

    @property
    def height(self) -> int:
        return round(self.size * 1.36)

    @property
    def indent(self) -> int:
        return 26 * len(self.marks) + _BULLET * bool(self.bullet)

    def width(self, text: str | None = None) -> float:
        """An upper estimate, which holds for Helvetica, Arial and their stand-ins."""
        return (
            self.size * (1.07 if self.bold else 1) * sum(map(self._em, self.text if text is None else text))
        )

    def _em(self, character: str) -> float:
        if not character.isascii():
            return 1.02 if cell_len(character) != 1 else 0.85
        if self.mono:
            return 0.61
        if character in "ijlftrI .,:;'!|()[]{}-/":
            return 0.3
        return 0.9 if character in "mwMW@%" else 0.72 if character.isupper() else 0.56


def wrapped(lines: Sequence[Line], width: float) -> list[Line]:
    rows = []
    for line in lines:
        room, row, first = width - 2 * PADDING - line.indent, "", True
        words = _WORDS.findall(visible(line.text))
        for piece in (piece for word in words for piece in _pieces(word, line, room)):
            if row and line.width(row + piece.rstrip()) > room:
                rows.append(_row(line, row, first))
                row, first = "", False
            row += piece
        rows.append(_row(line, row, first))
    return rows


def _pieces(word: str, line: Line, room: float) -> list[str]:
    """A word too long for a row breaks at its capitals, as a class name should."""
    return re.findall(r".[a-z]{0,9}", word) if line.width(word.rstrip()) > room else [word]


def _row(line: Line, text: str, first: bool) -> Line:
    if first:
        return line._replace(text=text.rstrip())
    return line._replace(text=text.rstrip(), marks=(), bullet=" " if line.indent else "")


def height_of(rows: Sequence[Line]) -> int:
    return sum(row.height for row in rows) + 2 * PADDING - 4


class Canvas:
    def __init__(self) -> None:
        self._count = 0
        self.graph = graphviz.Digraph(
            "lifecycle",
            comment=MARK,
            graph_attr={
                "layout": "nop2",
                "bgcolor": "white",
                "pad": "0.25",
                "outputorder": "edgesfirst",
                "id": "drawing",
            },
            node_attr={
                "shape": "box",
                "style": "rounded,filled",
                "fixedsize": "shape",
                "margin": "0",
                "fontname": _SANS,
            },
        )

    def box(
        self,
        at: Point,
        size: Point,
        rows: Sequence[Line],
        *,
        fill: str = "none",
        edge: str = "none",
        **attributes: str,
    ) -> None:
        """`rows` are lines that already fit."""
        (x, y), (width, height) = at, size
        cells = "".join(_cells(row, round(width - 2 * PADDING)) for row in rows)
        label = f"<{_TABLE}{cells}</table>>" if rows else ""
        attributes = {key: _plain(value) for key, value in attributes.items() if value}
        self.graph.node(
            self._name(),
            label,
            pos=_place((x + width / 2, y + height / 2)),
            width=f"{width / 72:.3f}",
            height=f"{height / 72:.3f}",
            fillcolor=fill,
            color=edge,
            **attributes,
        )

    def text(self, at: Point, line: Line, *, fill: str = "none", **attributes: str) -> None:
        """One line, with its top left corner here."""
        line = line._replace(text=visible(line.text))
        size = line.width() + line.indent + 2 * PADDING, line.height
        self.box((at[0] - PADDING, at[1]), size, [line], fill=fill, **attributes)

    def arrow(
        self, points: Sequence[Point], colour: str = INK, *, head: bool = True, **attributes: str
    ) -> None:
        """Straight runs through these points. The last must be level or upright."""
        (x0, y0), (x1, y1) = points[-2:]
        back = _ARROWHEAD * head / (abs(x1 - x0) + abs(y1 - y0))
        path = [*points[:-1], (x1 - (x1 - x0) * back, y1 - (y1 - y0) * back)]
        spline = [path[0], *(point for start, end in pairwise(path) for point in (start, end, end))]
        ends = self._name(), self._name()
        for name, point in zip(ends, (points[0], points[-1]), strict=True):
            self.graph.node(name, "", pos=_place(point), shape="point", style="invis", width="0")
        route = " ".join([f"e,{_place(points[-1])}"] * head + [_place(point) for point in spline])
        self.graph.edge(*ends, pos=route, color=colour, dir="forward" if head else "none", **attributes)

    def _name(self) -> str:
        self._count += 1
        return f"n{self._count}"


def format_of(path: Path) -> str:
    """The format that a file's name asks for. It is checked before any work is done."""
    format = path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise InputError(f"{path}: a picture's name must end in .svg, .png, .pdf or .dot.")
    check_replaceable(path)
    return format


def render(dot: str, format: str) -> bytes:
    if format == "dot":
        return dot.encode()
    import pygraphviz

    with _quiet():
        data: bytes = pygraphviz.AGraph(string=dot).draw(format=format, prog="nop2")
    if format == "png":
        chunk = b"tEXtComment\0" + MARK.encode()
        end = len(data) - 12
        return (
            data[:end]
            + struct.pack(">I", len(chunk) - 4)
            + chunk
            + struct.pack(">I", zlib.crc32(chunk))
            + data[end:]
        )
    if format == "pdf":
        return data + f"% {MARK}\n".encode()
    # Viewers would show the nodes' internal names as tooltips.
    svg = re.sub(r"<!--.*?-->\n|<title>.*?</title>\n", "", data.decode(), flags=re.DOTALL)
    svg = re.sub(r'<svg width="(\d+)pt" height="(\d+)pt"', r'<svg width="\1" height="\2"', svg)
    return f"{svg}<!-- {MARK} -->\n".encode()


@contextmanager
def _quiet() -> Iterator[None]:
    """The fontconfig inside Graphviz's wheel complains, from C, about the settings of newer systems."""
    saved = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def _place(point: Point) -> str:
    return f"{point[0]:g},{-point[1]:g}"


def _plain(text: str) -> str:
    """Graphviz reads backslashes and entities in attributes, and copies what is left into the SVG."""
    return str(graphviz.escape(html.escape(visible(text))))


def _cells(row: Line, width: int) -> str:
    cell = f'<td width="{{}}" height="{row.height}" fixedsize="true" {{}}>{{}}</td>'
    badge = '<font color="white" point-size="12"><b>{}</b></font>'
    cells = [
        cell.format(22, f'bgcolor="{row.colour}" style="rounded"', badge.format(mark))
        + cell.format(4, "", "")
        for mark in row.marks
    ]
    if row.bullet:
        cells.append(
            cell.format(
                _BULLET, 'align="left"', _font(row._replace(text=row.bullet, colour=GREY, bold=False))
            )
        )
    cells.append(cell.format(width - row.indent, 'align="left"' * (not row.centred), _font(row)))
    return f"<tr><td>{_TABLE}<tr>{''.join(cells)}</tr></table></td></tr>"


def _font(row: Line) -> str:
    text = html.escape(row.text or " ").replace("\\", "\\\\")
    face = f' face="{_MONO}"' if row.mono else ""
    if row.bold:
        text = f"<b>{text}</b>"
    elif cell_len(row.text) > len(row.text):
        # Graphviz sets a lone plain span by its font's own ascent, which drops Chinese onto the next line.
        text += "<b> </b>"
    return f'<font point-size="{row.size}" color="{row.colour}"{face}>{text}</font>'
