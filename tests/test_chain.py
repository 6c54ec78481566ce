"""Properties of the twin's library: ordering, merging, the window, streams and spans."""

from contextlib import suppress

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import StatusCode

from lifecycle.analysis.random_labs import random_labs
from lifecycle.analysis.runs import run_lab
from lifecycle.chain.advisor_chain import HIGHEST, LOWEST, Chain
from lifecycle.chain.advisors.base import BaseAdvisor
from lifecycle.chain.client import ChatClient
from lifecycle.chain.memory.window import trimmed
from lifecycle.chain.options import Options, merge_options
from lifecycle.chain.spec import Spec, merge_specs
from lifecycle.core.errors import Aborted, JavaError, Skipped
from lifecycle.core.hook import Scope
from lifecycle.core.messages import Message
from lifecycle.core.telemetry import trace_of
from lifecycle.deepseek.api import DeepSeekApi
from lifecycle.deepseek.model import DeepSeekModel
from lifecycle.lab.files import parse
from lifecycle.lab.schema import Step
from lifecycle.provider.frames import frames_of

ORDERS = st.lists(st.sampled_from([HIGHEST, -1, 0, 1, LOWEST]), max_size=8)
OPTIONS = st.builds(
    lambda **fields: Options(**fields),
    model=st.none() | st.text(),
    temperature=st.none() | st.floats(0, 2),
    max_tokens=st.none() | st.integers(0, 9),
)
SPECS = st.builds(
    lambda **fields: Spec(**fields),
    system=st.none() | st.sampled_from(["a", "b"]),
    options=st.none() | OPTIONS,
    messages=st.lists(st.builds(Message, st.just("user"), st.text(max_size=2)), max_size=2),
    context=st.dictionaries(st.sampled_from("xyz"), st.text(max_size=2)),
)


def advisors(orders):
    made = [BaseAdvisor() for _ in orders]
    for at, (advisor, order) in enumerate(zip(made, orders, strict=True)):
        advisor.name, advisor.order = at, order
    return made


def client(response):
    http = httpx.MockTransport(lambda _: response)
    return ChatClient(DeepSeekModel(DeepSeekApi(http)))


@given(ORDERS)
def test_lower_orders_go_first_and_among_equals_the_last_registered(orders):
    keys = [(advisor.order, -advisor.name) for advisor in Chain(advisors(orders), "call").advisors]
    assert keys == sorted((order, -at) for at, order in enumerate(orders))


@given(ORDERS.filter(bool))
def test_a_copy_of_the_chain_flips_every_tie(orders):
    chain = Chain(advisors(orders), "call")
    keys = [(advisor.order, advisor.name) for advisor in chain.after(chain.advisors[0]).advisors]
    assert keys == sorted((advisor.order, advisor.name) for advisor in chain.advisors[1:])


@given(SPECS, SPECS)
def test_the_first_merge_overrides_appends_and_merges_by_key(defaults, runtime):
    merged, _ = merge_specs(defaults, runtime)
    assert merged.system == (runtime.system or defaults.system)
    assert merged.options == (runtime.options or defaults.options)
    assert merged.options is None or merged.options is not defaults.options
    assert list(merged.messages) == [*defaults.messages, *runtime.messages]
    assert merged.context == {**defaults.context, **runtime.context}


@given(OPTIONS, OPTIONS)
def test_the_second_merge_fills_only_what_the_prompt_leaves_unset(prompt, defaults):
    merged, sources = merge_options(prompt, defaults)
    for name in ("model", "temperature", "max_tokens"):
        given = getattr(prompt, name) is not None
        assert getattr(merged, name) == getattr(prompt if given else defaults, name)
        assert sources.get(name, "").startswith("prompt") == given


@given(st.lists(st.sampled_from(["system", "user", "assistant", "tool"]), max_size=12), st.integers(1, 6))
def test_the_window_keeps_system_messages_and_the_newest_of_the_rest(roles, size):
    stored = tuple(Message(role, str(at)) for at, role in enumerate(roles))
    everything = (*stored, Message("user", "new"))
    kept = trimmed(stored, everything[-1:], size)
    rest = [message for message in everything if message.role != "system"]
    room = max(size - roles.count("system"), 0)
    evicted = rest[: max(len(rest) - room, 0)]
    assert kept == tuple(message for message in everything if message not in evicted)


@given(
    st.lists(st.text(st.sampled_from('a你😀\n\r\u2028" '), min_size=1), max_size=4), st.booleans(), st.data()
)
def test_a_stream_may_be_split_at_any_byte(chunks, crlf, data):
    body = b"".join(frame.data for frame in frames_of(Step(reply=chunks), "r", "m", 1, stream=True))
    body = body.replace(b"\n", b"\r\n") if crlf else body
    cuts = sorted(data.draw(st.sets(st.integers(0, len(body)), max_size=60)))
    pieces = [body[start:end] for start, end in zip([0, *cuts], [*cuts, len(body)], strict=True)]
    response = httpx.Response(200, headers={"content-type": "text/event-stream"}, content=iter(pieces))
    assert list(client(response).prompt(Spec(user="Hi")).stream().content()) == chunks


def test_spans_go_to_an_opentelemetry_exporter_as_one_trace():
    scope, exporter = Scope(), InMemorySpanExporter()
    with pytest.raises(JavaError):
        client(httpx.Response(401)).prompt(Spec(user="Hi"), scope).call().content()
    exporter.export(trace_of(scope.hook.spans))
    spans = exporter.get_finished_spans()
    names = {span.context.span_id: span.name for span in spans}
    assert [
        (span.name, span.parent and names[span.parent.span_id], span.status.status_code) for span in spans
    ] == [
        ("request_spec", None, StatusCode.UNSET),
        ("assembly", None, StatusCode.UNSET),
        ("spring_ai chat_client", None, StatusCode.ERROR),
        ("call", "spring_ai chat_client", StatusCode.ERROR),
        ("chat deepseek-chat", "call", StatusCode.ERROR),
        ("http post", "chat deepseek-chat", StatusCode.ERROR),
    ]
    assert len({span.context.trace_id for span in spans}) == 1
    assert spans[2].start_time <= spans[5].start_time <= spans[5].end_time <= spans[2].end_time


def test_every_span_ends_on_every_path(twin):
    statuses = set()
    for file in random_labs(150, seed=4):
        with suppress(Skipped, Aborted):
            history = twin.run(file.lab)
            statuses |= {span.status for turn in range(len(file.lab.turns)) for span in history.spans(turn)}
    assert statuses == {"ok", "error", "cancelled"}


@pytest.mark.parametrize("mode", ["call", "stream"])
def test_an_endless_tool_loop_is_stopped(twin, mode):
    turn = f"{{user: Hi, mode: {mode}, provider: [{{tool_calls: [{{name: t}}], times: forever}}]}}"
    run = run_lab(parse(f"tools: {{t: {{}}}}\nclient: {{tools: [t]}}\nturns: [{turn}]"), twin)
    assert (len(run.turns[0].record["tool_runs"]), run.anomalies) == (128, ["endless-tool-loop"])


def test_an_impossible_schedule_is_broken_and_does_not_hang(twin):
    turns = "[{name: A, user: a, provider: [{}]}, {name: B, user: b, provider: [{}]}]"
    run = run_lab(parse(f"schedule: [A ends, A http, B reads]\nturns: {turns}"), twin)
    assert (run.verdict, len(run.problems)) == ("broken", 2)
