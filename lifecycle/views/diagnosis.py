"""Diagnosed requests and their summary, for the terminal and as JSON."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any

import msgspec
from rich.text import Text as Line

from lifecycle.analysis.traces import Damage, Request, Summary
from lifecycle.analysis.traces.spans import Span
from lifecycle.analysis.traces.wording import UNKNOWN, meaning
from lifecycle.core.events import TERMINALS
from lifecycle.core.text import Lang, Text
from lifecycle.views.output import Part, print_lines, styled, write_json

SHOWN = 100  # requests shown in full; after them, only each new kind of failure

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_COLOURS = {"ok": "green", "error": "red", "cancelled": "yellow"}
_WORDS = {
    "ok": Text("ok", "成功"),
    "error": Text("error", "出错"),
    "cancelled": Text("cancelled", "已取消"),
    "seen": Text("seen", "可见"),
    "inferred": Text("inferred", "推断"),
}
_CONVERSATION = Text("conversation {id}", "会话 {id}")
_ORDER = Text("order {order}", "顺序 {order}")
_TOKENS = Text("{count} tokens so far", "累计 {count} token")
_NO_RESPONSE = Text("no response", "没有响应")
_TOOL = Text("tool {name}", "工具 {name}")
_CLEAN = Text("No findings.", "没有发现问题。")
_CANNOT_TELL = Text("The spans cannot tell:", "无法从 span 得知：")
_TOTAL = Text(
    "Chat requests: {requests:,}. With findings: {affected:,}.",
    "聊天请求 {requests:,} 个，其中 {affected:,} 个有问题。",
)
_HIDDEN = Text(
    "Not shown above: {count:,}. Add --all to see them.", "另有 {count:,} 个未显示。加上 --all 可查看全部。"
)
_NOTHING = Text(
    "No chat request was found in these traces. Spring AI writes its spans when the application has a "
    "tracing bridge. Boot samples one request in ten unless management.tracing.sampling.probability is set.",
    "这些 trace 里没有聊天请求。应用配置了 tracing bridge 后 Spring AI 才会写出 span；"
    "若未设置 management.tracing.sampling.probability，Boot 只采样十分之一的请求。",
)


def request_lines(request: Request, lang: Lang) -> list[Line]:
    began = _EPOCH + timedelta(microseconds=request.root.start // 1000)
    about = [f"{began:%Y-%m-%d %H:%M:%S}Z"]
    if request.conversation is not None:
        about.append(_CONVERSATION(lang, id=request.conversation))
    outcome = (_WORDS[request.outcome](lang), _COLOURS[request.outcome])
    lines = [styled((f"trace {request.trace_id}", "bold"), f"  {'  '.join(about)}  ", outcome)]
    lines += [styled("  " * min(depth + 1, 50), *_step(span, lang)) for depth, span in request.steps]
    for finding in request.findings:
        subject = f" {finding.subject}" if finding.subject else ""
        certainty = f" ({_WORDS[finding.certainty](lang)})  "
        lines.append(
            styled("  ! ", (finding.name, "bold red"), subject, certainty, meaning(finding.name)(lang))
        )
    return lines if request.findings else [*lines, styled(("  " + _CLEAN(lang), "green"))]


def _step(span: Span, lang: Lang) -> list[Part]:
    name, details = span.name, []
    if span.role == "client":
        name = f"ChatClient.{span.name}()"
    elif span.role == "advisor":
        details = [_ORDER(lang, order=span.value)] if span.value and name not in TERMINALS else []
    elif span.role == "model":
        details = [span.value or "", _TOKENS(lang, count=span.tokens) if span.tokens else ""]
        details += [_NO_RESPONSE(lang)] if span.tokens is None else []
    elif span.role == "http":
        name = f"HTTP {span.name or _NO_RESPONSE(lang)}"
    elif span.role == "tool":
        name = _TOOL(lang, name=name)
    details.append(f"{max(0, span.end - span.start) / 1e6:,.1f} ms")
    parts: list[Part] = [name, ("  " + ", ".join(filter(None, details)), "dim")]
    if span.error is not None:
        # The message stands once, where the error began.
        passed_on = bool(span.inner) and span.inner[-1].message == span.message
        message = "" if passed_on or not span.message else f": {span.message}"
        parts.append((f"  {span.error or _WORDS['error'](lang)}{message}", "red"))
    return parts


def summary_lines(summary: Summary, lang: Lang, hidden: int = 0) -> list[Line]:
    if not summary.requests:
        return [styled(_NOTHING(lang))]
    total = _TOTAL(lang, requests=summary.requests, affected=summary.affected)
    lines = [styled((total, "bold"), f" {_HIDDEN(lang, count=hidden)}" if hidden else "")]
    width, digits = max(map(len, summary.findings), default=0), len(f"{summary.requests:,}") + 2
    for name, count in summary.ranked():
        certainty = _WORDS["seen" if name in summary.seen else "inferred"](lang)
        rest = f"  {certainty:{8 if lang == 'en' else 2}}  {meaning(name)(lang)}"
        lines.append(styled(f"{count:{digits},}  ", (f"{name:{width}}", "red"), rest))
    if summary.unknown:
        lines += [styled(), styled((_CANNOT_TELL(lang), "bold"))]
        lines += [
            styled(f"{n:{digits},}  {UNKNOWN[name](lang)}") for name, n in summary.unknown.most_common()
        ]
    return lines


def print_diagnosis(requests: Iterable[Request], lang: Lang, *, everything: bool = False) -> Summary:
    summary, hidden = Summary(), 0
    for request in requests:
        if summary.add(request) or everything or summary.requests <= SHOWN:
            print_lines([*request_lines(request, lang), styled()])
        else:
            hidden += 1
    print_lines(summary_lines(summary, lang, hidden))
    return summary


def plain_request(request: Request) -> dict[str, Any]:
    start = request.root.start
    return {
        "trace_id": request.trace_id,
        "mode": request.mode,
        "conversation": request.conversation,
        "outcome": request.outcome,
        "findings": [
            {"name": f.name, "certainty": f.certainty, "subject": f.subject} for f in request.findings
        ],
        "unknown": request.unknown,
        "steps": [
            {
                "depth": depth,
                "kind": span.role,
                "name": span.name,
                "start_us": (span.start - start) // 1000,
                "end_us": (span.end - start) // 1000,
                "error": span.error,
            }
            for depth, span in request.steps
        ],
    }


def print_diagnosis_json(requests: Iterable[Request], damaged: list[Damage], lang: Lang) -> Summary:
    """One document, written as it is made, with a request on each line. `damaged` is read last."""
    summary, rest = Summary(), iter(requests)
    lead, encode = b'{"requests": [\n', msgspec.json.Encoder().encode
    while batch := list(islice(rest, 200)):
        for request in batch:
            summary.add(request)
        write_json(lead + b",\n".join([encode(plain_request(request)) for request in batch]))
        lead = b",\n"
    end = {
        "summary": [
            {"name": name, "requests": n, "meaning": meaning(name)(lang)} for name, n in summary.ranked()
        ],
        "unknown": [
            {"name": name, "requests": n, "meaning": UNKNOWN[name](lang)}
            for name, n in summary.unknown.most_common()
        ],
        "damaged": damaged,
    }
    write_json((b"" if summary.requests else lead) + b"\n]," + msgspec.json.format(encode(end))[1:] + b"\n")
    return summary
