"""Sends the spans of lab runs to an OTLP/HTTP viewer, one trace for each turn."""

import os
import time
from collections.abc import Iterable, Iterator
from itertools import islice

import httpx
import msgspec
from msgspec.structs import replace
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.util.re import parse_env_headers

from lifecycle.analysis.runs import LabRun, TurnRun
from lifecycle.core.errors import InputError
from lifecycle.core.events import Exchange
from lifecycle.core.hook import Span
from lifecycle.core.http import LOOPBACK, web_address
from lifecycle.core.messages import Message
from lifecycle.core.telemetry import ERROR_MESSAGE, TICK, trace_of

BATCH = 512  # spans in one request, as the OpenTelemetry SDKs send them

_CONTENT = ("spring.ai.tool.call.arguments", "spring.ai.tool.call.result")


def send(runs: Iterable[LabRun], url: str, *, text: bool = False) -> int:
    """Returns the number of spans sent. With `text`, they carry prompts, answers and error messages."""
    target = endpoint_of(url)
    shown = target.copy_with(userinfo=b"", query=None)
    headers = dict(parse_env_headers(os.environ.get("OTEL_EXPORTER_OTLP_HEADERS", ""), liberal=True))
    headers["content-type"] = "application/x-protobuf"
    spans, sent = spans_of(runs, text=text), 0
    try:
        with httpx.Client(headers=headers, timeout=10, trust_env=target.host not in LOOPBACK) as http:
            while batch := list(islice(spans, BATCH)):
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


def encode(spans: Iterable[ReadableSpan]) -> bytes:
    """The body of an export request."""
    return encode_spans(list(spans)).SerializeToString()


def spans_of(runs: Iterable[LabRun], *, text: bool = False) -> Iterator[ReadableSpan]:
    # Viewers look at the recent past, and hide what lies in the future.
    clock = time.time_ns() - 60 * 10**9
    for run in runs:
        for turn in run.turns:
            spans = list(_under_one_root(run, turn, text))
            yield from trace_of(spans, clock)
            clock += len(spans) * TICK


def _under_one_root(run: LabRun, turn: TurnRun, text: bool) -> Iterator[Span]:
    log = turn.log
    file = run.file.name.encode(errors="replace").decode()  # a file's name need not be valid Unicode
    about = {
        "lifecycle.lab": file,
        "lifecycle.engine": run.engine,
        "lifecycle.anomalies": ", ".join(finding.name for finding in turn.findings) or "none",
    }
    yield Span(f"{run.file.lab.title or file}: turn {log.index + 1}", "turn", None, "ok", about)
    exchanges = iter(log.exchanges)
    messages = {failure.type: failure.message for left in log.left.values() for failure in left.error}
    for span in turn.spans:
        attributes = {key: value for key, value in span.attributes.items() if text or key not in _CONTENT}
        if text and span.stage == "http" and (exchange := next(exchanges, None)):
            attributes |= _content(exchange)
        if text and (message := messages.get(attributes.get("error.type", ""))):
            attributes[ERROR_MESSAGE] = message
        yield replace(span, parent=0 if span.parent is None else span.parent + 1, attributes=attributes)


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


def endpoint_of(url: str) -> httpx.URL:
    if (target := web_address(url)) is None:
        raise InputError("--otlp needs an HTTP address, such as http://127.0.0.1:4318.")
    return target.copy_with(path="/v1/traces") if target.path == "/" else target
