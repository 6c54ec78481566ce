"""What `serve` has seen, as lines and as JSON."""

import time
from collections.abc import Iterator

from rich.text import Text as Styled

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.journal import Chat, Entry, Journal, Left, Refused
from lifecycle.core.text import Lang, Text
from lifecycle.lab.record import Record, plain_messages, plain_request
from lifecycle.views import phrases
from lifecycle.views.diagnosis import plain_request as plain_trace
from lifecycle.views.diagnosis import request_lines
from lifecycle.views.output import styled

_LISTENING = Text(
    "The scripted DeepSeek is at {url}. Ctrl-C stops it. Start your application with:",
    "脚本化的 DeepSeek 已在 {url} 就绪，按 Ctrl-C 停止。请用以下配置启动应用：",
)
_TRACES = Text("To have its traces diagnosed here too, add:", "如果还要在这里诊断它的 trace，请加上：")
_TURN = Text("turn {n}", "第 {n} 轮")
_STALLS = Text("stalls for {time}", "停顿 {time}")
_ENDINGS = {"reset": Text("resets the connection", "重置连接"), "hang": Text("hangs", "挂起")}
_RULE = Text("message {at} breaks rule {rule}", "第 {at} 条消息（从 0 起）违反规则 {rule}")
_LEFT = Text("the client left after {n} text chunks", "客户端在收到 {n} 个文本分片后离开")
_MISSED = Text("... {n:,} entries came too fast to show", "…… 有 {n:,} 条记录来得太快，未能显示")
_TOTAL = Text("Chat requests: {n:,}.", "聊天请求 {n:,} 个。")


def greeting(url: str, lang: Lang) -> list[Styled]:
    return [
        styled(_LISTENING(lang, url=url)),
        styled((f"  spring.ai.deepseek.base-url={url}", "bold")),
        styled(_TRACES(lang)),
        styled(f"  management.otlp.tracing.endpoint={url}/v1/traces"),
        styled("  management.tracing.sampling.probability=1.0"),
    ]


def entry_lines(entry: Entry, lang: Lang, *, verbose: bool = False) -> Iterator[Styled]:
    clock = (time.strftime("%H:%M:%S ", time.localtime(entry.time)), "dim")
    match what := entry.what:
        case Chat():
            messages = plain_messages(what.exchange.request.messages)
            question = next((message["user"] for message in reversed(messages) if "user" in message), "")
            mode = "stream" if what.exchange.stream else "call"
            shape = phrases.shape({"": messages}, lang)
            asked = f'#{what.number} {mode} [{shape}] "{phrases.clipped(question, 60)}"'
            healthy = what.exchange.status == 200 and what.ending == "complete"
            yield styled(clock, asked, " -> ", (_plan(what, lang), "green" if healthy else "yellow"))
            yield from (styled("    ", phrases.entry(message)) for message in messages if verbose)
            for name in what.anomalies:
                yield styled("  ! ", (name, "bold red"), "  ", ANOMALIES[name].meaning(lang))
        case Left():
            yield styled(clock, f"#{what.number} ", (_LEFT(lang, n=what.chunks), "yellow"))
        case Refused():
            yield styled(clock, (f"{what.status} {what.problem}", "red"))
        case _:
            yield from request_lines(what, lang)


def _plan(chat: Chat, lang: Lang) -> str:
    """What the provider is going to do. A request is shown as it arrives."""
    exchange = chat.exchange
    parts = (
        chat.turn is not None and _TURN(lang, n=chat.turn + 1),
        exchange.stalled and _STALLS(lang, time=phrases.duration(exchange.stalled, lang)),
        exchange.status,
        exchange.rule and _RULE(lang, at=exchange.culprit, rule=exchange.rule),
        chat.ending in _ENDINGS and _ENDINGS[chat.ending](lang),
    )
    return ", ".join(str(part) for part in parts if part)


def missed_line(count: int, lang: Lang) -> Styled:
    return styled((_MISSED(lang, n=count), "dim"))


def total_line(journal: Journal, lang: Lang) -> Styled:
    found = ", ".join(f"{name} {count:,}" for name, count in journal.anomalies.most_common())
    return styled(f"{_TOTAL(lang, n=journal.requests)} {found}".strip())


def plain_entry(entry: Entry) -> Record:
    match what := entry.what:
        case Chat(exchange=exchange):
            plain = {
                "kind": "request",
                "number": what.number,
                "mode": "stream" if exchange.stream else "call",
                **plain_request(exchange.request),
                "turn": None if what.turn is None else what.turn + 1,
                "status": exchange.status,
                "ending": what.ending,
                "rule": exchange.rule,
                "anomalies": what.anomalies,
            }
        case Left():
            plain = {"kind": "left", "number": what.number, "chunks": what.chunks}
        case Refused():
            plain = {"kind": "refused", "status": what.status, "problem": what.problem}
        case _:
            plain = {"kind": "trace", **plain_trace(what)}
    return {"time": round(entry.time, 3), **plain}
