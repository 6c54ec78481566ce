"""Answers that are cut, glued or lost between the provider and those who receive them."""

from lifecycle.analysis.anomalies.entry import Witnesses, in_one_turn
from lifecycle.core.events import AnyEvent, Exchange, Left, Sorted
from lifecycle.core.text import Text
from lifecycle.lab.history import TurnLog


@in_one_turn(
    Text("fragment stored", "残片入库"),
    Text("A cut-off or glued answer is stored as if whole.", "被截断或被拼接的回答被当作完整回答存了下来。"),
)
def fragment_stored(log: TurnLog) -> Witnesses:
    for write, message in log.written:
        replies = _replies(log.events[: log.position(write)]) if message.is_answer else []
        if not replies:
            continue
        text = message.text or ""
        sources = _sources(text, replies)
        # Text before a tool call belongs to the answer that follows it.
        glued = sum(not source.calls for source in sources) > 1
        if glued or any(map(cut, sources)):
            yield *sources, write
        elif _damaged(text, replies[-1], log):
            yield replies[-1], write


@in_one_turn(
    Text("answer lost", "回答丢失"),
    Text(
        "The provider finished an answer that memory never stored.", "模型已经答完，记忆却没有写入这个回答。"
    ),
)
def answer_lost(log: TurnLog) -> Witnesses:
    finished = [
        reply for reply in log.exchanges if reply.finish == "stop" and reply.chunks and not reply.calls
    ]
    if finished:
        at = log.position(finished[-1])
        remembering = any(log.position(read) < at for read in log.done("memory.read"))
        if remembering and not any(m.is_answer and log.position(write) > at for write, m in log.written):
            yield finished[-1], log.ended


@in_one_turn(
    Text("silent failure", "静默失败"),
    Text("The answer is incomplete and the caller sees success.", "回答不完整，调用方看到的却是成功。"),
)
def silent_failure(log: TurnLog) -> Witnesses:
    if log.ended.outcome != "ok" or not log.exchanges or (last := log.exchanges[-1]).status != 200:
        return
    if any(isinstance(event, Sorted) for event in log.events[log.position(last) :]):
        return  # the caller's last read never reached the provider
    # A typed view returns no text, so it is judged on the text that it was parsed from.
    text = log.ended.text if log.ended.value is None else last.text
    if not (last.calls or (text and last.chunks)) or (text and _damaged(text, last, log)):
        yield last, log.ended


def _replies(events: list[AnyEvent]) -> list[Exchange]:
    return [event for event in events if isinstance(event, Exchange) and event.status == 200]


def cut(reply: Exchange) -> bool:
    unfinished = reply.finish not in ("stop", "tool_calls", "tool_call")
    return reply.garbled or (unfinished and (reply.broke or not reply.calls))


def _sources(text: str, replies: list[Exchange]) -> list[Exchange]:
    """The replies that a text is made of, found from its end, because advisors append to it."""
    sources: list[Exchange] = []
    for reply in reversed(replies):
        if reply.chunks and (at := text.rfind(reply.text)) >= 0:
            sources.insert(0, reply)
            text = text[:at]
    return sources


def _came_through(reply: Exchange, log: TurnLog) -> bool:
    """The chain passed it outwards as an answer, so no advisor had an error to replace."""
    later = (event for event in log.events[log.position(reply) :] if isinstance(event, Left))
    return {left.outcome for left in later} == {"ok"}


def _damaged(text: str, reply: Exchange, log: TurnLog) -> bool:
    """The text is that of a reply that was cut, or of one that lost chunks on the way."""
    if cut(reply) and _came_through(reply, log):
        return True  # however an advisor has rewritten it
    if reply.text in text:
        return cut(reply) and bool(reply.chunks or not text)
    end = len(text)
    for chunk in reversed(reply.chunks):
        if text.endswith(chunk, 0, end):
            end -= len(chunk)
    return end == 0 and not reply.calls
