"""The recordings, and the same spans as other tools write them."""

import json
from pathlib import Path

TRACES = Path(__file__).parent / "traces"
TRUTH = json.loads((TRACES / "truth.json").read_text("utf-8"))


def spans(name):
    lines = (TRACES / f"{name.removesuffix('.jsonl')}.jsonl").read_text("utf-8").splitlines()
    resources = [resource for line in lines for resource in json.loads(line)["resourceSpans"]]
    return [span for resource in resources for scope in resource["scopeSpans"] for span in scope["spans"]]


def otlp(spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


def line(spans):
    return json.dumps(otlp(spans), ensure_ascii=False).encode() + b"\n"


def tags(holder):
    return {attribute["key"]: attribute["value"]["stringValue"] for attribute in holder.get("attributes", [])}


def _micros(span):
    start, end = int(span["startTimeUnixNano"]) // 1000, int(span["endTimeUnixNano"]) // 1000
    return start, end - start


def jaeger(spans):
    def typed(values):
        return [{"key": k, "type": "bool" if v is True else "string", "value": v} for k, v in values.items()]

    traces = {}
    for span in spans:
        values = tags(span) | {"span.kind": {1: "internal", 2: "server", 3: "client"}[span["kind"]]}
        if span["status"].get("code") == 2:
            values |= {"error": True, "otel.status_description": span["status"]["message"]}
        parents = [span["parentSpanId"]] if span.get("parentSpanId") else []
        traces.setdefault(span["traceId"], []).append(
            {
                "traceID": span["traceId"],
                "spanID": span["spanId"],
                "references": [{"refType": "CHILD_OF", "spanID": parent} for parent in parents],
                **dict(zip(("startTime", "duration"), _micros(span), strict=True)),
                "tags": typed(values),
                "logs": [{"fields": typed({"event": e["name"], **tags(e)})} for e in span.get("events", [])],
                "warnings": None,
            }
        )
    return {"data": [{"traceID": id, "spans": inner} for id, inner in traces.items()], "errors": None}


def zipkin(spans):
    """As Brave writes it: an error is one tag, with no class and no stack."""
    return [
        {
            "traceId": span["traceId"],
            "id": span["spanId"],
            **({"parentId": span["parentSpanId"]} if span.get("parentSpanId") else {}),
            **({"kind": {2: "SERVER", 3: "CLIENT"}[span["kind"]]} if span["kind"] > 1 else {}),
            **dict(zip(("timestamp", "duration"), _micros(span), strict=True)),
            "tags": tags(span) | ({"error": span["status"]["message"]} if "events" in span else {}),
        }
        for span in spans
    ]


def names(requests):
    return {finding.name for request in requests for finding in request.findings}


def gist(requests):
    return [
        (r.trace_id, r.outcome, [(f.name, f.subject) for f in r.findings], [(d, s.name) for d, s in r.steps])
        for r in requests
    ]
