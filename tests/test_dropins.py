"""The drop-in advisors. Each test runs on the Python mirror and on the Java file itself."""

import pytest

from lifecycle.analysis.matrix import run_matrix
from lifecycle.analysis.runs import run_lab
from lifecycle.lab.files import load, parse

WHOLE = {"a": [{"user": "Hi"}, {"assistant": "Hello"}]}
PROMISED = {"half-turn", "duplicate-question", "fragment-stored", "stray-answer", "poisoned-history"}


@pytest.fixture(params=["twin", "jvm"])
def engine(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def ask(engine):
    def run(advisors, provider, mode="stream", turn="conversation: a", setup=""):
        text = f"""
tools: {{weather: {{result: sunny}}, direct: {{result: '1', return_direct: true}}}}
client: {{advisors: [{advisors}], tools: [weather, direct]}}
turns: [{{user: Hi, mode: {mode}, provider: [{provider}], {turn}}}]
{setup}"""
        run = run_lab(parse(text), engine)
        assert run.problems == []
        return run.turns[0].record

    return run


def chunk(delta, finish="null", id='"id":"1",'):
    return f"""'{{{id}"choices":[{{"index":0,"delta":{{{delta}}},"finish_reason":{finish}}}]}}'"""


def test_no_single_fault_breaks_the_promise_of_the_recommended_set_up(engine):
    cells = list(run_matrix([load("labs/matrix/recommended.yaml")], engine))
    assert {cell.name: cell.anomalies for cell in cells if PROMISED & set(cell.anomalies)} == {}
    # Only LangChain4j has a guard on answers.
    assert {cell.fault for cell in cells if cell.status != "ran"} == {"answer-rejected"}


def test_the_stock_advisors_break_each_part_of_that_promise(twin):
    setups = [load("labs/matrix/3-guard.yaml"), parse("client: {advisors: [{kind: memory}, {kind: memory}]}")]
    assert {name for cell in run_matrix(setups, twin) for name in cell.anomalies} >= PROMISED


@pytest.mark.parametrize("mode", ["call", "stream"])
class TestInBothModes:
    @pytest.mark.parametrize(
        ("inner", "provider", "memory"),
        [
            ("", "{reply: [Hel, lo]}", WHOLE),
            ("", "{reply: Hello, reasoning: Hm}", WHOLE),
            ("", "{tool_calls: [{name: weather}]}, {reply: Hello}", WHOLE),
            ("{kind: tool-loop}", "{tool_calls: [{name: weather}]}, {reply: Hello}", WHOLE),
            (
                "{kind: tool-loop, order: -2147483600}",
                "{tool_calls: [{name: weather}]}, {reply: Hello}",
                WHOLE,
            ),
            ("", "{tool_calls: [{name: direct}]}", {"a": [{"user": "Hi"}, {"assistant": "1"}]}),
            ("", "{reply: Hel, finish: length}", {}),
            ("", "{reply: ' '}", {}),
            ("", "{status: 401}", {}),
            ("{kind: safeguard, words: [Hi]}", "", {}),
            ("{kind: short-circuit, reply: Cached, keep_context: false}", "", {}),
        ],
    )
    def test_turn_memory_stores_a_whole_turn_or_nothing(self, ask, mode, inner, provider, memory):
        assert ask(f"{{kind: turn-memory}}, {inner}", provider, mode)["memory"] == memory

    def test_turn_memory_refuses_a_request_without_an_id(self, ask, mode):
        record = ask("{kind: turn-memory}", "", mode, turn="")
        assert (record["error"], record["events"]) == ("IllegalArgumentException", [])

    def test_turn_memory_does_not_send_what_the_window_left_of_a_turn(self, ask, mode):
        setup = "memory: {initial: {a: [{tool: sunny}, {assistant: Sunny}, {user: Why}, {assistant: Luck}]}}"
        record = ask("{kind: turn-memory}", "{reply: Hello}", mode, "conversation: a, system: S", setup)
        sent = [{"system": "S"}, {"user": "Why"}, {"assistant": "Luck"}, {"user": "Hi"}]
        assert record["requests"][0]["messages"] == sent

    def test_turn_memory_reports_a_failed_write(self, ask, mode):
        record = ask("{kind: turn-memory}", "{reply: Hello}", mode, "conversation: a, fail: [memory.write]")
        assert (record["error"], record["memory"]) == ("IllegalStateException", {})

    @pytest.mark.parametrize(
        ("inner", "provider", "why"),
        [
            ("", "{reply: Hello}", None),
            ("", "{tool_calls: [{name: direct}]}", None),
            ("{kind: tool-loop}", "{tool_calls: [{name: weather}]}, {reply: Hello}", None),
            ("{kind: safeguard, words: [Hi], order: 2147483646}", "", None),
            ("", "{reply: Hel, finish: length}", "its finish reason is length"),
            ("", "{reply: Hel, finish: content_filter}", "its finish reason is content_filter"),
            ("", "{reply: ''}", "it is empty"),
        ],
    )
    def test_finish_guard_throws_only_for_an_unfinished_answer(self, ask, mode, inner, provider, why):
        record = ask(f"{{kind: finish-guard}}, {inner}", provider, mode)
        assert record["message"] == (why and f"The answer is unfinished: {why}")

    def test_finish_guard_in_the_tool_loop_keeps_a_cut_off_call_from_running(self, ask, mode):
        provider = "{tool_calls: [{name: weather}], finish: length}"
        record = ask("{kind: tool-loop}, {kind: finish-guard}", provider, mode)
        assert (record["outcome"], record["tool_runs"]) == ("error", [])


def test_a_lost_chunk_is_an_error_and_is_not_stored_in_either_order(ask):
    raw = [
        chunk('"content":"A"'),
        chunk('"content":"B"', id=""),
        chunk('"content":"C"', '"stop"'),
        "'[DONE]'",
    ]
    record = ask("{kind: finish-guard, order: highest}, {kind: turn-memory}", f"{{raw: [{', '.join(raw)}]}}")
    assert (record["text"], record["message"]) == ("AC", "The answer is unfinished: a chunk was lost")
    assert record["memory"] == {}


def test_a_cancelled_refusal_is_not_kept(ask):
    advisors = "{kind: turn-memory, keep_cancelled: true}, {kind: safeguard, words: [Hi]}"
    assert ask(advisors, "", turn="conversation: a, cancel_after: 1")["memory"] == {}


def test_a_cancel_on_the_finishing_chunk_keeps_the_turn(ask):
    last = chunk('"content":"Hello"', '"stop"')
    record = ask(
        "{kind: turn-memory}", f"{{raw: [{last}], end: hang}}", turn="conversation: a, cancel_after: 1"
    )
    assert (record["outcome"], record["memory"]) == ("cancelled", WHOLE)


@pytest.mark.parametrize(
    ("inner", "provider", "waits", "error"),
    [
        ("", "{status: 429}, {status: 408}, {reply: Hello}", [1, 2], None),
        ("{kind: probe, order: 2147483646}", "{status: 503}, {reply: Hello}", [1], None),
        (
            "",
            "{status: 500, times: 7}",
            [1, 2, 4, 8, 16, 30],
            "WebClientResponseException$InternalServerError",
        ),
        ("", "{status: 401}", [], "WebClientResponseException$Unauthorized"),
        ("", "{reply: Hel, end: reset}", [], "WebClientResponseException"),
    ],
)
def test_safe_retry_backs_off_and_then_passes_on_the_error_itself(ask, inner, provider, waits, error):
    record = ask(f"{{kind: safe-retry, attempts: 7}}, {inner}", provider)
    assert (record["waits"], record["error"], len(record["requests"])) == (waits, error, len(waits) + 1)


def test_safe_retry_does_not_open_the_model_to_a_second_read(ask):
    record = ask("{kind: safe-retry}", "{reply: Hello, times: 2}", turn="reads: 2")
    assert (record["error"], len(record["requests"])) == ("IllegalStateException", 1)


def test_safe_retry_leaves_a_tool_its_context(ask):
    provider = "{status: 503}, {tool_calls: [{name: weather}]}, {reply: Hello}"
    record = ask("{kind: safe-retry}", provider, turn="tool_context: {user: ann}")
    assert record["tool_runs"] == [{"name": "weather", "input": "x", "context": {"user": "ann"}}]
