"""Requests that should not have been sent as they were, or were refused for what is stored."""

from collections.abc import Iterator

from lifecycle.analysis.anomalies.entry import Witnesses, across_turns, first_sightings, identity, in_one_turn
from lifecycle.chain.advisors.safeguard import SafeGuardAdvisor, blocked_word
from lifecycle.core.events import Exchange
from lifecycle.core.messages import Messages
from lifecycle.core.text import Text
from lifecycle.lab.history import TurnLog
from lifecycle.provider import rules
from lifecycle.provider.script import learn, seeded_thoughts


@in_one_turn(
    Text("history poisoned", "历史被污染"),
    Text(
        "This turn is harmless, and fails or is refused because of what is stored.",
        "这一轮本身无害，却因为已存的历史而失败或被拒绝。",
    ),
)
def poisoned_history(log: TurnLog) -> Witnesses:
    stored = log.started.memory.values()
    for exchange in log.exchanges if log.ended.error else ():
        if exchange.culprit is not None:
            culprit = identity(exchange.request.messages[exchange.culprit])
            if any(identity(message) == culprit for messages in stored for message in messages):
                yield log.started, exchange
    for guard in log.entered:
        if guard.advisor == SafeGuardAdvisor.name and not log.inside(guard):
            words = log.lab.blocked_words(log.turn)
            harmless = blocked_word(words, log.entered[0].request.messages) is None
            for read in log.done("memory.read") if harmless else ():
                if blocked_word(words, log.started.memory.get(read.conversation, ())) is not None:
                    yield read, guard


@across_turns(
    Text("tool message unpaired", "工具消息不成对"),
    Text(
        "A request holds a tool call without its result, or the reverse.",
        "请求里有工具调用却没有结果，或有结果却没有调用。",
    ),
)
def unpaired_tool_message(logs: list[TurnLog]) -> Witnesses:
    return first_sightings(logs, lambda _, exchange: rules.unpaired(exchange.request.messages))


@across_turns(
    Text("reasoning lost", "推理内容丢失"),
    Text(
        "A request offers tools and repeats an answer without the reasoning that it came with.",
        "请求带着工具，回传的回答却缺少它原有的推理内容。",
    ),
)
def reasoning_lost(logs: list[TurnLog]) -> Witnesses:
    if not any("tools" in exchange.request.options for log in logs for exchange in log.exchanges):
        return
    thoughts = seeded_thoughts(logs[0].lab)

    def culprits(_: TurnLog, exchange: Exchange) -> list[int]:
        missing = list(rules.missing_with_tools(exchange.request, thoughts))
        learn(thoughts, exchange)
        return missing

    yield from first_sightings(logs, culprits)


@across_turns(
    Text("guard bypassed", "防护被绕过"),
    Text("Blocked text reached the provider.", "被禁止的文本到达了模型服务。"),
)
def guard_bypassed(logs: list[TurnLog]) -> Witnesses:
    return first_sightings(
        logs, lambda log, sent: holding(log.lab.blocked_words(log.turn), sent.request.messages)
    )


def holding(words: list[str], messages: Messages) -> Iterator[int]:
    """The indexes of the messages that hold one of these words."""
    for at, message in enumerate(messages if words else ()):
        texts = [message.text or "", *(result.text or "" for result in message.results)]
        if any(word in text for word in words for text in texts):
            yield at
