"""Short phrases about a run, shared by the terminal, the map and the reports."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.matrix import Cell
from lifecycle.core import events as ev
from lifecycle.core.text import Lang, Text
from lifecycle.lab.files import LabFile
from lifecycle.lab.history import TurnLog
from lifecycle.lab.record import Record

T = TypeVar("T")

STATES = {
    "passed": Text("passed", "通过"),
    "failed": Text("failed", "失败"),
    "broken": Text("broken", "实验有误"),
    "skipped": Text("skipped", "跳过"),
    "unchecked": Text("unchecked", "未校验"),
    "not-applicable": Text("not applicable", "不适用"),
    "unreachable": Text("not reachable from outside", "无法从外部触发"),
    "timed-out": Text("still waiting at the limit", "到时限仍在等待"),
    "ok": Text("success", "成功"),
    "error": Text("error", "错误"),
    "cancelled": Text("cancelled", "已取消"),
    "open": Text("never ended", "未结束"),
}
SHAPE_KEY = Text(
    "Messages are written U (question), A (answer), C (tool call), T (tool result) and S (system). "
    "U+ carries a format instruction.",
    "消息的写法：U（问题）、A（回答）、C（工具调用）、T（工具结果）、S（系统消息）。U+ 表示带有格式说明。",
)


def title(file: LabFile, lang: Lang) -> str:
    return (file.lab.title_zh if lang == "zh" else "") or file.lab.title or file.name


def about(file: LabFile, lang: Lang) -> str:
    return " ".join(((file.lab.about_zh if lang == "zh" else "") or file.lab.about).split())


def code(anomaly: str) -> str:
    """An anomaly's initials, for a grid."""
    return "".join(word[0] for word in anomaly.split("-")).upper()


def titles(anomalies: list[str], lang: Lang) -> str:
    return Text(", ", "、")(lang).join(ANOMALIES[name].title(lang) for name in anomalies)


def clipped(text: str, most: int = 200) -> str:
    return text if len(text) <= most else f"{text[:most]}... ({len(text):,} characters)"


def ends(items: Sequence[T], most: int = 24) -> list[T | int]:
    """A long list as its two ends, with the number of items left out between them."""
    if len(items) <= most + 1:
        return list(items)
    return [*items[: most // 2], len(items) - most, *items[-most // 2 :]]


def entry(plain: Record) -> str:
    """A message, or a key with its value."""
    return ", ".join(f"{key}: {value(item)}" for key, item in plain.items())


def value(plain: Any) -> str:
    if isinstance(plain, dict):
        return f"{{{entry(plain)}}}"
    if isinstance(plain, list):
        items = ("..." if isinstance(item, int) else item for item in ends(list(map(value, plain))))
        return f"[{', '.join(items)}]"
    if isinstance(plain, bool):
        return str(plain).lower()
    return "null" if plain is None else clipped(str(plain)) or '""'


def shape(memory: dict[str, list[Record]] | None, lang: Lang) -> str:
    """What memory holds, one letter to a message. Several conversations are named."""
    if memory is None:
        return "?"
    shapes, named = [], len(memory) > 1
    for conversation, messages in memory.items():
        letters = [
            "C" if "tool_calls" in message else next(iter(message))[0].upper() + "+" * ("format" in message)
            for message in messages
        ]
        text = " ".join(f"..{item}.." if isinstance(item, int) else item for item in ends(letters, 8))
        shapes.append(f"{conversation[:12]}: {text}" if named else text)
    return "; ".join(shapes) or Text("nothing", "空")(lang)


def duration(seconds: float, lang: Lang) -> str:
    if seconds >= 120:
        return Text("{n} min", "{n} 分钟")(lang, n=round(seconds / 60))
    return Text("{n:g} s", "{n:g} 秒")(lang, n=round(seconds, 1))


def caller(record: Record, lang: Lang) -> str:
    """What the caller got, in a word."""
    if "endless-tool-loop" in record["anomalies"]:
        return Text("never returns", "永不返回")(lang)  # the error is the lab's own way to stop it
    return str(record["error"] or STATES[record["outcome"]](lang)).rpartition("$")[2]


def waited(record: Record) -> float:
    """An application's waits cannot be seen, so its caller's clock stands for them."""
    return float(record["seconds"] if record["waits"] is None else sum(record["waits"]) + record["stalled"])


def reply(exchange: ev.Exchange, lang: Lang) -> str:
    """What the provider did with a request."""
    parts = [str(exchange.status or Text("no response", "没有响应")(lang))]
    if exchange.stalled:
        parts.append(Text("after {time}", "等待 {time}")(lang, time=duration(exchange.stalled, lang)))
    if exchange.rule:
        parts.append(Text("breaks rule {rule}", "违反规则 {rule}")(lang, rule=exchange.rule))
    said = {
        "reasoning": exchange.reasoning,
        "text": exchange.text,
        "tool_calls": [call.name for call in exchange.calls],
        "finish": exchange.finish,
    }
    if said := {key: value for key, value in said.items() if value}:
        parts.append(entry(said))
    if exchange.broke:
        parts.append(Text("then the connection broke", "随后连接中断")(lang))
    return ", ".join(parts)


def event(event: ev.AnyEvent, log: TurnLog, lang: Lang) -> str:
    """One event of a witness."""
    match event:
        case ev.MemoryOp() | ev.StoreOp():
            what = f"{event.name} {event.conversation} [{' '.join(m.role for m in event.messages[-4:])}]"
        case ev.Site():
            what = event.name
        case ev.Exchange():
            number = next(at for at, one in enumerate(log.exchanges, 1) if one is event)
            what = Text("request {n} ({status})", "请求 {n}（{status}）")(lang, n=number, status=event.status)
        case ev.Sorted():
            what = " > ".join(name for name, _ in event.advisors)
        case ev.Entered():
            what = event.advisor
        case ev.Left() | ev.Ended():
            what = event.error[0].type if event.error else STATES[event.outcome](lang)
        case _:
            what = Text("memory before the turn", "本轮之前的记忆")(lang)
    return Text("turn {n}: {what}", "第 {n} 轮：{what}")(lang, n=event.turn + 1, what=what)


class Summary(NamedTuple):
    """A matrix cell in a row of words."""

    caller: str
    requests: str
    waited: str
    memory: str
    next_turn: str


SUMMARY_HEADS = (
    Text("The caller gets", "调用方得到"),
    Text("Requests", "请求数"),
    Text("Waited", "等待"),
    Text("Memory holds", "记忆内容"),
    Text("Next turn", "下一轮"),
)


def summary(cell: Cell, lang: Lang) -> Summary:
    if not cell.run or cell.status != "ran":
        return Summary(STATES[cell.status](lang), "", "", "", "")
    _, faulty, after = (turn.record for turn in cell.run.turns)
    refused = after["outcome"] == "ok" and "poisoned-history" in after["anomalies"]
    return Summary(
        caller(faulty, lang),
        str(len(faulty["requests"])),
        duration(waited(faulty), lang) if waited(faulty) else "",
        shape(faulty["memory"], lang),
        Text("refused", "被拒绝")(lang) if refused else caller(after, lang),
    )
