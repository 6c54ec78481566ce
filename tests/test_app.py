"""The app engine, against a small application whose habits each test chooses."""

import json
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
from serving import free_port

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.engines.app.answers import Received, shape_of

ENDPOINT = 'json: {q: "{text}", id: "{conversation}"}'


class Shop:
    """Stores the question first, as Spring AI does, and wraps its answer in JSON."""

    def __init__(self):
        self.port = free_port()
        self.provider = httpx.Client(base_url=f"http://127.0.0.1:{self.port}", trust_env=False, timeout=30)
        self.memory, self.visits = defaultdict(list), []

    def history(self, visit):
        return self.memory[visit.get("id")]

    def prompt(self, history):
        return history

    def chat(self, visit):
        history = self.history(visit)
        history.append({"role": "user", "content": visit["q"]})
        response = self.provider.post(
            "/chat/completions", json={"model": "m", "messages": self.prompt(history)}
        )
        text = response.json()["choices"][0]["message"]["content"].strip()
        history.append({"role": "assistant", "content": text})
        return {"data": [{"text": text}]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        visit = (
            json.loads(data) if data.startswith("{") else dict(parse_qsl(data or urlsplit(self.path).query))
        )
        visit |= {"headers": self.headers}
        self.server.shop.visits.append(visit)
        try:
            status, body = 200, self.server.shop.chat(visit)
        except Exception:
            status, body = 500, {}
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header(
                "set-cookie", self.headers.get("cookie") or f"session={len(self.server.shop.visits)}"
            )
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def matrix(cli, tmp_path):
    def run(shop, *options, endpoint=ENDPOINT, query="", settings="", mode="call"):
        server.shop = shop
        url = f"http://127.0.0.1:{server.server_port}/chat{query}"
        description = f"port: {shop.port}\nsettle: 0\n{settings}\n{mode}:\n  url: {url}\n  {endpoint}\n"
        (tmp_path / "shop.yaml").write_text(description)
        return cli("matrix", "shop.yaml", "--engine", "app", *options)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, ExitStack() as stop:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        stop.callback(server.shutdown)
        yield run


@pytest.fixture
def cell(matrix):
    def run(shop, fault, **keys):
        result = matrix(shop, "--json", "--fault", fault, **keys)
        assert result.out, result.err
        return json.loads(result.out)["cells"][0]

    return run


def test_a_failed_turn_shows_in_the_next_request(cell):
    found = cell(Shop(), "provider-error")
    assert (found["setup"], found["status"], found["anomalies"]) == ("shop", "ran", ["half-turn"])
    faulty = found["turns"][1]
    assert (faulty["outcome"], faulty["status"], len(faulty["requests"])) == ("error", 500, 1)
    assert faulty["memory"] == {
        "a": [{"user": "Hello"}, {"assistant": "Hi."}, {"user": "What is the weather?"}]
    }
    assert [faulty[key] for key in ("error", "events", "waits", "usage", "spans")] == [None] * 5
    assert "error-masked" in found["unknown"]
    assert "fragment-stored" not in found["unknown"]


def test_a_trimmed_fragment_is_still_a_fragment(cell):
    assert cell(Shop(), "finish-length")["anomalies"] == ["fragment-stored", "silent-failure"]


@pytest.mark.parametrize(
    "keys",
    [
        {"endpoint": "method: GET", "query": "?q={text}&id={conversation}"},
        {"endpoint": 'form: {q: "{text}", id: "{conversation}"}'},
        {"settings": "ids: number"},
    ],
    ids=["query", "form", "number"],
)
def test_the_id_is_left_out_wherever_it_goes(cell, keys):
    shop = Shop()
    assert cell(shop, "no-conversation-id", **keys)["anomalies"] == ["no-conversation-id"]
    assert ["id" in visit for visit in shop.visits[2:5]] == [True, False, True]
    assert shop.visits[0]["id"].isdigit() == ("settings" in keys)


def test_a_cookie_can_carry_the_conversation(cell):
    class Sessions(Shop):
        def history(self, visit):
            return self.memory[visit["headers"]["cookie"] or f"session={len(self.visits)}"]

    assert cell(Sessions(), "provider-error", endpoint='json: {q: "{text}"}')["anomalies"] == ["half-turn"]


def test_examples_before_the_history_are_not_memory(cell):
    class FewShot(Shop):
        def prompt(self, history):
            return [{"role": "user", "content": "1+1"}, {"role": "assistant", "content": "2"}, *history]

    assert cell(FewShot(), "none")["turns"][0]["memory"] == {"a": [{"user": "Hello"}, {"assistant": "Hi."}]}


def test_a_history_folded_into_the_system_text_is_read(cell):
    class Folding(Shop):
        def prompt(self, history):
            lines = [f"{message['role'].upper()}:{message['content']}" for message in history[:-1]]
            return [{"role": "system", "content": "\n".join(["So far:", *lines, "Go on."])}, history[-1]]

    assert cell(Folding(), "provider-error")["anomalies"] == ["half-turn"]


def test_memory_that_never_shows_is_unknown(cell, matrix):
    class Forgetful(Shop):
        def prompt(self, history):
            return history[-1:]

    found = cell(Forgetful(), "provider-error")
    assert (found["anomalies"], found["turns"][1]["memory"], "half-turn" in found["unknown"]) == (
        [],
        None,
        True,
    )
    assert "memory is unknown" in matrix(Forgetful(), "--fault", "none").out


def test_an_outer_retry_doubles_the_question(cell):
    class Retrying(Shop):
        def chat(self, visit):
            with suppress(KeyError):
                return super().chat(visit)
            return super().chat(visit)

    assert cell(Retrying(), "rate-limited")["anomalies"] == ["duplicate-question"]


def test_an_error_inside_a_200_is_named_by_its_marker(cell):
    class Polite(Shop):
        def chat(self, visit):
            with suppress(KeyError):
                return super().chat(visit)
            return {"code": 500}

    marked = cell(Polite(), "provider-error", settings="""error: '"code": 500'""")
    assert [found["turns"][1]["outcome"] for found in (marked, cell(Polite(), "provider-error"))] == [
        "error",
        "ok",
    ]


@pytest.mark.parametrize(
    "fault", ["advisor-threw-before", "overlapping-turns", "tool-round", "guard-refusal"]
)
def test_a_fault_inside_the_application_is_unreachable(cell, fault):
    found = cell(Shop(), fault)
    assert (found["status"], found["turns"], found["unknown"]) == ("unreachable", [], list(ANOMALIES))


def test_a_cell_is_bounded_and_says_so(matrix):
    began = time.monotonic()
    result = matrix(Shop(), "--fault", "provider-stalls", settings="limit: 2")
    assert time.monotonic() - began < 20
    assert "turn 2 had not ended after 2 s and 1 request(s)" in result.out
    assert "19 minutes" in result.out


def test_a_stall_does_not_spoil_other_cells_of_an_application_that_serves_one_at_a_time(matrix):
    class Serial(Shop):
        lock = threading.Lock()

        def chat(self, visit):
            with self.lock:
                return super().chat(visit)

    cells = json.loads(matrix(Serial(), "--json", settings="limit: 2").out)["cells"]
    assert [cell["fault"] for cell in cells if cell["status"] == "timed-out"] == [
        "provider-stalls",
        "keep-alives",
    ]


def test_a_description_without_the_engine_gets_a_hint(cli, tmp_path):
    (tmp_path / "app.yaml").write_text("call: {url: x}")
    assert cli("matrix", "app.yaml").err.endswith("add --engine app.\n")


def test_it_stops_at_once_if_the_question_does_not_reach_us(matrix):
    class Elsewhere(Shop):
        def chat(self, visit):
            return "An answer from somewhere else."

    result = matrix(shop := Elsewhere())
    assert (result.code, len(shop.visits)) == (2, 1)
    assert f"spring.ai.deepseek.base-url=http://127.0.0.1:{shop.port}" in result.err


def test_it_stops_if_the_application_turns_away_from_us_later(matrix):
    class Fickle(Shop):
        def chat(self, visit):
            return super().chat(visit) if len(self.visits) <= 6 else "From the fallback."

    result = matrix(shop := Fickle(), settings="parallel: 1")
    assert (result.code, len(shop.visits), "never reached our provider" in result.err) == (2, 7, True)


def test_a_misplaced_id_is_noticed(matrix):
    result = matrix(Shop(), endpoint='json: {q: "{text}", chat: "{conversation}"}')
    assert (result.code, "history of another" in result.err) == (2, True)


def test_an_endpoint_under_the_wrong_mode_is_noticed(matrix):
    result = matrix(Shop(), mode="stream")
    assert (result.code, 'Put it under "call"' in result.err) == (2, True)


def test_a_header_comes_from_the_environment_and_is_never_shown(matrix, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "s3cret")
    endpoint = ENDPOINT + '\n  headers: {Authorization: "Bearer ${SHOP_TOKEN}"}'
    result = matrix(shop := Shop(), "--fault", "none", "--json", endpoint=endpoint)
    assert {visit["headers"]["authorization"] for visit in shop.visits} == {"Bearer s3cret"}
    assert "s3cret" not in result.out + result.err


def test_check_passes_on_the_saved_matrix_and_fails_when_a_flaw_heals(matrix):
    class Tidy(Shop):
        def chat(self, visit):
            try:
                return super().chat(visit)
            except Exception:
                self.history(visit).pop()
                raise

    keys = {"settings": "limit: 3\nparallel: 8"}
    assert matrix(Shop(), "--save", **keys).code == 0
    assert matrix(Shop(), "--check", **keys).code == 0
    healed = matrix(Tidy(), "--check", "--fault", "provider-error", **keys)
    assert (healed.code, "shop/provider-error/call: turn 2 anomalies" in healed.out) == (1, True)
    # A cell that cannot be reached is never a pass.
    assert matrix(Shop(), "--check", "--fault", "second-read", **keys).code == 2


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("text/plain", "Goodbye."),
        ("application/json", '"Goodbye."'),
        ("application/x-ndjson", '{"t":"Good"}\n{"t":"bye."}\n{"done":true}\n'),
        ("text/event-stream", "event:id\ndata:7\n\ndata:Good\n\n: ping\n\ndata:bye.\n\ndata:[DONE]\n\n"),
        ("text/event-stream", 'event:t\ndata:{"c":[{"d":"Good"}]}\n\nevent:t\ndata:{"c":[{"d":"bye."}]}\n\n'),
    ],
)
def test_the_place_of_the_answer_is_learnt(kind, body):
    received = Received(200, kind, bytearray(body.encode()))
    assert shape_of(received, ["Good", "bye."]).text(received) == "Goodbye."
    assert shape_of(received, ["Something", "else"]) is None


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ("port: 1", 'app.yaml:1: describe an endpoint under "call" or "stream"'),
        ("call:\n  ulr: x", 'app.yaml:2: unknown key "ulr" in "call". Did you mean "url"?'),
        ("call:\n  url: localhost/{text}", 'app.yaml:2: "url" must be a whole address'),
        ("call:\n  url: URL", "app.yaml:1: say where the question goes"),
        ("call:\n  url: URL\n  json: {q: {text}}", 'app.yaml:3: put quotes around "{text}"'),
        ("call:\n  url: URL?q={text}&id={id}", 'app.yaml:1: "{id}" stands for nothing'),
        ("call:\n  url: URL?q={text}\n  json: {}\n  body: x", "app.yaml:4: a request has one body"),
        (
            "call:\n  url: URL?q={text}\n  headers:\n    A: ${NOT_SET}",
            "app.yaml:4: the environment variable NOT_SET",
        ),
        (
            'call:\n  url: URL?q={text}\n  headers: {A: "a\\nb"}',
            'app.yaml:3: the header "A" holds a character',
        ),
        ("call: {url: 'URL?q={text}'}\nport: PORT", 'The "call" endpoint takes no connection'),
    ],
)
def test_a_bad_description_is_explained(cli, tmp_path, description, message):
    text = description.replace("URL", f"http://127.0.0.1:{free_port()}/").replace("PORT", str(free_port()))
    (tmp_path / "app.yaml").write_text(text)
    result = cli("matrix", "app.yaml", "--engine", "app")
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith(message)


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_fault_hits_the_answer_and_not_a_request_beside_it(cell, when):
    class Titling(Shop):
        def chat(self, visit):
            aside = {"model": "m", "messages": [{"role": "user", "content": f"Sum up: {visit['q']}"}]}
            if when == "before":
                self.provider.post("/chat/completions", json=aside)
            answer = super().chat(visit)
            if when == "after":
                self.provider.post("/chat/completions", json=aside)
            return answer

    assert cell(Titling(), "finish-length")["anomalies"] == ["fragment-stored", "silent-failure"]


def test_an_application_that_never_stores_answers_leaves_half_turns_with_no_fault(cell):
    class Forgetful(Shop):
        def prompt(self, history):
            return [message for message in history if message["role"] == "user"]

    assert cell(Forgetful(), "none")["anomalies"] == ["half-turn", "answer-lost"]


def test_context_in_a_user_message_is_no_stored_question(cell):
    class Retrieving(Shop):
        def prompt(self, history):
            return [*history[:-1], {"role": "user", "content": "Context: docs"}, history[-1]]

    assert [cell(Retrieving(), fault)["anomalies"] for fault in ("none", "provider-error")] == [
        [],
        ["half-turn"],
    ]


def test_a_pasted_content_length_is_ignored(cell):
    endpoint = ENDPOINT + "\n  headers: {Content-Length: 5}"
    assert cell(Shop(), "none", endpoint=endpoint)["status"] == "ran"


def test_a_lab_is_not_taken_for_a_description(cli):
    cli("new", "lab.yaml")
    assert "lab.yaml:2: this is a lab." in cli("matrix", "lab.yaml", "--engine", "app").err
