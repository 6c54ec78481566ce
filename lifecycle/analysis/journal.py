"""What `serve` has seen: the latest requests, each with the anomalies that show on the wire."""

import asyncio
import time
from collections import Counter, OrderedDict, deque
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from msgspec import Struct

from lifecycle.analysis.anomalies import answers, memory, requests
from lifecycle.analysis.traces import Request
from lifecycle.core.events import Exchange
from lifecycle.core.wire import CompletionRequest
from lifecycle.lab.schema import Lab, Safeguard
from lifecycle.provider import rules
from lifecycle.provider.script import Reply
from lifecycle.provider.serving.playback import Pace
from lifecycle.provider.serving.sequence import Sequence
from lifecycle.provider.serving.server import Service

MAX_ENTRIES = 2_000
MAX_BYTES = 32 * 2**20  # of the requests that the entries hold


class Chat(Struct, frozen=True):
    """A chat request, entered on arrival. Its exchange fills up as the reply is sent."""

    number: int
    turn: int | None  # of the lab
    exchange: Exchange
    ending: str
    anomalies: list[str]


class Left(Struct, frozen=True):
    """The client closed the connection before the reply had ended."""

    number: int
    chunks: int


class Refused(Struct, frozen=True):
    status: int
    problem: str


class Entry(Struct, frozen=True):
    serial: int
    time: float
    size: int
    what: Chat | Left | Refused | Request


class Journal(Service):
    """Plays a lab, and keeps no header of any request. Another thread may call `since`."""

    def __init__(self, lab: Lab, pace: float = 0) -> None:
        self.requests = 0
        self.anomalies: Counter[str] = Counter()
        self._sequence = Sequence(lab)
        self._pace = partial(asyncio.sleep, pace) if pace else None
        self._blocked = [word for a in lab.all_advisors() if isinstance(a, Safeguard) for word in a.words]
        self._entries: deque[Entry] = deque()
        self._serial = self._size = 0
        self._playing: dict[Reply, int] = {}
        self._fragments: OrderedDict[int, None] = OrderedDict()  # hashes of the answers that were cut off

    def answer(self, request: CompletionRequest, size: int) -> tuple[Reply, Pace | None]:
        reply = self._sequence.answer(request)
        self._playing[reply] = self.requests = self.requests + 1
        exchange = reply.exchange
        if found := list(self._on_the_wire(exchange)):
            self.anomalies.update(found)
        turn = None if exchange.turn == self._sequence.healthy or exchange.rule else exchange.turn
        size += sum(len(frame.text) for frame in reply.frames)
        self.add(Chat(self.requests, turn, exchange, reply.ending, found), size)
        return reply, self._pace

    def ended(self, reply: Reply, *, client_left: bool) -> None:
        number, exchange = self._playing.pop(reply), reply.exchange
        if client_left and exchange.finish is None:
            self.add(Left(number, len(exchange.chunks)))
        if exchange.chunks and answers.cut(exchange):
            self._fragments[hash(exchange.text)] = None
            if len(self._fragments) > MAX_ENTRIES:
                self._fragments.popitem(last=False)
        elif self._fragments:
            self._fragments.pop(hash(exchange.text), None)

    def refused(self, status: int, problem: str) -> None:
        self.add(Refused(status, problem))

    def add(self, what: Chat | Left | Refused | Request, size: int = 0) -> None:
        self._serial += 1
        self._size += size
        self._entries.append(Entry(self._serial, time.time(), size, what))
        while len(self._entries) > MAX_ENTRIES or (self._size > MAX_BYTES and len(self._entries) > 1):
            self._size -= self._entries.popleft().size

    def since(self, serial: int = 0) -> list[Entry]:
        entries = list(self._entries)
        return entries[max(serial + 1 - entries[0].serial, 0) :] if entries else []

    def _on_the_wire(self, exchange: Exchange) -> Iterator[str]:
        """A request repeats what memory holds, so it shows what earlier turns left there."""
        request = exchange.request
        messages = request.messages
        if any(
            a.role == "user" == b.role
            for a, b in pairwise(m for m in messages if m.role == "user" or m.is_answer)
        ):
            yield memory.half_turn.name
        if list(memory.repeats(messages)):
            yield memory.duplicate_question.name
        if self._fragments and any(m.is_answer and hash(m.text) in self._fragments for m in messages):
            yield answers.fragment_stored.name
        if exchange.culprit is not None and any(m.role == "user" for m in messages[exchange.culprit + 1 :]):
            yield requests.poisoned_history.name
        for anomaly, culprits in (
            (requests.unpaired_tool_message, rules.unpaired(messages)),
            (requests.reasoning_lost, rules.missing_with_tools(request, self._sequence.provider.thoughts)),
            (requests.guard_bypassed, requests.holding(self._blocked, messages)),
        ):
            if next(culprits, None) is not None:
                yield anomaly.name
