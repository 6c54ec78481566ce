"""What a click on the page opens: a stage with its five questions, or a run with its remedies."""

from collections.abc import Iterator
from typing import Any

from lifecycle.analysis import releases
from lifecycle.analysis.faults import FAULTS
from lifecycle.analysis.matrix import Cell
from lifecycle.analysis.remedies import Trial
from lifecycle.analysis.runs import LabRun
from lifecycle.analysis.stages.survey import Surveyed
from lifecycle.analysis.study import Study
from lifecycle.core.text import Lang, Text
from lifecycle.lab.frameworks import FRAMEWORKS
from lifecycle.views import links, map_text, phrases, story, terminal
from lifecycle.views import matrix as rows
from lifecycle.views.report.blocks import Block, Code, Heading, Inline, Link, Paragraph, Table
from lifecycle.views.report.chapters import JARS, on_jars

_QUESTIONS = (
    Text("What does it change?", "它改变什么？"),
    Text("In which layer does it run?", "它在哪一层运行？"),
    Text("Do call and stream share the code?", "call 和 stream 共用代码吗？"),
    Text("What happens on success, error and cancel?", "成功、出错、取消时分别怎样？"),
    Text("Who owns it?", "它归谁所有？"),
)
_NOTHING = Text("None of Prompt, context, options and response", "Prompt、上下文、options 和响应都不改")
_SHARED = {True: Text("Yes", "是"), False: Text("No, they take separate paths", "否，两者各走各的路径")}
_REMEDY_HEAD = (
    Text("Remedy", "对策"),
    Text("The change", "改动"),
    Text("Cures", "治好"),
    Text("Leaves", "仍然存在"),
    Text("Costs", "代价"),
)


def stage_panel(one: Surveyed, study: Study, lang: Lang) -> dict[str, Any]:
    return {"title": one.stage.title(lang), "blocks": list(_stage_blocks(one, study, lang))}


def _stage_blocks(one: Surveyed, study: Study, lang: Lang) -> Iterator[Block]:
    stage = one.stage
    if stage.java:
        yield Paragraph([Code(stage.java)])
    answers = (
        ", ".join(story.PARTS[part](lang) for part in stage.changes) or _NOTHING(lang),
        stage.layer(lang),
        _SHARED[stage.shared_code](lang),
        stage.endings(lang),
        study.survey.catalogue.owners[stage.owner](lang),
    )
    yield Table(
        [
            [Text("Five questions", "五个问题")(lang), ""],
            *([q(lang), a] for q, a in zip(_QUESTIONS, answers, strict=True)),
        ]
    )
    seen: list[list[Inline]] = [
        [fact.text(lang, **at.values), Link(phrases.title(at.run.file, lang), links.to_lab(at.run.file))]
        for fact, at in one.facts
    ]
    yield Table(
        [[Text("What the labs show", "实验显示")(lang), ""], *(seen or [[map_text.NOT_COVERED(lang), ""]])]
    )
    faults: list[list[Inline]] = [
        [
            Link(
                damage.summary(lang),
                links.to_cell(study.framework, got.cell) if got.cell else links.to_lab(got.run.file),
            ),
            got.turn.log.turn.mode,
            phrases.caller(got.turn.record, lang),
            phrases.titles(got.anomalies, lang),
        ]
        for damage in one.damage
        for got in damage.outcomes
    ]
    if faults:
        yield Table(
            [
                [text(lang) for text in (rows.FAULT, rows.MODE, phrases.SUMMARY_HEADS[0], rows.ANOMALY)],
                *faults,
            ]
        )


def run_panel(run: LabRun, study: Study, trials: list[Trial], replay: str, lang: Lang) -> dict[str, Any]:
    return {
        "title": phrases.title(run.file, lang),
        "blocks": list(_run_blocks(run, study, trials, replay, lang)),
        "turns": [
            (
                story.heading(turn.log, lang),
                tuple(
                    (part.key, part.heading(lang), tuple(part.lines)) for part in story.sections(turn, lang)
                ),
            )
            for turn in phrases.ends(run.turns)
            if not isinstance(turn, int)
        ],
    }


def cell_panel(cell: Cell, study: Study, trials: list[Trial], lang: Lang) -> dict[str, Any]:
    assert cell.run
    setup = study.setups.get(cell.setup)  # the comparison's set-up is no file
    panel = run_panel(cell.run, study, trials, links.replay_cell(setup, cell) if setup else "", lang)
    summary = Table([[text(lang) for text in phrases.SUMMARY_HEADS], phrases.summary(cell, lang)])
    fault = FAULTS[cell.fault].summary(lang) if cell.fault in FAULTS else panel["title"]
    where = phrases.title(setup, lang) if setup else FRAMEWORKS[study.framework].title
    return panel | {"title": f"{fault} · {where}", "mode": cell.mode, "blocks": [summary, *panel["blocks"]]}


def _run_blocks(run: LabRun, study: Study, trials: list[Trial], replay: str, lang: Lang) -> Iterator[Block]:
    if about := phrases.about(run.file, lang):
        yield Paragraph([about])
    state = [] if run.verdict == "unchecked" else [phrases.STATES[run.verdict](lang)]
    if run.turns:
        state += [
            f"{rows.ANOMALY(lang)}: {phrases.titles(run.anomalies, lang) or Text('none', '无')(lang)}",
            f"{JARS(lang)}: {on_jars(study, run, lang)}",
        ]
    yield Paragraph([" · ".join(state)])
    yield from (Paragraph([Code(line)]) for line in terminal.complaints(run, lang))
    if replay:
        yield Paragraph([Text("Replay: ", "重放：")(lang), Code(replay)])
    for note in releases.notes_for(run.file.lab):
        yield Paragraph([f"{note.release} ({releases.BASIS(lang)}): {note.text(lang)}"])
    if trials:
        yield Heading(3, Text("Remedies, each run on this lab", "对策（每一条都在本实验上运行过）")(lang))
        yield Table([[text(lang) for text in _REMEDY_HEAD], *(_remedy(trial, lang) for trial in trials)])


def _remedy(trial: Trial, lang: Lang) -> list[Inline]:
    return [
        trial.remedy.title(lang),
        Code(
            trial.remedy.code
            or " ".join(edit.removeprefix("+ ") for edit in trial.edits if edit.startswith("+"))
        ),
        "; ".join(filter(None, [phrases.titles(trial.cures, lang), *(gain(lang) for gain in trial.gains)])),
        phrases.titles(trial.remains, lang),
        "; ".join(filter(None, [phrases.titles(trial.causes, lang), *(cost(lang) for cost in trial.costs)])),
    ]
