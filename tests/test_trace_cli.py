"""`lifecycle trace`, and the export of a run's spans."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from trace_samples import TRACES, line, spans

from lifecycle.analysis.runs import run_lab
from lifecycle.core.errors import InputError
from lifecycle.lab.files import parse
from lifecycle.views.otlp import send

LAB = """
client: {advisors: [{kind: memory}]}
turns:
  - {user: my private question, conversation: a, provider: [{status: 400, body: a private error}]}
  - {user: Again, conversation: a, mode: stream, provider: [{reply: a private answer}]}
"""


def test_json_has_the_agreed_keys(cli):
    result = cli("trace", TRACES / "call-429.jsonl", "--json", "--labs", "labs")
    document = json.loads(result.out)
    (request,) = document["requests"]
    assert (result.code, request["trace_id"]) == (1, spans("call-429")[0]["traceId"])
    assert request["findings"] == [
        {"name": "provider-error", "certainty": "seen", "subject": "429"},
        {"name": "half-turn", "certainty": "inferred", "subject": ""},
    ]


def test_the_summary_ranks_findings(cli):
    files = [TRACES / f"{name}.jsonl" for name in ("call-429", "stream-503", "stream-connection-broken")]
    summary = cli("trace", *files).out.split("Chat requests: 3. With findings: 3.\n")[1].split("\n\n")[0]
    assert [row.split()[:2] for row in summary.splitlines()] == [
        ["3", "half-turn"],
        ["2", "half-turn-sent-later"],
        ["2", "provider-error"],
        ["1", "stream-broken"],
    ]


def test_a_clean_request_exits_0_in_either_language(cli):
    assert cli("trace", TRACES / "call-clean.jsonl").code == 0
    assert "没有发现问题" in cli("trace", TRACES / "call-clean.jsonl", "--lang", "zh").out


@pytest.mark.parametrize("content", [b"", line([span for span in spans("call-429") if span["kind"] > 1])])
def test_no_chat_request_gets_a_plain_message(cli, tmp_path, content):
    (tmp_path / "t").write_bytes(content)
    result = cli("trace", "t")
    assert (result.code, result.out[:25]) == (0, "No chat request was found")
    assert json.loads(cli("trace", "t", "--json").out)["requests"] == []


def test_damage_is_named_and_sets_the_exit_code(cli, tmp_path):
    (tmp_path / "t").write_bytes(line(spans("call-clean")) + b'{"resourceSpans":[{\n')
    result = cli("trace", "t", "--json")
    assert (result.code, result.err) == (1, "t:2: the JSON is cut short.\n")
    assert json.loads(result.out)["damaged"] == [{"file": "t", "line": 2, "cause": "the JSON is cut short"}]
    for path in ("missing", ".", TRACES / "README.md"):
        assert cli("trace", path, "--json")[:2] == (2, "")


def test_past_a_hundred_requests_only_new_failures_are_shown(cli, tmp_path):
    copies = [line([{**span, "traceId": f"{n}"} for span in spans("call-clean")]) for n in range(250)]
    (tmp_path / "t").write_bytes(b"".join(copies) + line(spans("call-429")))
    out = cli("trace", "t").out
    assert (out.count("ChatClient"), out.count("! provider-error")) == (101, 1)
    assert "Not shown above: 150." in out
    assert cli("trace", "t", "--all").out.count("ChatClient") == 251
    assert len(json.loads(cli("trace", "t", "--json").out)["requests"]) == 251


def test_text_from_spans_stays_text(cli, tmp_path):
    recorded = [{**span, "traceId": "../../x"} for span in spans("call-advisor-throws-before")]
    (tmp_path / "t").write_bytes(line(recorded).replace(b"QuotaAdvisor", "[red]配额 #2\\u001b[2J".encode()))
    result = cli("trace", "t", "--labs", "labs")
    assert "advisor-threw-before [red]配额 #2\\x1b[2J (seen)" in result.out
    assert [path.parent.name for path in tmp_path.rglob("*.yaml")] == ["labs"]


def test_written_labs_pass_and_show_the_anomaly(cli):
    cli("trace", TRACES / "stream-caller-disconnects.jsonl", "--labs", "my labs")
    (lab,) = json.loads(cli("run", "my labs", "--json").out)["labs"]
    assert (lab["verdict"], lab["turns"][0]["anomalies"]) == ("passed", ["half-turn"])


def test_findings_are_counted_on_the_map(cli, tmp_path):
    assert cli("trace", TRACES / "call-no-conversation-id.jsonl", "--map", "map.dot").code == 1
    assert "no-conversation-id 2" in (tmp_path / "map.dot").read_text("utf-8")
    assert cli("trace", TRACES / "call-clean.jsonl", "--map", "map.doc")[:2] == (2, "")


@pytest.fixture
def viewer():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            server.received.append((self.headers, body))
            self.send_response(200 if self.path == "/v1/traces" else 404)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_exported_spans_nest_and_read_back(cli, twin, viewer, tmp_path, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-team=shop")
    count = send([run_lab(parse(LAB), twin)], viewer.url)
    ((headers, body),) = viewer.received
    assert (headers["content-type"], headers["x-team"]) == ("application/x-protobuf", "shop")
    sent = {
        s.span_id: s
        for s in ExportTraceServiceRequest.FromString(body).resource_spans[0].scope_spans[0].spans
    }
    assert len(sent) == count
    for span in sent.values():
        parent = sent[span.parent_span_id or span.span_id]
        assert parent.start_time_unix_nano <= span.start_time_unix_nano < span.end_time_unix_nano
        assert span.end_time_unix_nano <= parent.end_time_unix_nano
    (tmp_path / "t").write_bytes(body)
    requests = json.loads(cli("trace", "t", "--json").out)["requests"]
    assert [[finding["name"] for finding in request["findings"]] for request in requests] == [
        ["provider-error", "half-turn"],
        ["half-turn-sent-later"],
    ]


def test_text_is_sent_only_when_asked(twin, viewer):
    run = run_lab(parse(LAB), twin)
    send([run], viewer.url)
    send([run], viewer.url, text=True)
    (_, without), (_, with_text) = viewer.received
    assert b"private" not in without
    assert all(b"private " + word in with_text for word in (b"question", b"answer", b"error"))


def test_a_viewer_that_refuses_is_named_without_its_password(twin, viewer):
    run = run_lab(parse(LAB), twin)
    with pytest.raises(InputError, match=f"^{viewer.url}/wrong: the viewer answered 404"):
        send([run], viewer.url.replace("//", "//me:secret@") + "/wrong?key=secret")
    with pytest.raises(InputError, match="needs an HTTP address"):
        send([run], viewer.url.removeprefix("http://"))
