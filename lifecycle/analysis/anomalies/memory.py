"""Questions and answers that memory holds wrongly."""

from collections.abc import Iterator

from lifecycle.analysis.anomalies.entry import Witnesses, across_turns, first_sightings, in_one_turn
from lifecycle.chain.advisors.memory import DEFAULT_CONVERSATION
from lifecycle.core.events import MemoryOp
from lifecycle.core.messages import Message, Messages
from lifecycle.core.text import Text
from lifecycle.lab.history import TurnLog
from lifecycle.lab.schema import PromptMemory


@in_one_turn(
    Text("half a turn", "半轮对话"),
    Text("A stored question has no answer.", "记忆里存了问题，却没有对应的回答。"),
)
def half_turn(log: TurnLog) -> Witnesses:
    waiting: dict[str, tuple[MemoryOp, Message]] = {}
    # A tool that returns directly makes its result the answer.
    direct = log.ended.outcome == "ok" and any(exchange.calls for exchange in log.exchanges[-1:])
    for write, message in log.written:
        if message.role == "user":
            waiting[write.conversation] = write, message
        elif message.is_answer or (direct and message.results and write is log.written[-1][0]):
            waiting.pop(write.conversation, None)
    for write, question in waiting.values():
        if any(question in stored for stored in log.ended.memory.values()):
            yield write, log.ended


@across_turns(
    Text("question doubled", "问题重复"),
    Text(
        "A question is written twice in one turn, or stands twice in one request with no answer between.",
        "同一个问题在一轮里被写入两次，或在一个请求里出现两次且中间没有回答。",
    ),
)
def duplicate_question(logs: list[TurnLog]) -> Witnesses:
    for log in logs:
        first: dict[tuple[str, str | None], MemoryOp] = {}
        for write, message in log.written:
            if message.role == "user":
                if (earlier := first.setdefault((write.conversation, message.text), write)) is not write:
                    yield earlier, write
                yield from _doubled_in_the_system_text(log, message)
    yield from first_sightings(logs, lambda log, sent: repeats(sent.request.messages, _question(log)))


def repeats(messages: Messages, question: str | None = None) -> Iterator[int]:
    """The indexes of questions that stand again before any answer.

    Advisors extend only the last user message, so that one also counts as the `question` it began as.
    """
    waiting: set[str | None] = set()
    last = None
    for at, message in enumerate(messages):
        if message.role == "user":
            last = at if question in waiting and (message.text or "").startswith(question or "") else None
            if message.text in waiting:
                yield at
            waiting.add(message.text)
        elif message.is_answer and message.text:
            waiting.clear()
    if last is not None:
        yield last


def _question(log: TurnLog) -> str | None:
    return next((message.text for _, message in log.written if message.role == "user"), log.turn.user)


def _doubled_in_the_system_text(log: TurnLog, question: Message) -> Witnesses:
    """The prompt variant sends its history as text, where no message can be compared."""
    if log.exchanges and any(isinstance(one, PromptMemory) for one in log.lab.advisors_of(log.turn)):
        for read in log.done("memory.read"):
            if len(read.messages) in repeats((*read.messages, question)):
                yield read, log.exchanges[-1]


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
