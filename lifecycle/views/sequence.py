"""One lab as a sequence diagram, drawn from its history."""

from collections.abc import Iterator
from typing import NamedTuple

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.runs import LabRun
from lifecycle.core import events as ev
from lifecycle.core.text import Lang, Text
from lifecycle.lab.frameworks import FRAMEWORKS
from lifecycle.lab.record import plain_messages
from lifecycle.views import phrases, story
from lifecycle.views.canvas import GREY, INK, RED, Canvas, Line, height_of, wrapped

_CALLER, _MEMORY, _TOOLS, _PROVIDER = "\0caller", "\0memory", "\0tools", "\0provider"
_NAMES = {
    _CALLER: Text("Caller", "调用方"),
    _MEMORY: Text("Memory", "记忆"),
    _TOOLS: Text("Tools", "工具"),
    _PROVIDER: Text("DeepSeek", "DeepSeek"),
}
_MODEL = "ChatModel"
_MOST_STEPS = 200


class _Step(NamedTuple):
    """An arrow between two lanes, a note on one, or with no lane a band across all."""

    start: str
    end: str
    text: str
    colour: str = INK
    returning: bool = False


def draw_sequence(run: LabRun, lang: Lang = "en") -> str:
    """As DOT."""
    steps = [
        _Step("", "", f"... {step:,}", GREY) if isinstance(step, int) else step
        for step in phrases.ends(list(_steps(run, lang)), _MOST_STEPS)
    ]
    used = dict.fromkeys(lane for step in steps for lane in step[:2] if lane)
    lanes = sorted(
        used, key=lambda lane: {_CALLER: -1, _MODEL: 1, _MEMORY: 2, _TOOLS: 3, _PROVIDER: 4}.get(lane, 0)
    )
    spacing = max(220, 1100 // max(len(lanes), 1))
    x = {lane: spacing * (at + 0.5) for at, lane in enumerate(lanes)}
    width = spacing * max(len(lanes), 1)
    canvas = Canvas()
    head = wrapped(
        [
            Line(phrases.clipped(phrases.title(run.file, lang)), 22, bold=True),
            Line(run.file.name, 13, GREY),
            Line(phrases.SHAPE_KEY(lang), 13, GREY),
        ],
        width,
    )
    canvas.box((0, 0), (width, height_of(head)), head)
    top = height_of(head) + 8
    names = {
        lane: wrapped(
            [
                Line(
                    _NAMES[lane](lang) if lane in _NAMES else phrases.clipped(lane, 60),
                    13,
                    bold=True,
                    centred=True,
                )
            ],
            204,
        )
        for lane in lanes
    }
    tallest = max(map(height_of, names.values()), default=0)
    for lane in lanes:
        canvas.box((x[lane] - 102, top), (204, tallest), names[lane], fill="#eef1f4", edge=GREY)
    y = top + tallest + 12.0
    for step in steps:
        y += _draw(canvas, step, x, y, width)
    for lane in lanes:
        canvas.arrow([(x[lane], top + tallest), (x[lane], y)], "#cbd2d9", head=False)
    return str(canvas.graph.source)


def _draw(canvas: Canvas, step: _Step, x: dict[str, float], y: float, width: float) -> float:
    """Returns the height that the step takes."""
    if not step.start:
        rows = wrapped([Line(step.text, 14, step.colour, bold=True)], width)
        canvas.box(
            (0, y + 4), (width, height_of(rows)), rows, fill="#fff0ee" if step.colour == RED else "#f5f7fa"
        )
        return height_of(rows) + 10
    start, end = x[step.start], x[step.end]
    left = min(start, end)
    rows = (
        wrapped([Line(step.text, 13, step.colour, centred=start == end)], max(abs(end - start), 204))
        if step.text
        else []
    )
    height = height_of(rows) - 8 if rows else 6
    if start == end:
        canvas.box((left - 102, y + 2), (204, height + 2), rows, fill="#fffbea", edge=step.colour)
        return height + 8
    canvas.box((left, y), (abs(end - start), height), rows)
    canvas.arrow(
        [(start, y + height), (end, y + height)], step.colour, style="dashed" if step.returning else "solid"
    )
    return height + 8


def _steps(run: LabRun, lang: Lang) -> Iterator[_Step]:
    # A framework with no advisor chain does all its work in one lane.
    service = FRAMEWORKS[run.file.lab.framework].title
    lanes: dict[tuple[int, int | None], str] = {}
    parents: dict[tuple[int, int], int | None] = {}
    inside: dict[int, int | None] = {}  # for each turn, the innermost advisor that has not returned
    for event in run.turns[0].log.history.events if run.turns else ():
        turn = run.turns[event.turn]
        chained = bool(turn.log.entered)
        here = lanes.get((event.turn, inside.get(event.turn)), _CALLER if chained else service)
        tag = f"{turn.log.turn.name}: " if run.file.lab.schedule and turn.log.turn.name else ""
        match event:
            case ev.Started():
                yield _Step("", "", story.heading(turn.log, lang))
                if not chained and turn.record["events"]:
                    yield _Step(_CALLER, service, tag)
            case ev.Entered():
                lane = lanes[event.turn, event.id] = (
                    _MODEL if event.advisor in ev.TERMINALS else event.advisor
                )
                parents[event.turn, event.id], inside[event.turn] = event.parent, event.id
                shape = phrases.shape({"": plain_messages(event.request.messages)}, lang)
                yield _Step(lanes.get((event.turn, event.parent), _CALLER), lane, tag + shape)
            case ev.Left():
                parent = inside[event.turn] = parents[event.turn, event.id]
                text = event.error[0].type if event.error else phrases.STATES[event.outcome](lang)
                colour = INK if event.outcome == "ok" else RED
                yield _Step(
                    lanes[event.turn, event.id],
                    lanes.get((event.turn, parent), _CALLER),
                    tag + text,
                    colour,
                    True,
                )
            case ev.Exchange():
                yield _Step(
                    here,
                    _PROVIDER,
                    f"{tag}POST {phrases.shape({'': plain_messages(event.request.messages)}, lang)}",
                )
                healthy = event.status == 200 and not event.broke
                yield _Step(
                    _PROVIDER,
                    here,
                    tag + phrases.reply(event, lang),
                    INK if healthy else RED,
                    True,
                )
            case ev.Waited():
                yield _Step(
                    here,
                    here,
                    Text("wait {time}", "等待 {time}")(lang, time=phrases.duration(event.seconds, lang)),
                )
            case ev.MemoryOp() | ev.StoreOp() if isinstance(event, ev.MemoryOp) or run.file.lab.schedule:
                shape = phrases.shape({"": plain_messages(event.messages)} if event.messages else {}, lang)
                yield _Step(
                    here,
                    _MEMORY,
                    f"{tag}{event.name} {event.conversation[:40]}: {shape}",
                    RED if event.failed else INK,
                )
            case ev.ToolRan():
                yield _Step(here, _TOOLS, tag + phrases.clipped(event.name, 60), RED if event.failed else INK)
            case ev.Mark() if event.name != "http":
                owner = event.name.rpartition(".")[0]
                lane = owner if owner in lanes.values() else here
                yield _Step(lane, lane, tag + phrases.clipped(event.name, 60), RED if event.failed else INK)
            case ev.Ended():
                summary = Text(
                    "The caller gets: {got}. Memory holds: {memory}.",
                    "调用方得到：{got}。记忆内容：{memory}。",
                )
                yield _Step(
                    "",
                    "",
                    tag
                    + summary(
                        lang,
                        got=phrases.caller(turn.record, lang),
                        memory=phrases.shape(turn.record["memory"], lang),
                    ),
                    GREY,
                )
                for finding in turn.findings:
                    yield _Step("", "", f"{finding.name}: {ANOMALIES[finding.name].meaning(lang)}", RED)
