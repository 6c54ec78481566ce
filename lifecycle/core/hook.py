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
        self.spans: list[Span] = []

    def report(self, event: AnyEvent) -> None:
        self.events.append(event)


def outcome_of(error: BaseException | None) -> Outcome:
    # Closing a generator is the twin's form of cancelling a subscription.
    return "ok" if error is None else "cancelled" if isinstance(error, GeneratorExit) else "error"


class Scope:
    """An open span. It is passed explicitly, because generators do not keep an ambient context."""

    __slots__ = ("advisor", "hook", "index", "marked", "site", "span")

    def __init__(self, hook: Hook | None = None, span: Span | None = None) -> None:
        """With no `span`, this is the root of a request, which is not recorded."""
        self.hook = hook or Hook()
        self.span = span or Span("", "", None, "open", {})
        self.index: int | None = None
        self.advisor: int | None = None  # the index of the nearest advisor span
        self.site: AnySite | None = None
        self.marked: BaseException | None = None

    def open(
        self, stage: Stage, name: str, attributes: Mapping[str, str] = {}, site: AnySite | None = None
    ) -> "Scope":
        """Make a child, for use in `with`. Its `site` is reported on entry, and may throw there."""
        child = Scope(
            self.hook, Span(name, stage, self.index, "open", {"lifecycle.stage": stage, **attributes})
        )
        child.index, child.site = len(self.hook.spans), site
        child.advisor = child.index if stage == "advisor" else self.advisor
        self.hook.spans.append(child.span)
        return child

    def report(self, event: AnyEvent) -> None:
        self.hook.report(event)

    def annotate(self, attributes: Mapping[str, str]) -> None:
        self.span.attributes.update(attributes)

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
        self.span.status = outcome_of(error)
        if self.span.status == "cancelled":
            self.span.attributes["lifecycle.cancelled"] = "true"
        elif self.span.status == "error":
            # The class only: a message can quote the prompt or a provider's body.
            self.span.attributes["error.type"] = error.type if isinstance(error, JavaError) else "_OTHER"
            if self.site is not None:
                self.site.failed = True
