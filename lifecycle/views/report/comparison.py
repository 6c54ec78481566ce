"""The chapter that sets the two frameworks side by side."""

from collections.abc import Iterator

from lifecycle.analysis.matrix import Cell
from lifecycle.analysis.report import Report
from lifecycle.analysis.side_by_side import ASPECTS, Row
from lifecycle.core.text import Lang, Text
from lifecycle.lab.frameworks import FRAMEWORKS
from lifecycle.lab.schema import Framework
from lifecycle.views import links, phrases
from lifecycle.views import matrix as rows
from lifecycle.views.report.blocks import Block, Heading, Inline, Link, Paragraph, Table
from lifecycle.views.report.chapters import JARS

TITLE = Text("Side by side", "两个框架对比")
_INTRO = Text(
    "The same fault on both frameworks. Each runs with memory, a guard, a tool and all its defaults.",
    "同一个故障在两个框架上的结果。两边都带记忆、一个防护和一个工具，其余全用默认值。",
)
_OUTCOME = Text(
    "{caller}; requests: {requests}; memory: {memory}; next turn: {next_turn}",
    "{caller}；请求数：{requests}；记忆：{memory}；下一轮：{next_turn}",
)


_LEAVES = Text(". It leaves: {left}", "。留下：{left}")


def chapter(report: Report, lang: Lang) -> Iterator[Block]:
    yield Heading(1, TITLE(lang))
    yield Paragraph([_INTRO(lang), " ", phrases.SHAPE_KEY(lang)])
    names = [f"{traits.title} {traits.version}" for traits in FRAMEWORKS.values()]
    head = [rows.FAULT(lang), rows.MODE(lang), *names, Text("They differ in", "差异")(lang), JARS(lang)]
    yield Heading(2, Text("Twelve scenarios", "十二个场景")(lang))
    yield Table(
        [
            ["", *head],
            *([row.scenario, *_row(report, row, lang)] for row in report.comparison if row.scenario),
        ]
    )
    yield Heading(2, Text("The other faults", "其他故障")(lang))
    yield Table([head, *(_row(report, row, lang) for row in report.comparison if not row.scenario)])


def _row(report: Report, row: Row, lang: Lang) -> list[Inline]:
    differs = (
        ""
        if row.differs is None
        else ", ".join(ASPECTS[key](lang) for key in row.differs) or Text("nothing", "无")(lang)
    )
    confirmed = all(
        (run := row.cells[study.framework].run) and study.confirmed(run) for study in report.studies
    )
    sides = (_side(framework, cell, lang) for framework, cell in row.cells.items())
    return [row.fault.summary(lang), row.mode, *sides, differs, "✓" * confirmed]


def _side(framework: Framework, cell: Cell, lang: Lang) -> Inline:
    summary = phrases.summary(cell, lang)
    if cell.status != "ran":
        return summary.caller
    left = phrases.titles(cell.anomalies, lang)
    return Link(
        _OUTCOME(lang, **summary._asdict()) + (_LEAVES(lang, left=left) if left else ""),
        links.to_cell(framework, cell),
    )
