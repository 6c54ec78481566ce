"""Answers that an output guardrail rejected, and that got out all the same."""

from lifecycle.analysis.anomalies.entry import Witnesses, in_one_turn
from lifecycle.core.events import Mark
from lifecycle.core.text import Text
from lifecycle.lab.history import TurnLog
from lifecycle.lab.interfaces import of_kind
from lifecycle.lab.schema import OutputGuard


@in_one_turn(
    Text("rejected answer stored", "被拒回答入库"),
    Text(
        "Memory keeps an answer that a guardrail rejected, and sends it with later turns.",
        "护栏拒绝的回答仍留在记忆里，并随后续轮次发给模型。",
    ),
)
def rejected_answer_stored(log: TurnLog) -> Witnesses:
    for write, message in log.written:
        if message.is_answer and message in log.ended.memory.get(write.conversation, ()):
            for check in _rejections(log, message.text or "", after=log.position(write)):
                yield write, check


@in_one_turn(
    Text("rejected answer delivered", "被拒回答送达"),
    Text("The caller receives text that a guardrail rejected.", "调用方收到了护栏已经拒绝的文本。"),
)
def rejected_answer_delivered(log: TurnLog) -> Witnesses:
    return ((check, log.ended) for check in _rejections(log, log.ended.text))


def _rejections(log: TurnLog, text: str, after: int = 0) -> list[Mark]:
    """The checks that ran, by guardrails that trip on this text."""
    guards = of_kind(log.lab, OutputGuard)
    names = {f"{guard.label}.check" for guard in guards if any(word in text for word in guard.words)}
    marks = log.events[after:] if names else ()
    return [mark for mark in marks if isinstance(mark, Mark) and mark.name in names and not mark.failed]
