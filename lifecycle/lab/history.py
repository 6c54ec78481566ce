"""What an engine returns: one ordered history, and each turn's view of it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar

from msgspec import Struct

from lifecycle.core import events as ev
from lifecycle.core.events import AnyEvent
from lifecycle.core.hook import Span
from lifecycle.core.messages import Message
from lifecycle.lab.schema import Lab

E = TypeVar("E", bound=ev.Event)

MAX_EVENTS = 50_000  # in one turn; only nested retries that never succeed come near it


class History(Struct, kw_only=True):
    events: list[AnyEvent]
    # Spans are read out only when a view asks for them.
    spans: Callable[[int], list[Span]]
    # The framework's own sentences, each with the twin's words for the same thing.
    wording: dict[str, str] = {}
    # Steps of the schedule that could not be followed, by index.
    missed_cues: list[int] = []


class TurnLog:
    """One turn's events, with the lab and the history around them."""

    def __init__(self, lab: Lab, history: History, index: int) -> None:
        self.lab, self.history, self.index = lab, history, index
        self.turn = lab.turns[index]
        self.events: list[AnyEvent] = []

    def all(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]

    def done(self, name: str) -> Iterator[ev.MemoryOp]:
        """The memory reads or writes that succeeded."""
        return (op for op in self.memory_ops if op.name == name and not op.failed)

    def position(self, event: AnyEvent) -> int:
        return self._positions[id(event)]

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {id(event): at for at, event in enumerate(self.events)}

    @cached_property
    def memory_ops(self) -> list[ev.MemoryOp]:
        return self.all(ev.MemoryOp)

    @cached_property
    def written(self) -> list[tuple[ev.MemoryOp, Message]]:
        """Each message that went into memory, with its write."""
        return [(write, message) for write in self.done("memory.write") for message in write.messages]

    @cached_property
    def exchanges(self) -> list[ev.Exchange]:
        return self.all(ev.Exchange)

    @cached_property
    def entered(self) -> list[ev.Entered]:
        return self.all(ev.Entered)

    @cached_property
    def left(self) -> dict[int, ev.Left]:
        return {event.id: event for event in self.all(ev.Left)}

    @cached_property
    def started(self) -> ev.Started:
        return self.all(ev.Started)[0]

    @cached_property
    def ended(self) -> ev.Ended:
        return self.all(ev.Ended)[0]

    def inside(self, advisor: ev.Entered) -> list[ev.Entered]:
        """The advisors that this one called, in order."""
        return self._children.get(advisor.id, [])

    @cached_property
    def _children(self) -> dict[int | None, list[ev.Entered]]:
        children: dict[int | None, list[ev.Entered]] = {}
        for entered in self.entered:
            children.setdefault(entered.parent, []).append(entered)
        return children

    @cached_property
    def response(self) -> ev.ResponseView | None:
        """What came out of the chain in the caller's last read."""
        reads = self.all(ev.Sorted)
        last_read = self.events[self.position(reads[-1]) :] if reads else []
        outermost = next((event for event in last_read if isinstance(event, ev.Entered)), None)
        left = self.left.get(outermost.id) if outermost else None
        return left.response if left else None


def split(lab: Lab, history: History) -> list[TurnLog]:
    turns = [TurnLog(lab, history, index) for index in range(len(lab.turns))]
    for event in history.events:
        turns[event.turn].events.append(event)
    return turns
