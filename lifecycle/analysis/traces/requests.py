"""Puts the spans of one trace back together as chat requests, mending the links that streams break."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from lifecycle.analysis.traces.spans import Span, names_in
from lifecycle.core.events import TERMINALS

Certainty = Literal["seen", "inferred"]
# The tool spans without a parent that ended between two times.
LooseTools = Callable[[int, int], Iterable[Span]]

TOOL_ERROR = "ToolExecutionException"
MAX_DEPTH = 200

_START = attrgetter("start")
_BETWEEN_TOOLS = 10_000_000  # the tools of one round run back to back


class Finding(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    certainty: Certainty
    subject: str = ""  # the advisor, tool, HTTP status or earlier trace concerned


class Request(Struct, gc=False):
    trace_id: str
    # The client's span, then the advisors, model rounds, HTTP attempts and tools in it, each with its depth.
    steps: list[tuple[int, Span]]
    # Spans are missing, so that a span's absence proves nothing.
    partial: bool = False
    # The server's span shows that its caller went away.
    abandoned: bool = False
    outcome: Literal["ok", "error", "cancelled"] = "ok"
    findings: Sequence[Finding] = ()
    unknown: Sequence[str] = ()  # what these spans cannot tell; see `wording.UNKNOWN`

    @property
    def root(self) -> Span:
        return self.steps[0][1]

    @property
    def mode(self) -> str | None:
        """None without a client span."""
        return self.root.name if self.root.role == "client" else None

    @property
    def conversation(self) -> str | None:
        return self.root.value if self.root.role == "client" else None

    @property
    def chain(self) -> tuple[str, ...]:
        return chain_of(self.root.chain)


@lru_cache(maxsize=256)
def chain_of(listed: str) -> tuple[str, ...]:
    return tuple(names_in(listed))


class _Stream:
    """A stream's spans that start on the caller's thread become siblings of its first span."""

    def __init__(self, root: Span, above: Span | None) -> None:
        self.root, self.above, self.tail = root, above, root
        self._unused = list(chain_of(root.chain))

    def expects(self, span: Span, *, in_order: bool = False) -> bool:
        if self.tail.role in ("model", "http"):
            return self.tail.role == "model" and span.role == "http"
        if self.tail.role == "advisor" and self.tail.name in TERMINALS:
            return span.role == "model"
        # A copy of the chain flips ties, so the next advisor need not be the next on the list.
        return span.role == "advisor" and span.name in (self._unused[:1] if in_order else self._unused)

    def advance(self, span: Span) -> Span:
        parent, self.tail = self.tail, span
        if span.role == "advisor":
            self._unused.remove(span.name)
        return parent


def requests_in(trace_id: str, spans: Iterable[Span], loose: LooseTools) -> Iterator[Request]:
    by_id = {span.id: span for span in spans}  # an export that was sent twice counts once
    inner: dict[str, list[Span]] = {}
    roots: list[tuple[Span, Span | None]] = []
    streams: list[_Stream] = []
    gaps: set[str] = set()
    for span in sorted(by_id.values(), key=_START):
        role = span.role
        if role == "server" or role == "other":
            continue
        above = by_id.get(span.parent)
        lost = above is None and bool(span.parent)
        if above is not None and above.role == "other":
            above, lost = _through(above, by_id)
        parent = above if above is not None and above.role != "server" else None
        if role == "client":
            roots.append((span, above))
            if span.name == "stream":
                streams.append(_Stream(span, above))
            continue
        if streams:
            streams = [
                one for one in streams[-MAX_DEPTH:] if one.root.end >= span.start and one.tail.role != "http"
            ]
            parent = _mended(span, above, parent, streams)
        if role == "http" and (parent is None or parent.role != "model"):
            continue  # a tool's or a vector store's request, not the provider's
        if parent is None and lost and (parent := _client_around(span, roots)):
            gaps.add(parent.id)
        if parent is not None:
            inner.setdefault(parent.id, []).append(span)
        elif role != "tool":
            roots.append((span, above))
            if lost or role == "advisor":
                gaps.add(span.id)
            if role == "model":
                streams.append(_Stream(span, above))
    for root, above in roots:
        abandoned = above is not None and above.role == "server" and _caller_left(above)
        yield Request(trace_id, _steps(root, inner, loose), root.id in gaps, abandoned)


def _through(span: Span, by_id: dict[str, Span]) -> tuple[Span | None, bool]:
    """The nearest span above the application's own, and whether the way up ends at a missing one."""
    for _ in range(MAX_DEPTH):
        above = by_id.get(span.parent)
        if above is None or above.role != "other":
            return above, above is None and bool(span.parent)
        span = above
    return None, True


def _mended(span: Span, above: Span | None, parent: Span | None, streams: list[_Stream]) -> Span | None:
    for stream in streams:
        if stream.tail is parent and stream.expects(span):
            return stream.advance(span)
    for stream in streams:
        if (parent is None or above is stream.above) and stream.expects(span, in_order=True):
            return stream.advance(span)
    for stream in streams:
        if span.parent == stream.root.parent and stream.expects(span):
            return stream.advance(span)
    return parent


def _client_around(span: Span, roots: list[tuple[Span, Span | None]]) -> Span | None:
    recent = reversed(roots[-MAX_DEPTH:])
    return next((root for root, _ in recent if root.role == "client" and span.start <= root.end), None)


def _caller_left(server: Span) -> bool:
    return server.error is not None and (
        server.error in ("ClientAbortException", "AsyncRequestNotUsableException", "AbortedException")
        or "Broken pipe" in server.message
    )


def _steps(root: Span, inner: dict[str, list[Span]], loose: LooseTools) -> list[tuple[int, Span]]:
    steps, stack = [], [(0, root)]
    while stack:
        steps.append(step := stack.pop())
        depth, span = step
        span.inner = ()  # a receiver puts the same spans together again as more arrive
        if children := inner.get(span.id):
            if span.role == "model" and (children[-1].role == "model" or span.error == TOOL_ERROR):
                children = _with_tools(span, children, loose)
            span.inner = children
            for child in reversed(children):
                stack.append((depth + 1, child))
    return steps


def _with_tools(model: Span, children: list[Span], loose: LooseTools) -> list[Span]:
    """On a stream a tool's span is the root of another trace. It ends just before the next round starts."""
    if any(child.role == "tool" for child in children):
        return children
    tools: list[Span] = []
    until = children[-1].start if children[-1].role == "model" else model.end
    for tool in sorted(loose(model.start, until), key=attrgetter("end"), reverse=True):
        if tool.start >= model.start and (not tools or 0 <= tools[0].start - tool.end <= _BETWEEN_TOOLS):
            tools.insert(0, tool)
    return sorted([*children, *tools], key=_START)
