"""A request's spans for the OpenTelemetry SDK: `exporter.export(trace_of(scope.hook))`.

They are made when they are asked for. A live tracer would cost more than the chain that it watches,
and the user's OTEL_* settings could sample or trim a lab's spans.
"""

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext, Status, StatusCode, TraceFlags

from lifecycle.core.hook import Hook

_IDS = RandomIdGenerator()
_RESOURCE = Resource({"service.name": "lifecycle"})
_LIBRARY = InstrumentationScope("lifecycle")
_SAMPLED = TraceFlags(TraceFlags.SAMPLED)
_FINE, _FAILED = Status(StatusCode.UNSET), Status(StatusCode.ERROR)


def trace_of(hook: Hook) -> list[ReadableSpan]:
    """One trace, in start order."""
    trace = _IDS.generate_trace_id()
    contexts = [SpanContext(trace, _IDS.generate_span_id(), False, _SAMPLED) for _ in hook.scopes]
    return [
        ReadableSpan(
            scope.name,
            context,
            None if scope.parent is None else contexts[scope.parent],
            _RESOURCE,
            scope.attributes,
            status=_FAILED if scope.outcome == "error" else _FINE,
            start_time=scope.start,
            end_time=scope.end,
            instrumentation_scope=_LIBRARY,
        )
        for scope, context in zip(hook.scopes, contexts, strict=True)
    ]
