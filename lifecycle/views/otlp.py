"""Sends the spans of lab runs to an OTLP/HTTP viewer, one trace for each turn."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

import httpx
import msgspec
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status, TracesData
from opentelemetry.util.re import parse_env_headers

from lifecycle.analysis.runs import LabRun, TurnRun
from lifecycle.core.errors import InputError
from lifecycle.core.events import Exchange
from lifecycle.core.messages import Message

BATCH = 512  # spans in one request, as the OpenTelemetry SDKs send them
TICK = 100_000  # nanoseconds

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_CONTENT = ("spring.ai.tool.call.arguments", "spring.ai.tool.call.result")


def send(runs: Iterable[LabRun], url: str, *, text: bool = False) -> int:
    """Returns the number of spans sent. With `text`, they carry prompts, answers and error messages."""
    target = _endpoint(url)
    shown = target.copy_with(userinfo=b"", query=None)
    headers = dict(parse_env_headers(os.environ.get("OTEL_EXPORTER_OTLP_HEADERS", ""), liberal=True))
    headers["content-type"] = "application/x-protobuf"
    spans, sent = spans_of(runs, text=text), 0
    try:
        with httpx.Client(headers=headers, timeout=10, trust_env=target.host not in _LOOPBACK) as http:
            while batch := [span for _, span in zip(range(BATCH), spans, strict=False)]:
                response = http.post(target, content=encode(batch))
                if not response.is_success:
                    raise InputError(f"{shown}: the viewer answered {response.status_code} to the spans.")
                sent += len(batch)
    except (httpx.HTTPError, UnicodeError) as error:
        raise InputError(
            f"{shown}: the spans were not sent ({type(error).__name__}). "
            "Is a viewer listening there for OTLP over HTTP? Its port is usually 4318."
        ) from None
    return sent


def encode(spans: Iterable[Span]) -> bytes:
    """The body of an export request."""
    data = TracesData()
    resource = data.resource_spans.add(resource={"attributes": _attributes({"service.name": "lifecycle"})})
    resource.scope_spans.add(scope={"name": "lifecycle"}, spans=spans)
    return data.SerializeToString()


def spans_of(runs: Iterable[LabRun], *, text: bool = False) -> Iterator[Span]:
    """A lab's time is simulated. Spans keep their order and nesting, on a clock that ticks once for each."""
    turns = [(run, turn) for run in runs for turn in run.turns]
    # Viewers look at the recent past, and hide what lies in the future.
    clock = count(time.time_ns() - 60 * 10**9, TICK)
    for run, turn in turns:
        yield from _trace(run, turn, clock, text)


def _trace(run: LabRun, turn: TurnRun, clock: Iterator[int], text: bool) -> list[Span]:
    trace_id, number = os.urandom(16), turn.log.index + 1
    about = {
        "lifecycle.lab": run.file.name,
        "lifecycle.engine": run.engine,
        "lifecycle.anomalies": ", ".join(finding.name for finding in turn.findings) or "none",
    }
    name = f"{run.file.lab.title or run.file.name}: turn {number}"
    root = Span(name=_valid(name), kind=Span.SPAN_KIND_INTERNAL, attributes=_attributes(about))
    spans, parents = [root], [0]
    exchanges = iter(turn.log.exchanges)
    messages = {failure.type: failure.message for left in turn.log.left.values() for failure in left.error}
    for recorded in turn.log.history.spans(turn.log.index):
        attributes = {key: value for key, value in recorded.attributes.items() if text or key not in _CONTENT}
        kind = Span.SPAN_KIND_CLIENT if recorded.stage == "http" else Span.SPAN_KIND_INTERNAL
        if text and recorded.stage == "http" and (exchange := next(exchanges, None)):
            attributes |= _content(exchange)
        span = Span(name=_valid(recorded.name), kind=kind, attributes=_attributes(attributes))
        if recorded.status == "error":
            span.status.code = Status.STATUS_CODE_ERROR
            span.status.message = _valid(messages.get(attributes.get("error.type", ""), "")) if text else ""
        spans.append(span)
        parents.append(0 if recorded.parent is None else recorded.parent + 1)
    for span in spans:
        span.trace_id, span.span_id, span.start_time_unix_nano = trace_id, os.urandom(8), next(clock)
        span.end_time_unix_nano = span.start_time_unix_nano + TICK
    for at in reversed(range(1, len(spans))):
        span, parent = spans[at], spans[parents[at]]
        span.parent_span_id = parent.span_id
        parent.end_time_unix_nano = max(parent.end_time_unix_nano, span.end_time_unix_nano)
    return spans


def _content(exchange: Exchange) -> dict[str, str]:
    """In the shape of OpenTelemetry's conventions for generative AI."""
    reply = Message("assistant", exchange.text, calls=tuple(exchange.calls))
    sent = [{"role": message.role, "parts": _parts(message)} for message in exchange.request.messages]
    got = [{"role": "assistant", "parts": _parts(reply), "finish_reason": exchange.finish or "error"}]
    return {
        "gen_ai.input.messages": msgspec.json.encode(sent).decode(),
        "gen_ai.output.messages": msgspec.json.encode(got).decode(),
    }


def _parts(message: Message) -> list[dict[str, str | None]]:
    parts: list[dict[str, str | None]] = [{"type": "text", "content": message.text}] if message.text else []
    parts += [
        {"type": "tool_call", "id": call.id, "name": call.name, "arguments": call.arguments}
        for call in message.calls
    ]
    return parts + [{"type": "tool_call_response", "id": r.id, "response": r.text} for r in message.results]


def _attributes(values: Mapping[str, str]) -> list[KeyValue]:
    return [KeyValue(key=key, value=AnyValue(string_value=_valid(value))) for key, value in values.items()]


def _valid(text: str) -> str:
    """A file's name can hold bytes that are not UTF-8, and protobuf takes none."""
    return text.encode(errors="replace").decode()


def _endpoint(url: str) -> httpx.URL:
    try:
        target = httpx.URL(url)
    except httpx.InvalidURL:
        target = httpx.URL()
    if target.scheme not in ("http", "https") or not target.host:
        raise InputError("--otlp needs an HTTP address, such as http://127.0.0.1:4318.")
    return target.copy_with(path="/v1/traces") if target.path == "/" else target
