"""The little that diagnosis needs of a span, whatever format it came in."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from lifecycle.core.java import to_json

Role = Literal["client", "advisor", "model", "http", "tool", "server", "other"]

MAX_MESSAGE = 300

_UNREAD = {
    "ChatCompletionFinishReason": "finish-unknown",
    "Caused by: java.io.IOException": "connection-reset",
}
_OPENS_AS_JSON = re.compile(r'[\[\s]*(?:"|\{\s*["}]|(?:[-\d.]+|true|false|null)\s*,)')

# Micrometer writes `CLIENT_ERROR` or `IO_ERROR` when no response came.
_STATUSES = frozenset(map(str, range(100, 600)))


class Span(Struct, array_like=True, omit_defaults=True, gc=False):
    id: str
    parent: str
    start: int  # nanoseconds since 1970
    end: int
    role: Role = "other"
    name: str = ""  # of the advisor, model or tool; a client's mode; an HTTP status
    # An advisor's order, a client's conversation id, `json` or `text` for what a tool returned,
    # or a model's finish reason: empty if its answer had none, and None if there was no answer.
    value: str | None = None
    # A model's running total. None if no response came.
    tokens: str | None = None
    # A client's sorted advisors, as Spring AI lists them.
    chain: str = ""
    error: str | None = None  # the exception's class; empty if the span names none
    message: str = ""
    # From the stack trace: the class whose `adviseStream` threw, or why a model could not read its reply.
    thrower: str = ""
    inner: "Sequence[Span]" = ()


def span_of(id: str, parent: str, start: int, end: int, server: bool, attributes: Mapping[str, str]) -> Span:
    """Span names are rewritten, so only attributes count."""
    get = attributes.get
    match get("spring.ai.kind"):
        case "advisor":
            name, order = get("spring.ai.advisor.name", "?"), get("spring.ai.advisor.order")
            return Span(id, parent, start, end, "advisor", name, order)
        case "chat_client":
            mode = "stream" if get("spring.ai.chat.client.stream") == "true" else "call"
            conversation = get("spring.ai.chat.client.conversation.id")
            chain = get("spring.ai.chat.client.advisors", "")
            return Span(id, parent, start, end, "client", mode, conversation, None, chain)
        case "tool_call":
            name, result = get("spring.ai.tool.definition.name", "?"), get("spring.ai.tool.call.result")
            return Span(id, parent, start, end, "tool", name, None if result is None else _shape(result))
    if server:
        return Span(id, parent, start, end, "server")
    if get("gen_ai.operation.name") == "chat":
        finish = get("gen_ai.response.finish_reasons", "").strip('[]"').upper()
        if not finish and "gen_ai.response.model" not in attributes:
            finish = "?"  # Spring AI always writes that key. Another library's silence proves nothing.
        answered = finish or get("gen_ai.response.id")
        model, tokens = (
            get("gen_ai.request.model", "?"),
            get("gen_ai.usage.total_tokens", "" if answered else None),
        )
        return Span(id, parent, start, end, "model", model, finish if answered else None, tokens)
    # Micrometer's keys, then OpenTelemetry's present and former ones.
    if "uri" in attributes or "http.request.method" in attributes or "http.method" in attributes:
        status = get("status") or get("http.response.status_code") or get("http.status_code") or ""
        return Span(id, parent, start, end, "http", status if status in _STATUSES else "")
    return Span(id, parent, start, end)


def mark_failed(span: Span, message: str, attributes: Mapping[str, str], event: Mapping[str, str]) -> None:
    """`event` holds the attributes of the span's exception event."""
    error = event.get("exception.type") or attributes.get("error.type") or attributes.get("exception", "")
    span.error = error.rpartition(".")[2][:MAX_MESSAGE]
    span.message = (message or event.get("exception.message", ""))[:MAX_MESSAGE]
    stack = event.get("exception.stacktrace", "")
    if span.role == "model":
        span.thrower = next((fault for sign, fault in _UNREAD.items() if sign in stack), "")
    elif span.role == "advisor" and (at := stack.find(".adviseStream(")) > 0:
        span.thrower = stack[max(0, at - MAX_MESSAGE) : at].replace("$", ".").rpartition(".")[2]


def names_in(listed: str) -> list[str]:
    """Spring AI's `["a", "b"]` is not JSON: nothing in it is escaped."""
    return listed[2:-2].split('", "') if len(listed) > 4 else []


def _shape(result: str) -> str:
    """A method tool's result is JSON, perhaps cut by a length limit. An exception's message is bare text."""
    return "json" if _OPENS_AS_JSON.match(result) or to_json(result) == result else "text"
