"""Findings, judged against what the application, its caller and the provider saw."""

import json
import re

import pytest
from trace_samples import TRACES, TRUTH, line, names, spans, tags

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.matrix import run_matrix
from lifecycle.analysis.runs import run_lab
from lifecycle.analysis.traces import Finding, Receiver, diagnose
from lifecycle.analysis.traces.reproduction import reproduce
from lifecycle.analysis.traces.spans import span_of
from lifecycle.analysis.traces.wording import UNKNOWN, meaning
from lifecycle.lab.files import bundled_setups, generated, parse
from lifecycle.views.otlp import encode, spans_of

CHAINS = json.loads((TRACES / "chains" / "truth.json").read_text("utf-8"))
INVISIBLE = "call-tool-throws.jsonl"
# What each script and advisor does, in the catalogue's words.
CAUSES = {
    "429": "provider-error", "flaky": "provider-error", "reset": "provider-error", "broken": "stream-broken",
    "slow": "stream-cancelled", "secret": "guard-refusal", "throws": "tool-error-swallowed",
    "checked": "tool-failed", "unknown": "unknown-tool", "garbled": "finish-unknown",
    "empty": "empty-answer", "twice": "second-read", "length": "finish-length", "pair": "finish-length",
    "quota": "advisor-threw-before", "licence": "advisor-threw-before", "review": "advisor-threw-after",
    "cache": "short-circuit", "last": "advisor-never-ran",
}  # fmt: skip


def of(spans):
    receiver = Receiver()
    return receiver.feed(line(spans)) + receiver.flush(everything=True)


def read_back(run):
    receiver = Receiver()
    return receiver.feed(encode(spans_of([run]))) + receiver.flush(everything=True)


@pytest.mark.parametrize("name", [name for name in TRUTH if name != INVISIBLE])
def test_a_recording_gives_its_labels_and_no_others(name):
    requests = list(diagnose([TRACES / name]))
    assert names(requests) == set(TRUTH[name]["labels"])
    assert [(r.mode, sum(span.role == "http" for _, span in r.steps)) for r in requests] == [
        (turn["mode"], turn["provider_requests"]) for turn in TRUTH[name]["turns"]
    ]


def test_a_swallowed_tool_error_without_content_is_said_to_be_unknowable():
    (request,) = diagnose([TRACES / INVISIBLE])
    assert (request.findings, request.unknown) == ([], ["tool-result"])


def test_the_advisor_without_a_span_is_blamed_and_memory_is_only_inferred():
    (request,) = diagnose([TRACES / "stream-advisor-throws-early.jsonl"])
    assert request.findings == [
        Finding("advisor-threw-before", "seen", "LicenceAdvisor"),
        Finding("half-turn", "inferred"),
    ]


def test_a_half_turn_is_sent_only_in_its_own_conversation():
    recorded = spans("call-failed-turn-then-good-turn")
    first, second = of(recorded)
    assert second.findings == [Finding("half-turn-sent-later", "inferred", first.trace_id)]
    moved = [
        json.loads(json.dumps(span).replace('"c-1"', '"c-2"')) if span["traceId"] == second.trace_id else span
        for span in recorded
    ]
    assert of(moved)[1].findings == []


@pytest.mark.parametrize("file", ["default", "propagated"])
def test_other_chains(file):
    requests = list(diagnose([TRACES / "chains" / f"{file}.pb.gz"]))
    assert not any(request.partial for request in requests)
    for row in CHAINS:
        chain, script = row["chain"].split(","), row["script"]
        expected = {CAUSES[word] for word in (*chain, script) if word in CAUSES}
        expected |= {"half-turn"} if row["memory"].endswith("U") else set()
        expected |= {"duplicate-question"} if "UU" in row["memory"] else set()
        if "retry" in chain or (script, row["mode"]) == ("reset", "call"):
            expected |= {"hidden-retries"} if script == "flaky" else set()
            expected |= {"retries-exhausted"} if script in ("429", "reset") else set()
            expected -= {"advisor-never-ran"}  # a copy of the chain flips its tie with the terminal
        own = [request for request in requests if request.trace_id == row[file]]
        if "loop" in chain and script == "throws":
            expected.remove("tool-error-swallowed")
            assert own[0].unknown == ["no-tools"]
        assert own, row
        assert names(own) == expected, row
    assert all(meaning(name).zh for name in names(requests))
    assert {name for request in requests for name in request.unknown} <= UNKNOWN.keys()


@pytest.mark.parametrize("name", ["call-clean", "stream-clean", "call-tool-round", "stream-tool-round"])
def test_a_lost_span_raises_nothing(name):
    recorded = spans(name)
    for lost in recorded:
        requests = of([span for span in recorded if span is not lost])
        assert names(requests) == set(), lost["name"]
        if lost["name"] in ("safe_guard", "call", "spring_ai chat_client"):
            assert "missing-spans" in requests[0].unknown


def test_the_applications_own_spans_may_stand_between_any_two():
    recorded, wrapped = spans("call-retries-exhausted"), []
    for span in recorded:
        wrapper = {**span, "spanId": f"w{span['spanId']}", "attributes": [], "kind": 1}
        wrapped += [wrapper, {**span, "parentSpanId": wrapper["spanId"]}]
    assert of(wrapped)[0].findings == of(recorded)[0].findings


def test_a_tools_own_http_request_is_no_retry():
    recorded = spans("call-tool-round")
    tool = next(span for span in recorded if span["name"].startswith("tool_call"))
    failed = next(span for span in spans("call-429") if span["kind"] == 3)
    assert (
        names(of([*recorded, {**failed, "traceId": tool["traceId"], "parentSpanId": tool["spanId"]}]))
        == set()
    )


def test_without_http_spans_the_error_still_tells_the_status():
    (request,) = of([span for span in spans("call-retries-exhausted") if span["kind"] != 3])
    assert request.findings[:2] == [
        Finding("provider-error", "seen", "500"),
        Finding("retries-exhausted", "inferred", "500"),
    ]
    assert "no-http" in request.unknown


def test_an_agents_typed_http_attributes_are_read():
    recorded = spans("call-hidden-retries")
    for span in recorded:
        if span["kind"] == 3:
            span["attributes"] = [
                {"key": "http.request.method", "value": {"stringValue": "POST"}},
                {"key": "http.response.status_code", "value": {"intValue": tags(span)["status"]}},
            ]
    assert of(recorded)[0].findings == [Finding("hidden-retries", "seen", "500")]


def test_another_librarys_model_span_without_a_response_is_not_called_cancelled():
    model = next(span for span in spans("call-clean") if span["name"].startswith("chat"))
    asked = [one for one in model["attributes"] if not re.match(r"gen_ai\.(response|usage)", one["key"])]
    (request,) = of([{**model, "parentSpanId": "", "attributes": asked}])
    assert (request.findings, request.unknown) == ([], ["no-http", "no-client"])


def test_each_lab_fails_as_its_trace_did(twin):
    files = [[TRACES / name] for name in TRUTH] + [[TRACES / "chains" / "default.pb.gz"]]
    requests = [request for paths in files for request in diagnose(paths) if request.findings]
    for request, made in zip(requests, reproduce(requests), strict=True):
        assert made.lab, (made.name, made.problem)
        run = run_lab(generated(made.lab, made.name), twin)
        assert run.verdict == "passed"
        assert names([request]) & ANOMALIES.keys() <= set(run.anomalies)
        # The twin's spans carry no tool results or stack traces, and a bare model's does not tell its mode.
        again = read_back(run)[-1]
        shown = {"malformed-answer" if name == "finish-unknown" else name for name in names([request])}
        assert names([again]) == shown - {"tool-error-swallowed"}, made.name
        assert len(again.chain) == len(request.chain) or not request.mode
        assert all(a == b for a, b in zip(again.chain, request.chain, strict=False)), made.name


def test_a_failure_that_no_stand_in_can_make_gets_no_lab():
    recorded = spans("call-429")
    for span in recorded:
        if re.match("http post /|spring_ai|message_chat|safe_guard", span["name"]):
            span["status"] = {}  # as if an advisor had caught the error and answered
    (made,) = reproduce(of(recorded))
    assert (made.lab, made.problem) == (None, "the failure depends on code that the spans do not show")


def test_the_twins_spans_give_the_anomalies_that_its_history_shows(twin):
    shared = {"half-turn", "no-conversation-id", "advisor-never-ran"}
    cells = [cell for cell in run_matrix(bundled_setups("spring-ai")[:4], twin) if cell.status == "ran"]
    assert len(cells) > 100
    for cell in cells:
        if cell.fault != "context-dropped":  # spans do not show the context
            assert names(read_back(cell.run)) & shared == set(cell.anomalies) & shared, cell.name


@pytest.mark.parametrize(
    ("advisors", "call", "found", "unknown"),
    [
        ("{kind: prompt-memory}", "t", ["duplicate-question"], "memory"),
        ("{kind: tool-loop}", "t", [], "memory-in-a-loop"),
        ("{kind: tool-loop}", "nope", ["unknown-tool", "half-turn"], "memory"),
    ],
)
def test_memory_beside_another_memory_or_inside_a_loop(twin, advisors, call, found, unknown):
    lab = parse(
        f"tools: {{t: {{}}}}\nclient: {{tools: [t], advisors: [{{kind: memory}}, {advisors}]}}\n"
        f"turns: [{{user: Q, conversation: a, provider: [{{tool_calls: [{{name: {call}}}]}}, {{reply: A}}]}}]"
    )
    [request] = read_back(run_lab(lab, twin))
    assert ([finding.name for finding in request.findings], unknown in request.unknown) == (found, True)


@pytest.mark.parametrize(
    ("result", "shape"),
    [
        ("[E42] stock is down", "text"),
        ("{user} is unknown", "text"),
        ('[{"a": "cut sh', "json"),
        ("[1, 2", "json"),
        ("[]", "json"),
    ],
)
def test_a_tools_result_is_told_from_an_error_message(result, shape):
    attributes = {"spring.ai.kind": "tool_call", "spring.ai.tool.call.result": result}
    assert span_of("1", "", 0, 0, False, attributes).value == shape


@pytest.mark.parametrize("name", ["connection-reset", "finish-unknown"])
def test_the_stack_trace_tells_why_a_reply_was_not_read(cli, name):
    file = TRACES / "unread" / f"{name}.pb.gz"
    assert names(diagnose([file])) >= {name}
    cli("trace", file, "--labs", "found")
    assert cli("run", "found").code == 0
