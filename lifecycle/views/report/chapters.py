"""The chapters on one framework: its results, its matrix and its labs."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePath

from lifecycle.analysis import releases
from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.faults import FAULTS
from lifecycle.analysis.lessons import lessons
from lifecycle.analysis.runs import LabRun
from lifecycle.analysis.study import Study
from lifecycle.core.text import Lang, Text
from lifecycle.provider.rules import CURRENT, RULES
from lifecycle.views import links, map_text, phrases, terminal
from lifecycle.views import matrix as rows
from lifecycle.views.report.blocks import Block, Code, Heading, Inline, Link, Paragraph, Table

JARS = Text("Real jars", "真实 jar")
MATRIX = Text("The failure matrix", "故障矩阵")
LABS = Text("Labs", "实验")
MATRIX_INTRO = Text(
    "Each cell is a generated lab of three turns: a good one, the faulty one, and a harmless one after it. "
    "A cell names the anomalies that the three turns leave.",
    "每个单元格是一个自动生成的三轮实验：正常的一轮、出故障的一轮，以及随后无害的一轮。"
    "单元格里列出这三轮留下的异常后果。",
)


def on_jars(study: Study, run: LabRun | None, lang: Lang) -> str:
    if run is None or not run.turns:
        return ""
    if run.engine == "recording":
        return Text("recorded there; not run here", "在其上录制；本次未运行")(lang)
    return (Text("confirmed", "已确认") if study.confirmed(run) else Text("not confirmed", "未确认"))(lang)


def tallies(study: Study, lang: Lang) -> list[str]:
    live = [run for run in study.runs if run.engine != "recording"]
    recalled = Text(", {n} shown from recordings on the real jars", "，{n} 个取自真实 jar 上的录制")
    labs = terminal.tally(live, lang) + (
        recalled(lang, n=len(study.runs) - len(live)) if len(live) < len(study.runs) else ""
    )
    return [
        f"{LABS(lang)}: {labs or 0}.",
        f"{rows.tally(study.cells, lang)}; {rows.check_tally(study.check, lang)}.",
        map_text.provenance(study, lang),
    ]


def opening(study: Study, lang: Lang) -> Iterator[Block]:
    yield Heading(1, study.survey.catalogue.title(lang))
    yield from (Paragraph([line]) for line in tallies(study, lang))
    yield from differences(study, lang)


def differences(study: Study, lang: Lang) -> Iterator[Block]:
    if found := study.check.differences:
        head = [
            text(lang)
            for text in (
                Text("Cell", "单元格"),
                Text("What differs", "不符之处"),
                Text("Expected", "期望"),
                Text("Actual", "实际"),
            )
        ]
        yield Table(
            [head, *([d.cell, d.what, phrases.value(d.expected), phrases.value(d.actual)] for d in found)]
        )


def matrix(study: Study, lang: Lang) -> Iterator[Block]:
    yield Heading(2, MATRIX(lang))
    yield Paragraph([MATRIX_INTRO(lang), " ", rows.GRID_KEY(lang)])
    head, *body = rows.grid(study.cells, lang, codes=False)
    yield Table([head, *([FAULTS[fault].summary(lang), *row] for fault, *row in body)])
    yield from key(study, lang)
    yield Heading(3, Text("Each set-up in full", "各配置详情")(lang))
    yield Paragraph([phrases.SHAPE_KEY(lang)])
    for name, setup in study.setups.items():
        cells = [cell for cell in study.cells if cell.setup == name and cell.run]
        head, *body = rows.column(cells, lang)
        marked = ([*row, on_jars(study, cell.run, lang)] for row, cell in zip(body, cells, strict=True))
        yield Table([[*head, JARS(lang)], *marked], f"{name}: {phrases.title(setup, lang)}")


def key(study: Study, lang: Lang) -> Iterator[Block]:
    """What the matrix's anomalies, columns and provider rules mean."""
    legend = (
        [ANOMALIES[name].title(lang), name, meaning] for _, name, meaning in rows.legend(study.cells, lang)
    )
    yield Table([[rows.ANOMALY(lang), "", Text("Meaning", "含义")(lang)], *legend])
    setups: list[list[Inline]] = [
        [Code(name), phrases.title(file, lang), phrases.about(file, lang)]
        for name, file in study.setups.items()
    ]
    yield Table([[Text("Set-up", "配置")(lang), "", ""], *setups])
    head = [
        text(lang)
        for text in (
            Text("Provider rule", "模型服务规则"),
            Text("Demand", "要求"),
            Text("Basis", "依据"),
            Text("In the matrix", "用于矩阵"),
        )
    ]
    used = Text("yes", "是")(lang)
    rules: list[list[Inline]] = [
        [Code(name), rule.demand(lang), rule.basis(lang), used * (name in CURRENT)]
        for name, rule in RULES.items()
    ]
    yield Table([head, *rules])


def labs(study: Study, lang: Lang) -> Iterator[Block]:
    yield Heading(2, LABS(lang))
    course = lessons(study.framework) if study.bundled else {}
    head = [
        text(lang)
        for text in (Text("Lab", "实验"), Text("File", "文件"), Text("Verdict", "结论"), rows.ANOMALY, JARS)
    ]
    for folder, runs in groupby(study.runs, lambda run: PurePath(run.file.name).parent):
        lesson = course.get(folder.name)
        yield Heading(3, f"{lesson.title(lang)} ({folder.name})" if lesson else f"{folder.as_posix()}/")
        if lesson:
            yield Paragraph([lesson.summary(lang)])
        yield Table([head, *(_lab_row(study, run, lang) for run in runs)])
    yield from _later_releases(study, lang)


def _lab_row(study: Study, run: LabRun, lang: Lang) -> list[Inline]:
    return [
        Link(phrases.title(run.file, lang), links.to_lab(run.file)),
        Code(PurePath(run.file.name).name),
        phrases.STATES[run.verdict](lang),
        ", ".join(run.anomalies),
        on_jars(study, run, lang),
    ]


def _later_releases(study: Study, lang: Lang) -> Iterator[Block]:
    affected = [(run.file, releases.notes_for(run.file.lab)) for run in study.runs]
    table: list[list[Inline]] = [
        [note.release, note.text(lang), Link(file.name, links.to_lab(file))]
        for note in releases.all_notes()
        if (file := next((file for file, notes in affected if note in notes), None))
    ]
    if table:
        yield Heading(
            2, f"{Text('What later releases change', '后续版本的变化')(lang)} ({releases.BASIS(lang)})"
        )
        head = [
            text(lang)
            for text in (
                Text("Release", "版本"),
                Text("Change", "变化"),
                Text("A lab that it affects", "受影响的实验之一"),
            )
        ]
        yield Table([head, *table])
