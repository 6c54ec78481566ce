"""`run --live`, only ever against `serve` on loopback."""

import json

import pytest
from serving import free_port, playing

from lifecycle.engines import live

KEY = "sk-0123456789abcdef0123456789abcdef"
LAB = """
client: {advisors: [{kind: memory}], tools: [weather]}
tools: {weather: {result: sunny}}
turns:
  - {user: one, conversation: a, provider: [{reply: scripted}]}
  - {user: two, conversation: a}
  - {user: three, conversation: a, mode: stream}
"""


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", KEY)
    monkeypatch.setattr(live, "_PAUSE", 0)
    (tmp_path / "lab.yaml").write_text(LAB)
    return lambda url, *options: cli("run", "lab.yaml", "--json", "--base-url", url, *options)


def turns(result):
    return json.loads(result.out)["labs"][0]["turns"]


def test_only_unscripted_turns_go_out_and_the_chain_handles_their_replies(run, tmp_path):
    script = """
    turns:
      - {user: two, provider: [{status: 503}, {tool_calls: [{name: weather}]}, {reply: Sunny.}]}
      - {user: three, provider: [{reply: [It, " is"], end: reset}]}
    """
    with playing(tmp_path, script) as server:
        result = run(f"{server.url}/v1", "--live")
        sent = [entry["messages"][-1] for entry in server.journal()]
    assert sent == [{"user": "two"}, {"user": "two"}, {"tool": '"sunny"'}, {"user": "three"}]
    assert [(turn["outcome"], turn["text"], turn["anomalies"]) for turn in turns(result)] == [
        ("ok", "scripted", []),
        ("ok", "Sunny.", []),
        ("error", "It is", ["half-turn"]),
    ]


def test_nothing_is_sent_without_the_flag(run, tmp_path):
    with playing(tmp_path, "turns: []") as server:
        result = run(server.url)
        assert server.journal() == []
    assert json.loads(result.out)["labs"][0]["verdict"] == "broken"


def test_the_key_is_sent_and_never_recorded(run, tmp_path):
    echo = (
        f"[{{status: 400, body: 'bad {KEY}'}}, {{reply: 'I saw {KEY}'}}, {{status: 401, body: {KEY[-8:]}}}]"
    )
    with playing(tmp_path, f"turns: [{{provider: {echo}}}]") as server:
        (tmp_path / "lab.yaml").write_text("turns: [{user: a}, {user: b, mode: stream}, {user: c}]")
        result = run(server.url, "--live")
        # The server blanks what it received as the key, which shows that it was this one.
        (tmp_path / "lab.yaml").write_text(f"turns: [{{user: {KEY}}}]")
        run(server.url, "--live")
        assert server.journal()[-1]["messages"] == [{"user": "[key]"}]
    assert [turn["outcome"] for turn in turns(result)] == ["error", "ok", "error"]
    assert turns(result)[1]["text"] == "I saw [key]"
    assert KEY[-8:] not in result.out + result.err


def test_an_endless_tool_loop_is_stopped_early(run, tmp_path):
    with playing(
        tmp_path, "turns: [{provider: [{tool_calls: [{name: weather}], times: forever}]}]"
    ) as server:
        result = run(server.url, "--live")
        assert len(server.journal()) == live.MAX_REQUESTS
    assert (result.code, "stopped after 12 live requests" in result.out) == (1, True)


def test_what_is_missing_is_named(run, monkeypatch):
    closed = f"http://127.0.0.1:{free_port()}"
    results = [run(closed, "--live"), run("127.0.0.1", "--live"), run(closed, "--live", "--engine", "jvm")]
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    results.append(run(closed, "--live"))
    for result, problem in zip(
        results, ["cannot connect", "https://", "twin", "DEEPSEEK_API_KEY"], strict=True
    ):
        assert (result.code, problem in result.err) == (2, True)
