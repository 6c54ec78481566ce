"""The shape of a catalogue entry, and the decorators that turn a checker into one."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from lifecycle.core.events import AnyEvent
from lifecycle.core.text import Text
from lifecycle.lab.history import TurnLog

# The few events that prove an anomaly. It belongs to the turn of the last one.
Witness = tuple[AnyEvent, ...]
Witnesses = Iterator[Witness]
Check = Callable[[list[TurnLog]], Witnesses]


class Anomaly(Struct, frozen=True):
    name: str
    title: Text
    meaning: Text
    check: Check


class Finding(Struct, frozen=True):
    name: str
    witness: Witness


def across_turns(title: Text, meaning: Text) -> Callable[[Check], Anomaly]:
    """The anomaly is named after its checker."""
    return lambda check: Anomaly(check.__name__.replace("_", "-"), title, meaning, check)


def in_one_turn(title: Text, meaning: Text) -> Callable[[Callable[[TurnLog], Witnesses]], Anomaly]:
    def entry(check: Callable[[TurnLog], Witnesses]) -> Anomaly:
        def each(logs: list[TurnLog]) -> Witnesses:
            return (witness for log in logs for witness in check(log))

        return Anomaly(check.__name__.replace("_", "-"), title, meaning, each)

    return entry
