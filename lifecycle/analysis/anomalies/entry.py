"""The shape of a catalogue entry, the decorators that make one, and what checkers share."""

from collections.abc import Callable, Hashable, Iterable, Iterator

from msgspec import Struct

from lifecycle.core.events import AnyEvent, Exchange
from lifecycle.core.messages import Message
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


def first_sightings(logs: list[TurnLog], culprits: Callable[[TurnLog, Exchange], Iterable[int]]) -> Witnesses:
    """History is sent again and again, so a bad message in it counts only where it is first seen."""
    seen: set[Hashable] = set()
    for log in logs:
        for exchange in log.exchanges:
            messages = exchange.request.messages
            found = {at: identity(messages[at]) for at in culprits(log, exchange)}
            # The last message is no history: it is new, even if its text is not.
            if len(messages) - 1 in found or not seen.issuperset(found.values()):
                seen.update(found.values())
                yield (exchange,)


def identity(message: Message) -> Hashable:
    """The same for a message in the store and on the wire."""
    ids = [call.id for call in message.calls] or [result.id for result in message.results]
    return message.role, ids[0] if ids else message.text or ""
