"""One turn, told in order: spans, changes, the wire and memory. The terminal and the page both show this."""

from collections.abc import Iterator
from typing import NamedTuple

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.changes import Visit, visits
from lifecycle.analysis.runs import TurnRun
from lifecycle.core.hook import Span
from lifecycle.core.text import Lang, Text
from lifecycle.lab.history import TurnLog
from lifecycle.lab.record import Record, plain_memory, plain_request
from lifecycle.views import phrases


class Line(NamedTuple):
    depth: int
    text: str
    note: str = ""
    tone: str = ""  # good, bad, warn or quiet


class Section(NamedTuple):
    key: str
    heading: Text
    lines: list[Line]


PARTS = {
    "prompt": Text("Prompt", "Prompt"),
    "options": Text("options", "options"),
    "context": Text("context", "上下文"),
    "response": Text("response", "响应"),
}
_WAYS = {
    "in": Text("{part}, on the way in", "进入时：{part}"),
    "out": Text("{part}, on the way out", "返回时：{part}"),
}
_TONES = {"error": "bad", "cancelled": "warn", "open": "warn"}
_MOST_SPANS = 120


def heading(log: TurnLog, lang: Lang) -> str:
    turn = log.turn
    parts = [Text("Turn {n}", "第 {n} 轮")(lang, n=log.index + 1), turn.name, turn.mode, turn.user]
    return " | ".join(phrases.clipped(part, 60) for part in parts if part)


def sections(turn: TurnRun, lang: Lang) -> list[Section]:
    log = turn.log
    told = [
        Section("spans", Text("Spans", "Span"), list(_spans(turn.spans, lang))),
        Section(
            "changes", Text("What each advisor changed", "各 Advisor 改了什么"), list(_changes(log, lang))
        ),
        Section("wire", Text("Requests as sent", "实际发出的请求"), list(_wire(log, lang))),
        Section(
            "memory", Text("Memory before", "之前的记忆"), _memory(plain_memory(log.started.memory), lang)
        ),
        Section("memory", Text("Memory after", "之后的记忆"), _memory(turn.record["memory"], lang)),
        Section("caller", Text("The caller gets", "调用方得到"), list(_caller(turn.record, lang))),
        Section("anomalies", Text("Anomalies", "异常后果"), list(_anomalies(turn, lang))),
    ]
    remembers = bool(log.memory_ops or log.started.memory)
    return [section for section in told if section.lines and (remembers or section.key != "memory")]


def _more(depth: int, count: int, lang: Lang) -> Line:
    return Line(depth, Text("... {n:,} more", "……还有 {n:,} 项")(lang, n=count), tone="quiet")


def _spans(spans: list[Span], lang: Lang) -> Iterator[Line]:
    children: dict[int | None, list[int]] = {}
    for at, span in enumerate(spans):
        children.setdefault(span.parent, []).append(at)
    pending = [(0, at) for at in reversed(children.get(None, []))]
    for _ in range(min(len(spans), _MOST_SPANS)):
        depth, at = pending.pop()
        pending += [(depth + 1, child) for child in reversed(children.get(at, []))]
        yield Line(
            depth, spans[at].name.strip(), _span_note(spans[at], lang), _TONES.get(spans[at].status, "")
        )
    if len(spans) > _MOST_SPANS:
        yield _more(0, len(spans) - _MOST_SPANS, lang)


def _span_note(span: Span, lang: Lang) -> str:
    notes = [f"[{span.stage}]"]
    if span.status in _TONES:
        notes.append(f"{phrases.STATES[span.status](lang)} {span.attributes.get('error.type', '')}".strip())
    for key, value in span.attributes.items():
        ours = key.startswith("lifecycle.") and key not in ("lifecycle.stage", "lifecycle.cancelled")
        if ours or key in ("status", "spring.ai.advisor.order", "gen_ai.response.finish_reasons"):
            name = key.removeprefix("lifecycle.merge.") if ".merge." in key else key.rpartition(".")[2]
            notes.append(f"{name}{' <- ' if '.merge.' in key else '='}{phrases.clipped(value, 60)}")
    return "  ".join(notes)


def _changes(log: TurnLog, lang: Lang) -> Iterator[Line]:
    for visit in phrases.ends(list(visits(log))):
        if isinstance(visit, int):
            yield _more(0, visit, lang)
            continue
        yield Line(0, visit.advisor, _conduct(visit, lang))
        for change in visit.changes:
            yield Line(1, _WAYS[change.way](lang, part=PARTS[change.part](lang)), tone="quiet")
            yield from _entries(2, change.removed, lang, "- ", "bad")
            yield from _entries(2, change.added, lang, "+ ", "good")


def _conduct(visit: Visit, lang: Lang) -> str:
    if visit.inner_runs > 1:
        return Text("ran the inner chain {n} times", "把内层链执行了 {n} 次")(lang, n=visit.inner_runs)
    if visit.inner_runs:
        return "" if visit.changes else Text("nothing", "没有改动")(lang)
    if visit.outcome == "error":
        return Text("threw before calling the chain", "还没调用内层链就抛出了异常")(lang)
    return Text("answered without calling the chain", "没有调用内层链，自行作答")(lang)


def _entries(depth: int, entries: list[Record], lang: Lang, sign: str = "", tone: str = "") -> Iterator[Line]:
    for item in phrases.ends(entries):
        yield (
            _more(depth, item, lang)
            if isinstance(item, int)
            else Line(depth, sign + phrases.entry(item), tone=tone)
        )


def _wire(log: TurnLog, lang: Lang) -> Iterator[Line]:
    previous = None
    for numbered in phrases.ends(list(enumerate(log.exchanges, 1)), 10):
        if isinstance(numbered, int):
            yield _more(0, numbered, lang)
            continue
        number, exchange = numbered
        if exchange.request == previous:
            yield Line(0, f"{number}.", Text("the same request", "同一个请求")(lang))
        else:
            request = plain_request(exchange.request)
            messages = request.pop("messages")
            yield Line(0, f"{number}.", phrases.entry(request))
            yield from _entries(1, messages, lang)
        previous = exchange.request
        healthy = exchange.status == 200 and not exchange.broke
        yield Line(1, f"=> {phrases.reply(exchange, lang)}", tone="good" if healthy else "bad")


def _memory(memory: dict[str, list[Record]] | None, lang: Lang) -> list[Line]:
    lines = []
    for conversation in phrases.ends(list(memory or ()), 8):
        if isinstance(conversation, int):
            lines.append(_more(0, conversation, lang))
        elif memory:
            lines += [Line(0, conversation), *_entries(1, memory[conversation], lang)]
    return lines or [Line(0, phrases.shape(memory, lang), tone="quiet")]


def _caller(record: Record, lang: Lang) -> Iterator[Line]:
    outcome = record["outcome"]
    message = phrases.clipped(record["message"] or "", 400)
    yield Line(0, record["error"] or phrases.STATES[outcome](lang), message, _TONES.get(outcome, "good"))
    shown = ("text", "value", "callbacks", "waits", "stalled")
    yield from _entries(0, [{key: record[key]} for key in shown if record.get(key)], lang)


def _anomalies(turn: TurnRun, lang: Lang) -> Iterator[Line]:
    for finding in turn.findings:
        yield Line(0, finding.name, ANOMALIES[finding.name].meaning(lang), "bad")
        for event in finding.witness[-4:]:
            yield Line(1, phrases.event(event, turn.log, lang), tone="quiet")
