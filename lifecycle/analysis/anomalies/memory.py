"""Questions and answers that memory holds wrongly."""

from itertools import takewhile

from lifecycle.analysis.anomalies.entry import Witnesses, in_one_turn
from lifecycle.chain.advisors.memory import DEFAULT_CONVERSATION
from lifecycle.core.events import MemoryOp
from lifecycle.core.messages import Message, Messages
from lifecycle.core.text import Text
from lifecycle.lab.history import TurnLog


@in_one_turn(
    Text("half a turn", "半轮对话"),
    Text("A stored question has no answer.", "记忆里存了问题，却没有对应的回答。"),
)
def half_turn(log: TurnLog) -> Witnesses:
    waiting: dict[str, tuple[MemoryOp, Message]] = {}
    for write, message in log.written:
        if message.role == "user":
            waiting[write.conversation] = write, message
        elif message.is_answer:
            waiting.pop(write.conversation, None)
    for write, question in waiting.values():
        if any(question in stored for stored in log.ended.memory.values()):
            yield write, log.ended


@in_one_turn(
    Text("question doubled", "问题重复"),
    Text(
        "A question is written twice in one turn, or stands twice in one request with no answer between.",
        "同一个问题在一轮里被写入两次，或在一个请求里出现两次且中间没有回答。",
    ),
)
def duplicate_question(log: TurnLog) -> Witnesses:
    first: dict[tuple[str, str | None], MemoryOp] = {}
    for write, message in log.written:
        if (
            message.role == "user"
            and (earlier := first.setdefault((write.conversation, message.text), write)) is not write
        ):
            yield earlier, write
    yield from ((exchange,) for exchange in log.exchanges if asked_twice(exchange.request.messages))


def asked_twice(messages: Messages) -> bool:
    unanswered = takewhile(lambda message: not (message.is_answer and message.text), reversed(messages))
    last, *others = [message.text or "" for message in unanswered if message.role == "user"] or [""]
    # A format instruction is added to the last copy only, on a line of its own.
    return any(last == other or last.startswith(f"{other}\n") for other in others)


@in_one_turn(
    Text("answer misfiled", "回答存错会话"),
    Text("An answer is stored under another conversation.", "回答被存进了另一个会话。"),
)
def stray_answer(log: TurnLog) -> Witnesses:
    reads = {read.conversation: read for read in log.done("memory.read")}
    for write, message in log.written:
        if message.is_answer and reads and write.conversation not in reads:
            yield *reads.values(), write


@in_one_turn(
    Text("shared default history", "共用默认历史"),
    Text("Memory fell back to the shared default history.", "没有会话 ID，记忆退回到所有人共用的默认历史。"),
)
def no_conversation_id(log: TurnLog) -> Witnesses:
    if log.turn.conversation != DEFAULT_CONVERSATION:
        yield from ((read,) for read in log.done("memory.read") if read.conversation == DEFAULT_CONVERSATION)
