"""Telling apart the mechanisms behind one anomaly, by the events that witness it."""

from collections.abc import Callable
from typing import NamedTuple

from lifecycle.analysis.anomalies import Finding
from lifecycle.analysis.anomalies.entry import Witness
from lifecycle.analysis.runs import LabRun
from lifecycle.core.events import Entered, Exchange, Mark, Sorted
from lifecycle.core.text import Text
from lifecycle.lab.history import TurnLog


class Cause(NamedTuple):
    """Runs with one cause make one finding."""

    anomaly: str
    mechanism: int | None  # an index into `MECHANISMS`


class Mechanism(NamedTuple):
    anomaly: str
    holds: Callable[[TurnLog, Witness], bool]
    title: Text
    why: Text


def _retried(log: TurnLog, witness: Witness) -> bool:
    """Within one read, a new attempt began between the first event and the last."""
    between = log.events[log.position(witness[0]) : log.position(witness[-1])]
    attempts = (event for event in between if isinstance(event, Mark) and event.name.endswith(".attempt"))
    return any(attempts) and not any(isinstance(event, Sorted) for event in between)


def _glued(log: TurnLog, witness: Witness) -> bool:
    answers = [event for event in witness if isinstance(event, Exchange) and not event.calls]
    return len(answers) > 1 and _retried(log, witness)


def _read_again(log: TurnLog, witness: Witness) -> bool:
    return sum(isinstance(event, Sorted) for event in log.events[: log.position(witness[-1])]) > 1


def _refused(log: TurnLog, witness: Witness) -> bool:
    return isinstance(witness[-1], Entered)


def _in_a_tool_round(log: TurnLog, witness: Witness) -> bool:
    sent = witness[-1].request.messages if isinstance(witness[-1], Exchange) else ()
    last = max((at for at, message in enumerate(sent) if message.role == "user"), default=0)
    # The copy of the question follows a tool call of this very turn.
    calls = [call for exchange in log.exchanges for call in exchange.calls]
    return last > 0 and any(call in calls for call in sent[last - 1].calls) and sent[-1].role == "tool"


def _evicted_call(log: TurnLog, witness: Witness) -> bool:
    full = (read.messages for read in log.done("memory.read") if len(read.messages) >= log.lab.memory.window)
    return any([m.role for m in messages if m.role != "system"][:1] == ["tool"] for messages in full)


def _in_a_result(log: TurnLog, witness: Witness) -> bool:
    words = log.lab.blocked_words(log.turn)
    sent = witness[-1].request.messages if isinstance(witness[-1], Exchange) else ()
    return any(word in result.text for m in sent for result in m.results for word in words)


_RUNS_AGAIN = Text(
    "Nothing caches a response, and an advisor that copies the chain lets each read run it again",
    "响应不会被缓存，而会复制链的 Advisor 让每次读取都能再执行一遍",
)

# The first that holds is the one. An anomaly with none is explained by its catalogue entry.
MECHANISMS = [
    Mechanism(
        "half-turn",
        lambda log, witness: True,
        Text("A failure leaves half a turn", "失败留下半轮对话"),
        Text(
            "Memory stores the question before the model answers, and nothing takes it back",
            "记忆在模型回答之前就存下了问题，之后没有任何步骤撤销它",
        ),
    ),
    Mechanism(
        "poisoned-history",
        _refused,
        Text("The guard poisons the conversation", "防护毒化了会话"),
        Text(
            "Memory stores the blocked text, and the guard inside it then finds that text in the history",
            "记忆存下了被禁止的文本，位于其内层的防护之后每次都会在历史里发现它",
        ),
    ),
    Mechanism(
        "poisoned-history",
        _evicted_call,
        Text("A full window gets the conversation refused", "窗口满了之后会话被拒绝"),
        Text(
            "The window has cut a tool round in two, and the provider refuses a history with half of one",
            "窗口把一次工具调用切成了两半，而模型服务拒绝只含一半的历史",
        ),
    ),
    Mechanism(
        "unpaired-tool-message",
        _evicted_call,
        Text("The window orphans a tool result", "窗口留下孤立的工具结果"),
        Text(
            "The window evicts messages one by one, so it drops a tool call and keeps its result",
            "窗口逐条淘汰消息，于是丢掉了工具调用，却留下了它的结果",
        ),
    ),
    Mechanism(
        "duplicate-question",
        _retried,
        Text("A retry doubles the question", "重试让问题重复"),
        Text(
            "The retry is outside memory, so each attempt stores the question again",
            "重试位于记忆外层，每次尝试都会再存一遍问题",
        ),
    ),
    Mechanism(
        "duplicate-question",
        _in_a_tool_round,
        Text("The tool loop doubles the question", "工具循环让问题重复"),
        Text(
            "Memory is inside the loop, and adds the stored question to a round that already has it",
            "记忆位于循环内层，把已存的问题加到了本就带着它的那一轮请求里",
        ),
    ),
    Mechanism(
        "duplicate-question",
        _read_again,
        Text("A second read doubles the question", "第二次读取让问题重复"),
        _RUNS_AGAIN,
    ),
    Mechanism(
        "fragment-stored",
        _glued,
        Text("A stream retry glues two answers together", "流的重试把两个回答粘在一起"),
        Text(
            "The retry cannot take back the chunks that it sent on, so both attempts make one answer",
            "重试收不回已经发出的分片，两次尝试于是拼成了一个回答",
        ),
    ),
    Mechanism(
        "tool-repeated",
        _retried,
        Text("A retry runs a tool again", "重试让工具再次执行"),
        Text(
            "The retry starts again from the question, so the model asks for the tool again",
            "重试从问题重新开始，模型于是再次要求调用工具",
        ),
    ),
    Mechanism(
        "tool-repeated",
        _read_again,
        Text("A second read runs a tool again", "第二次读取让工具再次执行"),
        _RUNS_AGAIN,
    ),
    Mechanism(
        "error-masked",
        _read_again,
        Text("A second read hides the real error", "第二次读取掩盖了真正的错误"),
        Text(
            "The first read used up the chain, so reading again fails for that reason alone",
            "第一次读取已经耗尽了链，再次读取只会因此而失败",
        ),
    ),
    Mechanism(
        "guard-bypassed",
        _in_a_result,
        Text("A tool result gets past the guard", "工具结果绕过了防护"),
        Text(
            "The guard reads the text of messages, and never what a tool returned",
            "防护只检查消息的文本，从不检查工具返回的内容",
        ),
    ),
    Mechanism(
        "guard-bypassed",
        _read_again,
        Text("A second read gets past the guard", "第二次读取绕过了防护"),
        Text(
            "The refusal used up the chain only as far as the guard, so the next read starts behind it",
            "拒绝只把链消耗到防护为止，下一次读取便从防护之后开始",
        ),
    ),
]


def cause_of(log: TurnLog, finding: Finding) -> Cause:
    for at, mechanism in enumerate(MECHANISMS):
        if mechanism.anomaly == finding.name and mechanism.holds(log, finding.witness):
            return Cause(finding.name, at)
    return Cause(finding.name, None)


def causes_in(run: LabRun) -> tuple[Cause, ...]:
    return tuple(dict.fromkeys(cause_of(turn.log, one) for turn in run.turns for one in turn.findings))
