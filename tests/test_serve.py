import gzip
import json
import signal
import socket
import sys
import time
from pathlib import Path

import httpx
import openai
import pytest
from hypothesis import given
from hypothesis import strategies as st
from serving import eventually, playing, served

from lifecycle.analysis.journal import Journal
from lifecycle.lab.schema import Lab
from lifecycle.provider.serving.intake import Refusal, chat_request
from lifecycle.provider.serving.server import MAX_REQUEST
from lifecycle.views.journal import entry_lines

KEY = "sk-0123456789abcdef0123456789abcdef"
HEALTHY = "Hello from lifecycle."
TOOLS = [{"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}]
CALL = {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "weather", "arguments": "{}"}}]}
RESULT = {"role": "tool", "tool_call_id": "1", "content": "sunny"}
LAB = """
client: {advisors: [{kind: safeguard, words: [password]}]}
turns:
  - {user: retry, provider: [{status: 503}, {reply: at last}]}
  - {user: tool, provider: [{reasoning: Hm., tool_calls: [{name: weather}]}, {reply: Sunny.}]}
  - {user: reset, provider: [{reply: [It is, " sun"], end: reset}]}
  - {user: reset at once, provider: [{end: reset}]}
  - {user: stall, provider: [{reply: late, stall: 600}]}
  - {user: keep, provider: [{reply: late, stall: 1.2, keep_alive: true}]}
  - {user: hang, provider: [{reply: [a, b], end: hang}]}
"""


@pytest.fixture(scope="module")
def plain():
    with served() as server:
        yield server


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    with playing(tmp_path_factory.mktemp("lab"), LAB) as server:
        yield server


def create(server, *messages, base="", retries=0, **fields):
    client = openai.OpenAI(base_url=server.url + base, api_key=KEY, max_retries=retries)
    messages = [{"role": "user", "content": m} if isinstance(m, str) else m for m in messages]
    return client.chat.completions.create(model="deepseek-chat", messages=messages, **fields)


def answer(text):
    return {"role": "assistant", "content": text}


def on_a_socket(server, data):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    connection.sendall(data)
    return connection


@pytest.mark.parametrize("base", ["", "/v1", "/beta"])
def test_the_openai_client_gets_an_answer_under_each_base(plain, base):
    assert create(plain, "Hi", base=base).choices[0].message.content == HEALTHY
    chunks = list(create(plain, "Hi", base=base, stream=True, stream_options={"include_usage": True}))
    assert "".join(chunk.choices[0].delta.content for chunk in chunks) == HEALTHY
    assert (chunks[-1].choices[0].finish_reason, chunks[-1].usage.completion_tokens) == ("stop", 3)


def test_steps_go_in_order_and_then_the_provider_is_healthy(tmp_path):
    lab = "turns: [{user: one, provider: [{status: 429}, {reply: a}]}, {user: two, provider: [{reply: b}]}]"
    with playing(tmp_path, lab) as server:
        with pytest.raises(openai.RateLimitError):
            create(server, "x")
        assert [create(server, "x").choices[0].message.content for _ in range(3)] == ["a", "b", HEALTHY]
        assert [entry["turn"] for entry in server.journal()] == [1, 1, 2, None]


def test_a_clients_own_retry_gets_the_next_step(scripted):
    assert create(scripted, "Please retry", retries=1).choices[0].message.content == "at last"


def test_a_tool_round_must_send_the_reasoning_back(scripted):
    asked = create(scripted, "tool", tools=TOOLS).choices[0].message.model_dump(exclude_none=True)
    result = RESULT | {"tool_call_id": asked["tool_calls"][0]["id"]}
    with pytest.raises(openai.BadRequestError, match="reasoning_content must be passed back"):
        create(scripted, "tool", asked | {"reasoning_content": None}, result, tools=TOOLS)
    assert scripted.journal()[-1]["anomalies"] == ["reasoning-lost"]
    assert create(scripted, "tool", asked, result, tools=TOOLS).choices[0].message.content == "Sunny."
    assert scripted.journal()[-1]["anomalies"] == []


def test_a_broken_stream_is_known_again_when_it_comes_back_as_history(scripted):
    received = []
    with pytest.raises(Exception, match=r"(?i)reset|connection"):
        received.extend(chunk.choices[0].delta.content for chunk in create(scripted, "reset", stream=True))
    assert "".join(received) == "It is sun"
    scripted.ask("reset", answer("It is sun"), CALL, answer("x"))
    assert "fragment-stored" in scripted.journal()[-1]["anomalies"]


def test_a_reset_is_a_tcp_reset(scripted):
    body = b'{"model": "m", "messages": [{"role": "user", "content": "reset at once"}]}'
    head = b"POST /chat/completions HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n" % len(body)
    with on_a_socket(scripted, head + body) as connection, pytest.raises(ConnectionResetError):
        connection.recv(1)


def test_a_stall_outlasts_the_clients_timeout(scripted):
    with pytest.raises(openai.APITimeoutError):
        create(scripted, "stall", timeout=0.5)
    number = scripted.journal()[-1]["number"]
    eventually(lambda: number in [entry["number"] for entry in scripted.journal("left")])


def test_keep_alives_fill_a_stall(scripted):
    began = time.monotonic()
    response = scripted.ask("keep", stream=True)
    assert time.monotonic() - began >= 1.2
    assert response.text.startswith(": keep-alive\n\n" * 2)
    assert response.text.endswith("data: [DONE]\n\n")


def test_a_hang_lasts_until_the_client_leaves(scripted):
    with create(scripted, "hang", stream=True) as stream:
        assert [next(stream).choices[0].delta.content for _ in range(3)] == ["", "a", "b"]
    eventually(lambda: [entry for entry in scripted.journal("left") if entry["chunks"] == 2])


def test_blocked_text_is_flagged(scripted):
    scripted.ask("my password", RESULT)
    assert scripted.journal()[-1]["anomalies"] == ["unpaired-tool-message", "guard-bypassed"]


@pytest.mark.parametrize(
    ("messages", "status", "anomalies"),
    [
        (["a", answer("b"), "a"], 200, []),
        (["a", CALL, RESULT], 200, []),
        (["a", "b"], 200, ["half-turn"]),
        (["a", "a"], 200, ["half-turn", "duplicate-question"]),
        (["a", RESULT], 400, ["unpaired-tool-message"]),
        (["a", CALL, "b"], 400, ["half-turn", "poisoned-history", "unpaired-tool-message"]),
    ],
)
def test_anomalies_on_the_wire(plain, messages, status, anomalies):
    assert plain.ask(*messages).status_code == status
    assert plain.journal()[-1]["anomalies"] == anomalies


def test_the_rules_can_be_turned_off():
    with served("--no-rules") as server:
        assert server.ask("a", RESULT).status_code == 200
        assert server.journal()[-1]["anomalies"] == ["unpaired-tool-message"]


def test_content_in_parts_is_read_as_text(plain):
    parts = [{"type": "text", "text": "a"}, {"type": "image_url"}, {"type": "text", "text": "b"}]
    assert plain.ask({"role": "user", "content": parts}).status_code == 200
    assert plain.journal()[-1]["messages"] == [{"user": "ab"}]


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (b"", "not a chat request"),
        (b"[]", "Expected `object`"),
        (b'{"model": "\xff", "messages": []}', "not a chat request"),
        (b'{"model": "m", "messages": [{"content": ' + b"[" * 100_000, "not a chat request"),
        (b'{"model": "m", "messages": []}', "at least one"),
        (b'{"messages": [{"role": "user", "content": "a"}]}', '"model" is required'),
        (b'{"model": "m", "messages": [{"role": "robot"}]}', "role of message 0"),
        (b'{"model": "m", "messages": [{"role": "user", "content": 7}]}', "content of message 0"),
        (b'{"model": "m", "messages": [{"role": "system"}], "stream_options": {}}', "stream_options"),
    ],
    ids=range(9),
)
def test_a_malformed_request_gets_400_and_the_server_goes_on(plain, body, problem):
    response = plain.http.post("/chat/completions", content=body)
    assert response.status_code == 400
    assert problem in response.json()["error"]["message"]
    assert plain.ask("Hi").status_code == 200


def test_other_bad_requests_get_a_4xx(plain):
    post, zipped = plain.http.post, {"content-encoding": "gzip"}
    large = b" " * (MAX_REQUEST + 1)
    responses = [
        post("/chat/completions", content=large),
        post("/chat/completions", content=iter([large])),
        post("/chat/completions", content=gzip.compress(large), headers=zipped),
        post("/chat/completions", content=b"not zipped", headers=zipped | {"connection": "close"}),
        post("/v1/traces", content=b"not spans"),
        post("/embeddings"),
        plain.http.get("/chat/completions"),
        plain.http.get("/journal", headers={"host": "example.invalid"}),
    ]
    assert [response.status_code for response in responses] == [413, 413, 413, 400, 400, 404, 405, 403]
    with on_a_socket(plain, b"not http\r\n\r\n") as connection:
        assert b" 400 " in connection.recv(100)
    assert plain.ask("Hi").status_code == 200


JUNK = st.recursive(
    st.none() | st.integers() | st.text(max_size=2),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["text", "id", "function"]), inner)
    ),
    max_leaves=4,
)
MESSAGE = st.fixed_dictionaries(
    {"role": st.sampled_from(["system", "user", "assistant", "tool"])},
    optional={
        "content": JUNK,
        "tool_calls": st.sampled_from([[], [{}], CALL["tool_calls"]]),
        "tool_call_id": JUNK,
    },
)


@given(st.lists(MESSAGE, max_size=4), st.sampled_from([None, [{}], TOOLS]))
def test_any_request_is_answered_or_refused(messages, tools):
    journal = Journal(Lab(rules="current"))
    try:
        request = chat_request(json.dumps({"model": "m", "messages": messages, "tools": tools}).encode(), "")
    except Refusal:
        return
    assert journal.answer(request, 0)[0].status in (200, 400)
    assert "#1 call" in next(entry_lines(journal.since()[0], "en", verbose=True)).plain


def test_each_request_is_shown_and_the_key_never_is():
    with served("-v") as server:
        create(server, "你好\x1b[2J", f"My key is {KEY}")
        server.http.post(f"/nowhere?key={KEY}")
        with on_a_socket(
            server, f"GET / HTTP/1.1\r\nAuthorization: {KEY}\x00\r\n\r\n".encode()
        ) as connection:
            assert b" 400 " in connection.recv(100)
        journal = server.http.get("/journal").text
        out, err = server.stop()
    assert f"spring.ai.deepseek.base-url={server.url}\n" in out
    assert '#1 call [U U] "My key is [key]" -> 200\n    user: 你好\\x1b[2J\n' in out
    assert "! half-turn" in out
    assert out.endswith("Chat requests: 1. half-turn 1\n")
    assert KEY not in out + journal
    assert err == ""


def test_json_output_is_only_json():
    with served("--json", "--lang", "zh") as server:
        server.ask("a", "b", stream=True)
        out, err = server.stop()
    (entry,) = map(json.loads, out.splitlines())
    assert (entry["mode"], entry["messages"], entry["anomalies"]) == (
        "stream",
        [{"user": "a"}, {"user": "b"}],
        ["half-turn"],
    )
    assert "聊天请求 1 个" in err


@pytest.mark.parametrize(
    ("name", "path", "kind"),
    [
        ("pb", "/v1/traces", "x-protobuf"),
        ("jsonl", "/v1/traces", "json"),
        ("zipkin.json", "/api/v2/spans", "json"),
    ],
)
def test_exported_spans_are_diagnosed(name, path, kind):
    spans = (Path(__file__).parent / "traces" / f"call-hidden-retries.{name}").read_bytes()
    with served() as server:
        headers = {"content-type": f"application/{kind}", "content-encoding": "gzip"}
        response = server.http.post(path, content=gzip.compress(spans), headers=headers)
        assert (response.status_code, response.content) == (200, b"{}" if kind == "json" else b"")
        assert [f["name"] for trace in server.journal("trace") for f in trace["findings"]] == [
            "hidden-retries"
        ]
        assert "! hidden-retries" in server.stop()[0]


def test_a_port_in_use_is_bad_input(plain, cli):
    result = cli("serve", "--port", plain.port)
    assert result.code == 2
    assert result.err.startswith(f"cannot listen on port {plain.port}: ")


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process on Windows")
def test_ctrl_c_stops_it_while_a_reply_is_open(tmp_path):
    with playing(tmp_path, LAB) as server, create(server, "hang", stream=True):
        server.process.send_signal(signal.SIGINT)
        assert (server.process.wait(30), server.process.stderr.read()) == (0, "")


def test_it_stops_when_its_output_is_closed():
    with served() as server:
        server.process.stdout.close()
        server.ask("Hi")
        assert (server.process.wait(30), server.process.stderr.read()) == (141, "")
        with pytest.raises(httpx.TransportError):
            server.ask("Hi")
