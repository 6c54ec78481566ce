"""Formats, files as people save them, damage, and batches as an exporter sends them."""

import base64
import codecs
import gzip
import json
import random

import pytest
from trace_samples import TRACES, TRUTH, gist, jaeger, line, names, otlp, spans, zipkin

from lifecycle.analysis.traces import Receiver, diagnose, receiver
from lifecycle.analysis.traces.reproduction import reproduce
from lifecycle.core.errors import InputError
from lifecycle.views.diagnosis import plain_request, request_lines

TWO = "call-failed-turn-then-good-turn.jsonl"
LINES = (TRACES / TWO).read_bytes()


@pytest.fixture
def read(tmp_path):
    def run(*contents, on_damage=None):
        paths = [tmp_path / f"追踪 {at}.txt" for at in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return list(diagnose(paths, on_damage) if on_damage else diagnose(paths))

    return run


def indented(value, indent=2):
    return json.dumps(value, indent=indent).encode() + b"\n"


def protobuf_json(span):
    ids = {key: base64.b64encode(bytes.fromhex(span[key])).decode() for key in span if key.endswith("Id")}
    status = {**span["status"], "code": "STATUS_CODE_ERROR"} if span["status"].get("code") == 2 else {}
    return {**span, **ids, "status": status, "kind": "SPAN_KIND_SERVER" if span["kind"] == 2 else 1}


@pytest.mark.parametrize("name", ["call-hidden-retries", "stream-tool-round"])
@pytest.mark.parametrize("ending", [".pb", ".zipkin.json"])
def test_an_exporters_own_bodies_give_the_same_as_otlp_json(read, name, ending):
    expected, body = gist(diagnose([TRACES / f"{name}.jsonl"])), (TRACES / f"{name}{ending}").read_bytes()
    assert gist(read(body)) == gist(read(gzip.compress(body))) == expected
    assert gist(read(body, (TRACES / f"{name}.jsonl").read_bytes())) == expected


def test_what_a_jaeger_server_gives_back():
    requests = list(diagnose([TRACES / "through-zipkin.jaeger.json"]))
    originals = list(diagnose(TRACES.glob("*.zipkin.json")))
    assert [request.steps for request in requests] == [request.steps for request in originals]
    assert names(requests) == {"hidden-retries"}


@pytest.mark.parametrize("convert", [jaeger, zipkin])
def test_every_recording_in_another_format(read, convert):
    for name in TRUTH:
        assert gist(read(convert(spans(name)))) == gist(diagnose([TRACES / name])), name


SAVED = {
    "Windows line ends": LINES.replace(b"\n", b"\r\n"),
    "byte-order mark": codecs.BOM_UTF8 + LINES,
    "joined, each with a mark": b"".join(codecs.BOM_UTF8 + one for one in LINES.splitlines(True)),
    "blank lines": b"\n \n" + LINES.replace(b"\n", b"\n\n"),
    "no last line end": LINES.rstrip(),
    "joined gzip files": b"".join(map(gzip.compress, LINES.splitlines(True))),
    "one document": json.dumps(otlp(spans(TWO))).encode(),
    "indented": codecs.BOM_UTF8 + b"\r\n" + indented(otlp(spans(TWO))).replace(b"\n", b"\r\n"),
    "indented by nothing": indented(otlp(spans(TWO)), 0),
    "through jq": b"".join(indented(json.loads(one)) for one in LINES.splitlines()),
    "through jq -s": indented([json.loads(one) for one in LINES.splitlines()]),
    "numbers as text": LINES.replace(b'"code":2', b'"code":"2"'),
    "with metrics and logs": b'{"resourceMetrics":[{}]}\n' + LINES + b'{"resourceLogs":[]}\n',
    "protobuf's JSON mapping": line([protobuf_json(span) for span in spans(TWO)]),
    "Tempo": indented({"batches": otlp(spans(TWO))["resourceSpans"]}),
    "Jaeger's v3 API": indented({"result": otlp(spans(TWO))}),
    "Jaeger's traces, one to a line": b"\n".join(json.dumps(t).encode() for t in jaeger(spans(TWO))["data"]),
    "Zipkin's API": indented([zipkin(spans(TWO)[:7]), zipkin(spans(TWO)[7:])]),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it(read, form):
    assert gist(read(SAVED[form])) == gist(read(LINES))


def test_spans_may_lie_in_any_order_across_lines_and_files(read):
    everything = [span for name in TRUTH for span in spans(name)]
    random.Random(1).shuffle(everything)
    files = [b"".join(line([span]) for span in everything[at::3]) for at in range(3)]
    assert gist(read(*files)) == gist(diagnose(TRACES / name for name in TRUTH))


@pytest.mark.parametrize(
    "bad", [b'{"resourceSpans":[', b"not json", b'{"a":1}', b"[" * 5000, b"\0\0\0", b"{"]
)
@pytest.mark.parametrize("at", [0, 1, 2])
def test_a_damaged_line_is_reported_by_number_and_the_rest_is_read(read, bad, at):
    lines, damaged = LINES.splitlines(), []
    lines.insert(at, bad)
    assert gist(read(b"\n".join(lines), on_damage=damaged.append)) == gist(read(LINES))
    assert [damage.line for damage in damaged] == [at + 1]


def test_damage_in_an_indented_document_is_placed(read):
    lines = indented(otlp(spans(TWO))).split(b"\n")
    lines[40] = b"oops"
    with pytest.raises(InputError, match=r"0\.txt:41: JSON is malformed"):
        read(b"\n".join(lines))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (LINES.decode().encode("utf-16"), "UTF-16"),
        (LINES.replace(b"c-1", "会话".encode("gbk")), "UTF-8"),
        (gzip.compress(LINES)[:-200], "gzip data is cut short"),
        ((TRACES / "stream-tool-round.pb").read_bytes()[:-9], "protobuf is cut short"),
        ((TRACES / "README.md").read_bytes(), "not OTLP"),
        ((TRACES / "truth.json").read_bytes(), "not OTLP"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_cut_gzip_file_is_read_as_far_as_it_goes(read):
    damaged = []
    requests = read(gzip.compress(LINES * 3)[:-30], on_damage=damaged.append)
    assert (gist(requests), len(damaged)) == (gist(read(LINES)), 1)


@pytest.mark.parametrize("name", TRUTH)
def test_spans_that_arrive_one_by_one_give_the_same_as_a_file(name):
    live = Receiver()
    ordered = sorted(spans(name), key=lambda span: span["endTimeUnixNano"])
    requests = [request for span in ordered for request in live.feed(line([span]))]
    assert gist(requests) == gist(diagnose([TRACES / name]))
    assert live.flush(everything=True) == []


def test_a_receiver_waits_longer_for_a_request_that_may_still_run():
    now = [0.0]
    live = Receiver(lambda: now[0])
    assert live.feed(line([span for span in spans("call-429") if span["name"] != "call"])) == []
    assert live.feed(line([span for span in spans("call-clean") if span["name"].startswith("chat")])) == []
    seen = []
    for now[0] in (10, 20, 20 * 60, 31 * 60):
        seen.append([request.mode for request in live.flush()])
    assert seen == [[], ["call"], [], [None]]


def test_a_receiver_holds_a_bounded_number_of_spans(monkeypatch):
    monkeypatch.setattr(receiver, "MAX_SPANS", 10)
    live, model = Receiver(), next(span for span in spans("call-clean") if span["name"].startswith("chat"))
    released = [r.trace_id for n in range(25) for r in live.feed(line([{**model, "traceId": str(n)}]))]
    assert released == [str(n) for n in range(15)]


def test_a_receiver_refuses_a_body_that_unzips_past_its_limit():
    with pytest.raises(InputError, match="at most 32 MiB"):
        Receiver().feed(gzip.compress(b'{"a":"' + b"x" * 2**25, 1))


def exercise(requests):
    for request in requests:
        assert request_lines(request, "zh")
        assert json.dumps(plain_request(request))
    return requests


def test_damaged_bytes_give_a_diagnosis_or_a_clear_error():
    chance, outcomes = random.Random(2), set()
    seeds = [*SAVED.values(), *(path.read_bytes() for path in sorted(TRACES.glob("stream-tool-round*")))]
    for _ in range(1500):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data))
            data[at : at + chance.choice([0, 1, 1, 50])] = chance.choice(
                [chance.randbytes(1), b"9" * 12, b"-"]
            )
        try:
            outcomes.add(bool(exercise(Receiver().feed(bytes(data)))))
        except InputError:
            outcomes.add(None)
    assert outcomes == {True, False, None}


def test_tangled_spans_give_a_diagnosis_and_perhaps_a_lab(read):
    chance, recorded = random.Random(3), [spans(name) for name in TRUTH]
    donors, tangled = [span for one in recorded for span in one], []
    for number in range(400):
        trace = [{**span, "traceId": str(number)} for span in chance.choice(recorded)]
        for span in chance.sample(trace, 3):
            key = chance.choice(
                ["parentSpanId", "status", "attributes", "startTimeUnixNano", "kind", "spanId"]
            )
            span[key] = chance.choice(trace)["spanId"] if key.endswith("Id") else chance.choice(donors)[key]
        tangled.append(line(trace))
    requests = exercise(read(b"".join(tangled)))
    assert len(names(requests)) > 12
    assert {made.lab is None for made in reproduce(r for r in requests if r.findings)} == {True, False}
