"""The request lifecycle and fault map: a U on a grid, with the faults outside."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from lifecycle.analysis.stages.entry import Owner, Path
from lifecycle.analysis.stages.survey import Damage, Surveyed
from lifecycle.analysis.study import Study
from lifecycle.core.text import Lang, Text
from lifecycle.views import links, map_text
from lifecycle.views.canvas import GREY, INK, RED, Canvas, Line, height_of, wrapped

_COLOURS: dict[Owner, tuple[str, str]] = {
    "caller": ("#eef1f4", "#7b8794"),
    "core": ("#e3f4e6", "#3f8f54"),
    "adapter": ("#e2edfd", "#3b6fc4"),
    "store": ("#fff4d6", "#b8860b"),
    "provider": ("#f1e8fb", "#7e4fb8"),
}
_TONES = {
    "flow": (INK, "solid"),
    "store": ("#b8860b", "solid"),
    "detour": (GREY, "dashed"),
    "error": (RED, "solid"),
}

WIDTH = 1564
_CARD, _STAGE, _MIDDLE, _GAP, _ROW_GAP, _CARD_GAP = 300, 352, 140, 24, 26, 7
_LEFT = {"down": _CARD + _GAP, "middle": (WIDTH - _MIDDLE) / 2, "up": WIDTH - _CARD - _GAP - _STAGE}


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2


def draw_map(
    study: Study, lang: Lang = "en", *, page: str | None = None, counts: Mapping[str, int] = {}
) -> str:
    """As DOT. Boxes link into `page`. `counts` says how often each fault was found in traces."""
    return _Map(study, lang, page, counts).draw()


class _Map:
    def __init__(self, study: Study, lang: Lang, page: str | None, counts: Mapping[str, int]) -> None:
        self._study, self._lang, self._page, self._counts = study, lang, page, counts
        self._survey = study.survey
        self._canvas = Canvas()
        self._boxes: dict[str, _Box] = {}

    def draw(self) -> str:
        top = self._head()
        stages = self._survey.stages
        for row in sorted({one.stage.row for one in stages}):
            top += self._row([one for one in stages if one.stage.row == row], top) + _ROW_GAP
        for column in ("down", "up"):
            ordered = sorted(
                (one for one in stages if one.stage.column == column), key=lambda one: one.stage.row
            )
            for upper, lower in pairwise(ordered):
                self._flow(upper, lower)
        for path, _ in self._survey.paths:
            self._path(path)
        self._foot(top)
        return str(self._canvas.graph.source)

    def _head(self) -> float:
        catalogue, lang, canvas = self._survey.catalogue, self._lang, self._canvas
        canvas.text((0, 0), Line(catalogue.title(lang), 30, bold=True))
        key = wrapped([Line(map_text.KEY(lang, jars=map_text.JARS), 14, GREY)], WIDTH + 18)
        canvas.box((-9, 40), (WIDTH + 18, height_of(key)), key)
        x, y = 0.0, 42 + height_of(key)
        for owner, name in catalogue.owners.items():
            line = Line(name(lang), 13)
            fill, edge = _COLOURS[owner]
            canvas.box((x, y), (line.width() + 20, 26), [line], fill=fill, edge=edge)
            x += line.width() + 30
        return y + 26 + 22

    def _row(self, stages: list[Surveyed], top: float) -> float:
        """Draws the stages of one row, and returns its height."""
        study, lang = self._study, self._lang
        texts, cards = {}, {}
        for one in stages:
            width = _MIDDLE if one.stage.column == "middle" else _STAGE
            texts[one.stage.id] = wrapped(list(map_text.stage_lines(one, study, lang)), width)
            drawn = [damage for damage in one.damage if damage.prominent or self._counts.get(damage.name)]
            cards[one.stage.id] = [
                (damage, wrapped(list(map_text.damage_lines(damage, study, lang, self._counts)), _CARD))
                for damage in (drawn if width == _STAGE else ())
            ]
        stacks = {
            id: sum(height_of(rows) + _CARD_GAP for _, rows in stack) - _CARD_GAP
            for id, stack in cards.items()
        }
        height = max(*map(height_of, texts.values()), *stacks.values())
        for one in stages:
            id = one.stage.id
            self._stage(one, texts[id], top, height)
            y = top + (height - stacks[id]) / 2
            for damage, rows in cards[id]:
                self._card(one, damage, rows, y)
                y += height_of(rows) + _CARD_GAP
        return height

    def _stage(self, one: Surveyed, rows: list[Line], top: float, height: float) -> None:
        stage, width = one.stage, _STAGE
        if stage.column == "middle":
            top, height, width = top + (height - height_of(rows)) / 2, height_of(rows), _MIDDLE
        left = _LEFT[stage.column]
        self._boxes[stage.id] = _Box(left, top, left + width, top + height)
        labs = (seen.run.file.name for _, seen in one.facts)
        fill, edge = _COLOURS[stage.owner] if one.facts else ("white", GREY)
        self._canvas.box(
            (left, top), (width, height), rows, fill=fill, edge=edge, penwidth="1.4",
            style="rounded,filled" if one.facts else "rounded,dashed",
            href=self._link(links.to_stage(self._study.framework, stage.id)),
            tooltip=", ".join(dict.fromkeys(labs)) or stage.title(self._lang),
        )  # fmt: skip

    def _card(self, one: Surveyed, damage: Damage, rows: list[Line], top: float) -> None:
        box, height, first = self._boxes[one.stage.id], height_of(rows), damage.outcomes[0]
        down = one.stage.column == "down"
        found = bool(self._counts.get(damage.name))
        address = (
            links.to_cell(self._study.framework, first.cell) if first.cell else links.to_lab(first.run.file)
        )
        fill, edge = ("#fff0ee", RED) if found or not self._counts else ("white", "#cbd2d9")
        self._canvas.box(
            (0 if down else WIDTH - _CARD, top), (_CARD, height), rows, fill=fill, edge=edge,
            penwidth="3" if found else "1", href=self._link(address), tooltip=first.run.file.name,
        )  # fmt: skip
        start, y = box.left if down else box.right, top + height / 2
        self._canvas.arrow([(start, y), (start + (-_GAP if down else _GAP), y)], edge)

    def _flow(self, upper: Surveyed, lower: Surveyed) -> None:
        above, below = self._boxes[upper.stage.id], self._boxes[lower.stage.id]
        points = [(above.x, above.bottom), (above.x, below.top)]
        style = "solid" if upper.facts and lower.facts else "dotted"
        self._canvas.arrow(
            points if upper.stage.column == "down" else points[::-1], penwidth="2.4", style=style
        )

    def _path(self, path: Path) -> None:
        start, end = self._boxes[path.start], self._boxes[path.end]
        leaves, arrives = (start.right, end.left) if start.x < end.x else (start.left, end.right)
        if start.y == end.y:
            points = [(leaves, start.y), (arrives, end.y)]
        elif start.right - start.left == _MIDDLE:
            points = [
                (start.x, start.top if end.y < start.y else start.bottom),
                (start.x, end.y),
                (arrives, end.y),
            ]
        else:
            # Along the lane beside the middle column, clear of the level arrows in this row.
            lane, y = leaves + (14 if start.x < end.x else -14), start.top + 16
            points = [(leaves, y), (lane, y), (lane, end.y), (arrives, end.y)]
        colour, style = _TONES[path.tone]
        self._canvas.arrow(points, colour, style=style, penwidth="2.4" if path.tone == "flow" else "1.6")
        if path.label:
            line = Line(path.label(self._lang), bold=True, marks=(path.mark,) if path.mark else ())
            width = line.width() + line.indent
            x, y = (WIDTH - width) / 2, start.y - 26
            if len(points) == 4:  # beside the lane, towards the middle
                x, y = points[1][0] + (8 if start.x < end.x else -8 - width), points[1][1] - 4
            self._canvas.text((x, y), line)

    def _foot(self, top: float) -> None:
        survey, lang = self._survey, self._lang
        for at, name in enumerate(survey.catalogue.marks):
            covered = at + 1 in survey.covered
            text = name(lang) if covered else f"{name(lang)}: {map_text.NOT_COVERED(lang)}"
            line = Line(text, 13, INK if covered else RED, marks=(at + 1,))
            self._canvas.text((at // 3 * WIDTH / 4, top + at % 3 * 24), line)
        notes = [map_text.provenance(self._study, lang)]
        if self._counts:
            found = ", ".join(f"{name} {count:,}" for name, count in self._counts.items())
            notes.insert(0, Text("Found in your traces: ", "在你的 trace 中发现：")(lang) + found)
        rows = wrapped([Line(note, 13, GREY) for note in notes], WIDTH + 18)
        self._canvas.box((-9, top + 3 * 24), (WIDTH + 18, height_of(rows)), rows)

    def _link(self, address: str) -> str:
        return "" if self._page is None else self._page + address
