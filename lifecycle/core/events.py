"""The typed events that make up a history. Every engine reports in these terms."""

from typing import Any, Literal

from msgspec import Struct

from lifecycle.core.errors import Failure
from lifecycle.core.messages import Messages, ToolCall, Usage

Outcome = Literal["ok", "error", "cancelled"]
TERMINALS = ("call", "stream")  # the names of the advisors that call the model
Conversations = dict[str, Messages]


class RequestView(Struct, frozen=True):
    """A request as an advisor or the provider receives it. Options hold only what is set."""

    messages: Messages
    options: dict[str, Any]
    context: dict[str, str] = {}


class ResponseView(Struct, frozen=True):
    """A response as an advisor returns it; on a stream, the aggregate."""

    messages: Messages
    finish: str | None
    usage: Usage
    context: dict[str, str]


class Event(Struct, kw_only=True, tag=True):
    turn: int = 0


class Site(Event, kw_only=True):
    """A named step, where a lab can inject a fault or pause a turn."""

    name: str
    failed: bool = False
    injected: bool = False


class Mark(Site, kw_only=True):
    """An advisor's own event, such as `audit.before`, or `http`. An observer adds what it saw."""

    seen: RequestView | None = None


class MemoryOp(Site, kw_only=True):
    """`memory.read` or `memory.write`: a call of `ChatMemory.get` or `add`."""

    conversation: str
    messages: Messages = ()


class StoreOp(Site, kw_only=True):
    """`store.read`, `store.save` or `store.insert`: what a memory write does to the repository."""

    conversation: str
    messages: Messages = ()


class ToolRan(Site, kw_only=True):
    input: str | None = None
    context: dict[str, str] = {}


class Started(Event, kw_only=True):
    memory: Conversations


class Sorted(Event, kw_only=True):
    """The caller started the chain. These are its advisors for this mode, as (name, order)."""

    advisors: tuple[tuple[str, int], ...]


class Entered(Event, kw_only=True):
    id: int
    parent: int | None = None
    advisor: str
    order: int
    request: RequestView


class Left(Event, kw_only=True):
    id: int
    outcome: Outcome
    response: ResponseView | None = None
    error: tuple[Failure, ...] = ()


class Exchange(Event, kw_only=True):
    """A request that reached the provider, and as much of the reply as was sent."""

    request: RequestView
    stream: bool
    status: int | None = None
    chunks: list[str] = []
    reasoning: str = ""
    calls: list[ToolCall] = []
    finish: str | None = None
    broke: bool = False
    garbled: bool = False  # a part of it was not JSON
    stalled: float = 0
    # A strict rule that rejected the request, and the index of the message at fault.
    rule: str | None = None
    culprit: int | None = None
    # Why the provider left its script, if it had to.
    gave_up: Literal["unscripted", "hang", "endless"] | None = None

    @property
    def text(self) -> str:
        return "".join(self.chunks)


class Waited(Event, kw_only=True):
    seconds: float


class Ended(Event, kw_only=True):
    """What the caller got from its last read, and the memory left behind."""

    outcome: Outcome = "ok"
    text: str = ""
    value: Any = None
    error: tuple[Failure, ...] = ()
    cancelled: bool = False  # in any read
    callbacks: list[dict[str, str]] = []  # of a LangChain4j stream, each as {kind: text}
    memory: Conversations = {}


AnySite = Mark | MemoryOp | StoreOp | ToolRan
AnyEvent = Started | Sorted | Entered | Left | AnySite | Exchange | Waited | Ended


def request_changes(before: RequestView, after: RequestView) -> list[str]:
    """Which of Prompt, options and context differ."""
    parts = (
        ("prompt", before.messages != after.messages),
        ("options", before.options != after.options),
        ("context", before.context != after.context),
    )
    return [name for name, changed in parts if changed]


def response_changes(before: ResponseView, after: ResponseView) -> list[str]:
    """Which of response and context differ."""
    parts = (("response", before.messages != after.messages), ("context", before.context != after.context))
    return [name for name, changed in parts if changed]
