"""The one seam of the twin. Every site opens its span and reports its event through a `Scope`."""

from collections.abc import Mapping
from types import TracebackType
from typing import Literal, Self

from msgspec import Struct

from lifecycle.core.errors import JavaError
from lifecycle.core.events import AnyEvent, AnySite, Outcome

Stage = Literal[
    "request-spec", "assembly", "client", "advisor", "before", "after",
    "memory-read", "memory-write", "model", "http", "tool", "guardrail", "response",
]  # fmt: skip


class Span(Struct):
    """A span as a record shows it. `parent` is an index among the request's spans."""

    name: str
    stage: str
    parent: int | None
    status: str
    attributes: dict[str, str]


class Hook:
    """Keeps the spans and events of one request. A subclass acts on events: it throws, or waits."""

    def __init__(self) -> None:
        self.events: list[AnyEvent] = []
        self.scopes: list[Scope] = []

    def report(self, event: AnyEvent) -> None:
        self.events.append(event)

    def spans(self) -> list[Span]:
        return [
            Span(s.name, s.attributes["lifecycle.stage"], s.parent, s.outcome or "open", s.attributes)
            for s in self.scopes
        ]


def outcome_of(error: BaseException | None) -> Outcome:
    # Closing a generator is the twin's form of cancelling a subscription.
    return "ok" if error is None else "cancelled" if isinstance(error, GeneratorExit) else "error"


class Scope:
    """An open span. It is passed explicitly, because generators do not keep an ambient context."""

    __slots__ = ("advisor", "attributes", "hook", "index", "marked", "name", "outcome", "parent", "site")

    def __init__(self, hook: Hook | None = None) -> None:
        self.hook = hook or Hook()
        self.name = ""
        self.attributes: dict[str, str] = {}
        self.index: int | None = None
        self.parent: int | None = None
        self.advisor: int | None = None  # the index of the nearest advisor span
        self.site: AnySite | None = None
        self.outcome: Outcome | None = None
        self.marked: BaseException | None = None

    def open(
        self, stage: Stage, name: str, attributes: Mapping[str, str] = {}, site: AnySite | None = None
    ) -> "Scope":
        """Make a child, for use in `with`. Its `site` is reported on entry, and may throw there."""
        child = Scope(self.hook)
        child.name, child.attributes = name, {"lifecycle.stage": stage, **attributes}
        child.index, child.parent, child.site = len(self.hook.scopes), self.index, site
        child.advisor = child.index if stage == "advisor" else self.advisor
        self.hook.scopes.append(child)
        return child

    def report(self, event: AnyEvent) -> None:
        self.hook.report(event)

    def annotate(self, attributes: Mapping[str, str]) -> None:
        self.attributes.update(attributes)

    def mark(self, error: BaseException) -> None:
        """Note an error or a cancel that is handed to a callback, and so never unwinds this scope."""
        self.marked = self.marked or error

    def __enter__(self) -> Self:
        if self.site is not None:
            try:
                self.hook.report(self.site)
            except BaseException as error:
                self.__exit__(None, error, None)
                raise
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        error = error or self.marked
        self.outcome = outcome_of(error)
        if self.outcome == "cancelled":
            self.attributes["lifecycle.cancelled"] = "true"
        elif self.outcome == "error":
            # The class only: a message can quote the prompt or a provider's body.
            self.attributes["error.type"] = error.type if isinstance(error, JavaError) else "_OTHER"
            if self.site is not None:
                self.site.failed = True
