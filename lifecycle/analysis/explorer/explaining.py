"""A finding in three sentences: what set it off, why it happens, and what the smallest lab recorded."""

from msgspec.structs import replace

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.explorer.causes import MECHANISMS, Cause, cause_of
from lifecycle.analysis.explorer.shots import Scene, Shot
from lifecycle.analysis.explorer.shrinking import expecting
from lifecycle.analysis.faults import FAULTS
from lifecycle.analysis.runs import LabRun
from lifecycle.core.events import Exchange
from lifecycle.core.messages import Message, Messages
from lifecycle.core.text import Text, filled
from lifecycle.lab.schema import Lab

_SHOTS = {
    "event": Text("the step {name} throws", "步骤 {name} 抛出异常"),
    "before": Text("an advisor ({name}) throws on the way in", "一个 Advisor（{name}）在进入时抛出异常"),
    "after": Text("an advisor ({name}) throws on the way out", "一个 Advisor（{name}）在返回时抛出异常"),
    "reset": Text("the connection breaks", "连接中断"),
    "close": Text("the stream closes cleanly before its end", "流在结束前正常关闭"),
    "drop": Text("one chunk cannot be read", "有一个分片无法解析"),
    "cancel": Text("the caller cancels", "调用方取消"),
    "blocked-answer": Text("the model's answer holds a blocked word", "模型的回答里含有敏感词"),
    "blocked-result": Text("a tool's result holds a blocked word", "工具的结果里含有敏感词"),
    "asks-again": Text("the caller asks again", "调用方再问一次"),
    "long": Text("the conversation outgrows the window", "会话超出了窗口"),
    "long-with-error": Text("one turn of a long conversation fails", "长会话中有一轮失败"),
}
_MID_ANSWER = Text("{what} in mid-answer", "回答到一半{what}")
_AFTER_TOOL = Text("{what} after a tool has run", "工具执行之后{what}")
_THEN = Text("{first}, and {second}", "{first}，并且{second}")
_NO_FAULT = Text("nothing goes wrong", "没有任何故障")
_TOOL_ROUND = Text("the model calls a tool", "模型调用工具")
_OVERLAP = Text("two turns of one conversation overlap", "同一会话的两轮并发")

_STORY = Text("{trigger}, on {mode}. {why}. {evidence}.", "在 {mode} 上，{trigger}。{why}。{evidence}。")
_SENT = Text("Turn {turn} sends {messages}", "第 {turn} 轮发出 {messages}")
_STORED = Text("{got}, and memory holds {messages}", "{got}，记忆里是 {messages}")
_GOT = Text("In turn {turn} the caller gets {what}", "第 {turn} 轮调用方得到 {what}")
_ENDLESS = Text(
    "Turn {turn} is still going after {requests} requests", "第 {turn} 轮发出 {requests} 个请求后仍未结束"
)
_ROLES = {"system": "S", "user": "U", "assistant": "A", "tool": "T"}


def trigger_of(scene: Scene) -> Text:
    if scene.schedule:
        return _OVERLAP
    texts = [_shot(shot) for shot in scene.shots]
    if scene.tool and all(shot.kind.startswith("long") for shot in scene.shots):
        texts.insert(0, _TOOL_ROUND)
    return filled(_THEN, first=texts[0], second=texts[1]) if texts[1:] else texts[0] if texts else _NO_FAULT


def _shot(shot: Shot) -> Text:
    if shot.kind == "fault":
        summary = FAULTS[shot.name].summary
        text = summary._replace(en=summary.en[0].lower() + summary.en[1:])
    else:
        text = filled(_SHOTS[shot.kind], name=shot.name)
    if shot.kind == "reset" and shot.at:
        text = filled(_MID_ANSWER, what=text)
    return filled(_AFTER_TOOL, what=text) if shot.when == "tool-result" else text


def explained(cause: Cause, scene: Scene, run: LabRun) -> Lab:
    """The lab of this run, with a title and the explanation."""
    entry = ANOMALIES[cause.anomaly]
    title = _capital(entry.title)
    why = Text(entry.meaning.en.rstrip("."), entry.meaning.zh.rstrip("。"))
    if cause.mechanism is not None:
        *_, title, why = MECHANISMS[cause.mechanism]
    about = filled(
        _STORY, mode=scene.mode, trigger=_capital(trigger_of(scene)), why=why, evidence=_evidence(cause, run)
    )
    return replace(expecting(run), title=title.en, title_zh=title.zh, about=about.en, about_zh=about.zh)


def _capital(text: Text) -> Text:
    return text._replace(en=text.en[0].upper() + text.en[1:])


def _evidence(cause: Cause, run: LabRun) -> Text:
    turn, witness = next((t, f.witness) for t in run.turns for f in t.findings if cause_of(t.log, f) == cause)
    number, ended = turn.log.index + 1, turn.log.ended
    if len(witness) == 1 and isinstance(witness[0], Exchange) and not witness[0].gave_up:
        return filled(_SENT, turn=number, messages=_listed(witness[0].request.messages))
    got = filled(_GOT, turn=number, what=ended.error[0].type if ended.error else _quoted(ended.text))
    if cause.anomaly == "endless-tool-loop":  # its error is the lab's own way to stop it
        got = filled(_ENDLESS, turn=number, requests=len(turn.log.exchanges))
    memory = (run.turns[-1].log.ended if run.file.lab.schedule else ended).memory
    if not memory:
        return got
    stored = [f"{name}: " * (len(memory) > 1) + _listed(messages) for name, messages in memory.items()]
    return filled(_STORED, got=got, messages="; ".join(stored))


def _listed(messages: Messages) -> str:
    return "[" + ", ".join(["…"] * (len(messages) > 6) + [_brief(message) for message in messages[-6:]]) + "]"


def _brief(message: Message) -> str:
    if message.calls:
        return f"C({', '.join(str(call.name) for call in message.calls)})"
    return "T" if message.role == "tool" else f"{_ROLES[message.role]} {_quoted(message.text or '')}"


def _quoted(text: str) -> str:
    return f'"{text[:40]}{"…" * (len(text) > 40)}"'
