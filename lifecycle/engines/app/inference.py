"""Turns visits into a history. What a turn wrote to memory is what the next request has gained."""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from lifecycle.chain.advisors.memory import DEFAULT_CONVERSATION
from lifecycle.core import events as ev
from lifecycle.core.errors import Failure
from lifecycle.core.messages import Message, Messages, ToolCall
from lifecycle.engines.app.answers import Shape
from lifecycle.engines.app.tokens import Visit
from lifecycle.lab.history import History

CONTROL = "control"  # a conversation that is begun after the lab, to compare with


class Habits(Struct, frozen=True):
    """What two healthy turns showed of an endpoint."""

    shape: Shape
    shows_memory: bool
    requests: int  # for one turn
    model: str


class Sight(Struct, frozen=True):
    """What we know of a turn besides its events."""

    status: int | None  # that the caller got
    seconds: float
    # Whether its effect on memory was seen. If not, its events say nothing about memory.
    revealed: bool


class OutsideHistory(History, kw_only=True):
    """Its memory operations and tool runs are inferred, and it has no advisors, waits or spans."""

    sights: list[Sight]
    # After the last turn, a new conversation still reached the provider.
    control_passed: bool


def history_of(visits: list[Visit], turns: int, habits: Habits, error: str | None) -> OutsideHistory:
    """The visits after the first `turns` only serve to reveal what the others did."""
    control = any(visit.turn.conversation == CONTROL and visit.exchanges for visit in visits)
    history = OutsideHistory(events=[], spans=lambda _: [], sights=[], control_passed=control)
    memory: ev.Conversations = {}
    for visit in visits[:turns]:
        given = visit.turn.conversation
        name = DEFAULT_CONVERSATION if given is None else given
        rest = [other for other in visits[visit.index :] if other.turn.conversation == given]
        before, after = _held_before(rest, visits), _held_before(rest[1:], visits)
        memory = memory | {name: before} if before else memory
        events: list[ev.AnyEvent] = [ev.Started(memory=memory), *_exchanges(visit)]
        revealed = False
        if habits.shows_memory and before is not None and after is not None:
            revealed = True
            memory = {key: messages for key, messages in (memory | {name: after}).items() if messages}
            if after or given is not None:
                events.insert(1, ev.MemoryOp(name="memory.read", conversation=name, messages=before))
            for message in _gained(before, after):
                events.append(ev.MemoryOp(name="memory.write", conversation=name, messages=(message,)))
        ended = ev.Ended(text=_as_sent(habits.shape.text(visit.received), visits), memory=memory)
        if visit.gone.is_set():
            ended.outcome, ended.cancelled = "cancelled", True
        elif failure := visit.received.failure(error):
            ended.outcome, ended.error = "error", (Failure(failure, failure),)
        for event in (*events, ended):
            event.turn = visit.index
            history.events.append(event)
        history.sights.append(Sight(visit.received.status, visit.seconds, revealed))
    return history


def _held_before(conversation: list[Visit], visits: list[Visit]) -> Messages | None:
    """What memory held before the first of these visits. None if no request has shown it."""
    if not conversation:
        return None
    first = conversation[0]
    if first.recalled is not None:
        return tuple(replace(m, text=_as_sent(m.text, visits)) if m.is_answer else m for m in first.recalled)
    # It made no request, so take what a later one shows, up to its question.
    later = _held_before(conversation[1:], visits)
    return later and tuple(takewhile(lambda m: (first.turn.user or "") not in (m.text or ""), later))


def _gained(before: Messages, after: Messages) -> Iterator[Message]:
    old = Counter(before)
    for message in after:
        old[message] -= 1
        if old[message] < 0:
            yield message


def _as_sent(text: str | None, visits: list[Visit]) -> str:
    """An answer that has only been trimmed is still the answer that the provider sent."""
    sent = (exchange.text for visit in visits for exchange in visit.exchanges)
    return next((whole for whole in sent if whole.strip() == text), text or "")


def _exchanges(visit: Visit) -> Iterator[ev.Exchange | ev.ToolRan]:
    """A tool has run when its result first comes back."""
    asked: dict[str | None, ToolCall] = {}
    for exchange in visit.exchanges:
        for result in (result for message in exchange.request.messages for result in message.results):
            if call := asked.pop(result.id, None):
                yield ev.ToolRan(name=f"tool.{call.name}", input=call.arguments)
        yield exchange
        asked |= {call.id: call for call in exchange.calls}
