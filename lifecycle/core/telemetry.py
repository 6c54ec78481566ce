"""A request's spans as the OpenTelemetry SDK's, for any exporter: `exporter.export(trace_of(hook.spans))`.

They are made when they are asked for. A live tracer would cost more than the chain that it watches,
and the user's OTEL_* settings could sample or trim a lab's spans.
"""

import time
from collections.abc import Sequence

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext, SpanKind, Status, StatusCode, TraceFlags

from lifecycle.core.hook import Span

TICK = 100_000  # nanoseconds
ERROR_MESSAGE = "error.message"  # an attribute that becomes the status's description

_IDS = RandomIdGenerator()
_RESOURCE = Resource({"service.name": "lifecycle"})
_LIBRARY = InstrumentationScope("lifecycle")
_SAMPLED = TraceFlags(TraceFlags.SAMPLED)
_FINE = Status(StatusCode.UNSET)


def trace_of(spans: Sequence[Span], start: int | None = None) -> list[ReadableSpan]:
    """One trace. A lab's time is simulated, so spans keep their order and nesting on a clock of ticks."""
    start = time.time_ns() if start is None else start
    ends = list(range(1, len(spans) + 1))
    for at in reversed(range(len(spans))):
        if (parent := spans[at].parent) is not None:
            ends[parent] = max(ends[parent], ends[at])
    trace = _IDS.generate_trace_id()
    contexts = [SpanContext(trace, _IDS.generate_span_id(), False, _SAMPLED) for _ in spans]
    return [
        ReadableSpan(
            span.name,
            contexts[at],
            None if span.parent is None else contexts[span.parent],
            _RESOURCE,
            span.attributes,
            kind=SpanKind.CLIENT if span.stage == "http" else SpanKind.INTERNAL,
            status=Status(StatusCode.ERROR, span.attributes.get(ERROR_MESSAGE))
            if span.status == "error"
            else _FINE,
            start_time=start + at * TICK,
            end_time=start + ends[at] * TICK,
            instrumentation_scope=_LIBRARY,
        )
        for at, span in enumerate(spans)
    ]
