"""`index.html`: one file that works offline. Its script draws the data that is gathered here."""

import base64
import hashlib
import re
from collections.abc import Hashable
from importlib.resources import files
from typing import Any, get_args

import jinja2
import msgspec

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.faults import FAULTS
from lifecycle.analysis.report import Report
from lifecycle.analysis.study import Study
from lifecycle.core.text import Lang, Text
from lifecycle.lab.frameworks import FRAMEWORKS
from lifecycle.views import links, phrases
from lifecycle.views import matrix as rows
from lifecycle.views.canvas import render
from lifecycle.views.map import draw_map
from lifecycle.views.output import MARK, visible
from lifecycle.views.report import chapters, claims, comparison
from lifecycle.views.report.blocks import Paragraph
from lifecycle.views.report.panels import cell_panel, run_panel, stage_panel

_WORDS = {
    "map": Text("Map", "地图"),
    "matrix": Text("Matrix", "矩阵"),
    "labs": chapters.LABS,
    "claims": claims.TITLE,
    "comparison": comparison.TITLE,
    "fault": rows.FAULT,
    "mode": rows.MODE,
    "setup": Text("Set-up", "配置"),
    "anomaly": Text("Anomaly", "异常后果"),
    "all": Text("all", "全部"),
    "shown": Text("Cells shown", "显示的单元格"),
    "close": Text("Close", "关闭"),
    "language": Text("中文", "English"),
    "hint": Text(
        "Choose a stage for its five questions, or a fault for its run.",
        "选择一个阶段查看五个问题，或选择一个故障查看它的运行过程。",
    ),
    "steps": Text("Bars show order and nesting, not time.", "横条表示先后与嵌套，不表示耗时。"),
    "missing": Text("This report has nothing at that address.", "本报告里没有这个地址。"),
}


def page(report: Report) -> str:
    assets = files(__package__) / "assets"
    script, style = ((assets / name).read_text("utf-8") for name in ("page.js", "page.css"))
    languages: tuple[Lang, ...] = get_args(Lang)
    pool = _Pool()
    pool.add({lang: _content(report, lang) for lang in languages})
    drawings = {
        f"{study.framework}-{lang}": _inline_svg(draw_map(study, lang, page=""))
        for study in report.studies
        for lang in languages
    }
    template = jinja2.Environment(autoescape=True, keep_trailing_newline=True).from_string(
        (assets / "page.html").read_text("utf-8")
    )
    return template.render(
        mark=MARK,
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=style,
        drawings=drawings,
        # With no "<" left, nothing in a user's text can end the script element.
        data=msgspec.json.encode(pool.values).decode().replace("<", "\\u003c"),
    )


def _inline_svg(dot: str) -> str:
    svg = render(dot, "svg").decode()
    return re.sub(r' id="[^"<>]*"(?=[^<>]*>)', "", svg[svg.index("<svg") :])


def _content(report: Report, lang: Lang) -> dict[str, Any]:
    panels: dict[str, Any] = {}
    for study in report.studies:
        for one in study.survey.stages:
            panels[links.to_stage(study.framework, one.stage.id)] = stage_panel(one, study, lang)
        for run in study.runs:
            trials = report.remedies.get(run.file.digest, [])
            panels[links.to_lab(run.file)] = run_panel(run, study, trials, links.replay_lab(run.file), lang)
        for cell in (*study.cells, *(row.cells[study.framework] for row in report.comparison)):
            if cell.run:
                trials = report.remedies.get(cell.run.file.digest, [])
                panels[links.to_cell(study.framework, cell)] = cell_panel(cell, study, trials, lang)
    shared = {"claims": claims.chapter} if report.claims else {}
    if report.comparison:
        shared["comparison"] = comparison.chapter
    return {
        "words": {key: text(lang) for key, text in _WORDS.items()},
        "frameworks": {study.framework: _framework(study, lang) for study in report.studies},
        "chapters": {name: list(chapter(report, lang)) for name, chapter in shared.items()},
        "panels": panels,
    }


def _framework(study: Study, lang: Lang) -> dict[str, Any]:
    cells = [
        {
            "fault": cell.fault,
            "mode": cell.mode,
            "setup": cell.setup,
            "anomalies": cell.anomalies,
            "address": links.to_cell(study.framework, cell) if cell.run else "",
            "caller": phrases.summary(cell, lang).caller,
            "confirmed": bool(cell.run and study.confirmed(cell.run)),
        }
        for cell in study.cells
    ]
    seen = {name for cell in study.cells for name in cell.anomalies}
    reached = {cell.fault for cell in study.cells if cell.run}
    return {
        "name": FRAMEWORKS[study.framework].title,
        "title": study.survey.catalogue.title(lang),
        "tallies": [
            *(Paragraph([line]) for line in chapters.tallies(study, lang)[:2]),
            *chapters.differences(study, lang),
        ],
        "labs": list(chapters.labs(study, lang)),
        "intro": chapters.MATRIX_INTRO(lang)
        + Text(" ✓: confirmed on the real jars.", "✓：已在真实 jar 上确认。")(lang),
        "key": list(chapters.key(study, lang)),
        "cells": [cell for cell in cells if cell["fault"] in reached],
        # Each filter's choices, as pairs: a script would reorder keys that look like numbers.
        "choices": {
            "fault": [(name, fault.summary(lang)) for name, fault in FAULTS.items() if name in reached],
            "mode": [("call", "call"), ("stream", "stream")],
            "setup": [
                (name, phrases.clipped(phrases.title(file, lang), 60)) for name, file in study.setups.items()
            ],
            "anomaly": [(name, entry.title(lang)) for name, entry in ANOMALIES.items() if name in seen],
        },
    }


class _Pool:
    """Runs repeat each other, so each distinct value is stored once. Lists and objects hold indexes."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._indexes: dict[Hashable, int] = {}

    def add(self, value: Any) -> int:
        """Parts come before their wholes, so the last value is the root."""
        if isinstance(value, msgspec.Struct):
            value = msgspec.to_builtins(value)
        entry: Any
        if isinstance(value, dict):
            entry = {name: self.add(item) for name, item in value.items()}
            return self._index((dict, *entry.items()), entry)
        if isinstance(value, list):
            entry = list(map(self.add, value))
            return self._index((list, *entry), entry)
        # Strings and tuples are looked up whole, which saves walking a turn that was seen before.
        key: Any = (type(value), value) if not isinstance(value, str) else value
        if (known := self._indexes.get(key)) is not None:
            return known
        if isinstance(value, tuple):
            return self._index(key, list(map(self.add, value)))
        return self._index(key, visible(value) if isinstance(value, str) else value)

    def _index(self, key: Hashable, entry: Any) -> int:
        index = self._indexes.setdefault(key, len(self.values))
        if index == len(self.values):
            self.values.append(entry)
        return index
