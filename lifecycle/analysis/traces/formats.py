"""One export, in any format, to spans: OTLP JSON and protobuf, Zipkin v2 and Jaeger JSON."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct, field

from lifecycle.analysis.traces.spans import Span, mark_failed, span_of

Traces = defaultdict[str, list[Span]]
Time = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Micros = Annotated[int, Meta(ge=0, le=2**52)]
Scalar = str | bool | int | float | None

_SERVER = (2, "2", "SPAN_KIND_SERVER")
_ERROR = (2, "2", "STATUS_CODE_ERROR")
_BASE64_ID = re.compile(r"[A-Za-z0-9+/]{22}==")
_ZIPKIN_TYPE = re.compile(r'"exception\.type":"([\w.$]+)"')


class Damaged(Exception):
    """An export that cannot be read. `offset` is the byte where reading stopped, if that is known."""

    def __init__(self, cause: str, offset: int | None = None) -> None:
        super().__init__(cause)
        self.offset = offset


class _Part(Struct, rename="camel", gc=False, frozen=True):
    """Fields that are not named here are skipped unread, which is most of the speed."""


class _Value(_Part, frozen=True):
    string_value: str = ""
    int_value: int | None = None
    bool_value: bool | None = None
    array_value: "_Array | None" = None


class _Array(_Part, frozen=True):
    values: tuple[_Value, ...] = ()


class _Attribute(_Part, frozen=True):
    key: str = ""
    value: _Value = _Value()


class _Event(_Part, frozen=True):
    name: str = ""
    attributes: tuple[_Attribute, ...] = ()


class _Status(_Part, frozen=True):
    code: int | str = 0
    message: str = ""


class _OtlpSpan(_Part, frozen=True):
    trace_id: str
    span_id: str
    parent_span_id: str | None = ""
    kind: int | str = 0
    start_time_unix_nano: Time = 0
    end_time_unix_nano: Time = 0
    attributes: tuple[_Attribute, ...] = ()
    events: tuple[_Event, ...] = ()
    status: _Status = _Status()


class _Scope(_Part, frozen=True):
    spans: tuple[_OtlpSpan, ...] = ()


class _Resource(_Part, frozen=True):
    scope_spans: tuple[_Scope, ...] = ()


class _Annotation(_Part, frozen=True):
    value: str = ""


class _ZipkinSpan(_Part, frozen=True):
    trace_id: str
    id: str
    parent_id: str | None = ""
    kind: str | None = None
    shared: bool = False
    timestamp: Micros = 0
    duration: Micros | None = None  # none, if the span never ended
    tags: dict[str, str] = {}
    annotations: tuple[_Annotation, ...] = ()


class _Tag(_Part, frozen=True):
    key: str
    value: Scalar | list[Scalar] = None


class _Log(_Part, frozen=True):
    fields: tuple[_Tag, ...] = ()


class _Reference(_Part, frozen=True):
    span_id: str = field(name="spanID")
    ref_type: str = "CHILD_OF"


class _JaegerSpan(_Part, frozen=True):
    trace_id: str = field(name="traceID")
    span_id: str = field(name="spanID")
    references: tuple[_Reference, ...] | None = None
    start_time: Micros = 0
    duration: Micros = 0
    tags: tuple[_Tag, ...] | None = None
    logs: tuple[_Log, ...] | None = None


class _Export(_Part, frozen=True):
    resource_spans: tuple[_Resource, ...] | None = None
    batches: tuple[_Resource, ...] | None = None  # Tempo's name for the same
    result: "_Export | None" = None  # Jaeger's v3 API wraps OTLP
    data: "tuple[_Export, ...] | None" = None  # Jaeger's traces
    spans: tuple[_JaegerSpan, ...] | None = None
    # A collector may write all its signals to one file.
    resource_metrics: Raw = Raw()
    resource_logs: Raw = Raw()


# Not strict, because OTLP writes 64-bit numbers as strings. Zipkin's API gives a list for each trace.
_DECODER = msgspec.json.Decoder(_Export | list[_ZipkinSpan | list[_ZipkinSpan]], strict=False)
_LIST_DECODER = msgspec.json.Decoder(tuple[_Export, ...], strict=False)
_LIST_OF_EXPORTS = re.compile(rb'\s*\[\s*\{\s*"(?:resourceSpans|batches|data|traceID)"')  # as `jq` makes


def read_json(data: bytes, into: Traces) -> None:
    """Adds the spans of one JSON export, by trace id."""
    try:
        export = (_LIST_DECODER if _LIST_OF_EXPORTS.match(data) else _DECODER).decode(data)
        if isinstance(export, tuple):
            for part in export:
                _export(part, into)
        elif isinstance(export, list):
            _zipkin([span for item in export for span in (item if isinstance(item, list) else (item,))], into)
        elif data[:4].strip() != b"{}":  # an export with no spans
            _export(export, into)
    except msgspec.ValidationError as error:
        raise Damaged(f"not OTLP, Zipkin v2 or Jaeger JSON: {error}") from None
    except msgspec.DecodeError as error:
        if place := re.fullmatch(r"(.*) \(byte (\d+)\)", str(error)):
            raise Damaged(place[1], int(place[2])) from None
        if "truncated" in str(error):
            raise Damaged("the JSON is cut short", len(data.rstrip())) from None
        raise Damaged(str(error)) from None
    except UnicodeDecodeError:
        raise Damaged("the text is not UTF-8") from None
    except RecursionError:
        raise Damaged("the JSON is nested too deeply") from None


def read_protobuf(data: bytes, into: Traces) -> None:
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

    try:
        export = TracesData.FromString(data)  # on the wire, the same as an export request
    except DecodeError:
        raise Damaged("the OTLP protobuf is cut short or damaged") from None
    _otlp(export.resource_spans, into, binary=True)


def _export(export: _Export, into: Traces) -> None:
    if (resources := export.resource_spans) is not None or (resources := export.batches) is not None:
        _otlp(resources, into)
    elif export.spans is not None:
        _jaeger(export.spans, into)
    elif export.result is not None:
        _export(export.result, into)
    elif export.data is not None:
        for trace in export.data:
            _jaeger(trace.spans or (), into)
    elif not (export.resource_metrics or export.resource_logs):
        raise Damaged('not OTLP, Zipkin v2 or Jaeger JSON: it has no "resourceSpans" or "data"')


def _otlp(resources: Iterable[Any], into: Traces, *, binary: bool = False) -> None:
    """The JSON structs and the protobuf messages have the same field names."""
    for resource in resources:
        for scope in resource.scope_spans:
            for raw in scope.spans:
                trace, id, parent = raw.trace_id, raw.span_id, raw.parent_span_id
                if binary:
                    trace, id, parent = trace.hex(), id.hex(), parent.hex()
                elif len(trace) == 24 and _BASE64_ID.fullmatch(trace):
                    trace = base64.b64decode(trace).hex()  # protobuf's own JSON mapping
                tags = {a.key: a.value.string_value or _typed(a.value) for a in raw.attributes}
                start, end = raw.start_time_unix_nano, raw.end_time_unix_nano
                span = span_of(id, parent or "", start, end, raw.kind in _SERVER, tags)
                if raw.status.code in _ERROR:
                    events = (event.attributes for event in raw.events if event.name == "exception")
                    event = {a.key: a.value.string_value for a in next(events, ())}
                    mark_failed(span, raw.status.message, tags, event)
                into[trace].append(span)


def _typed(value: Any) -> str:
    """Spring AI writes only strings, but an agent or a collector may give them types."""
    if value.array_value and value.array_value.values:
        return _text([item.string_value for item in value.array_value.values])
    return "true" if value.bool_value else str(value.int_value or "")


def _text(value: Scalar | list[Any]) -> str:
    if isinstance(value, list):
        return '["' + '", "'.join(map(str, value)) + '"]'
    return value if isinstance(value, str) else str(value).lower()


def _zipkin(spans: list[_ZipkinSpan], into: Traces) -> None:
    for raw in spans:
        if raw.shared:
            continue  # a server's half of the caller's span, under the same id
        tags, start = raw.tags, raw.timestamp * 1000
        span = span_of(
            raw.id, raw.parent_id or "", start, start + (raw.duration or 0) * 1000, raw.kind == "SERVER", tags
        )
        if "error" in tags:
            text = next((note.value for note in raw.annotations if '"exception.' in note.value), "")
            mark_failed(span, tags["error"], tags, _pasted_event(text))
        into[raw.trace_id].append(span)


def _pasted_event(text: str) -> dict[str, str]:
    """The Zipkin exporter pastes an event's attributes into one string, and escapes nothing."""
    named = _ZIPKIN_TYPE.search(text)
    return {"exception.stacktrace": text, "exception.type": named[1] if named else ""}


def _jaeger(spans: Iterable[_JaegerSpan], into: Traces) -> None:
    for raw in spans:
        tags = {tag.key: tag.value if type(tag.value) is str else _text(tag.value) for tag in raw.tags or ()}
        parent = ""
        for reference in raw.references or ():
            if not parent or reference.ref_type == "CHILD_OF":
                parent = reference.span_id
        start, server = raw.start_time * 1000, tags.get("span.kind") == "server"
        span = span_of(raw.span_id, parent, start, start + raw.duration * 1000, server, tags)
        if tags.get("error") == "true" or tags.get("otel.status_code") == "ERROR":
            event = {tag.key: _text(tag.value) for log in raw.logs or () for tag in log.fields}
            # Jaeger also takes spans in Zipkin's format, and keeps them in its shape.
            message = tags.get("otel.status_description") or tags.get("error.message", "")
            mark_failed(span, message, tags, _pasted_event(event.get("event", "")) | event)
        into[raw.trace_id].append(span)
