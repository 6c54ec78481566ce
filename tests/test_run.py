"""`lifecycle new` and `lifecycle run`."""

import json
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import pytest

import lifecycle

WRONG = "turns:\n  - user: Hello\n    provider: [{reply: Hi}]\n    expect:\n      text: Bye\n"


def write(name, text):
    Path(name).write_text(text, "utf-8")
    return name


@pytest.mark.parametrize("framework", ["spring-ai", "langchain4j"])
def test_the_starter_passes_and_is_never_overwritten(cli, framework):
    assert cli("new", "my lab.yaml", "--framework", framework).code == 0
    assert cli("run", "my lab.yaml").code == 0
    assert cli("new", "my lab.yaml") == (2, "", "my lab.yaml: this file exists. Name a new one.\n")


def test_one_lab_is_shown_in_full(cli):
    cli("new", "lab.yaml")
    out = cli("run", "lab.yaml").out
    assert "\n          memory.write  [memory-write]" in out
    assert "MessageChatMemoryAdvisor\n      Prompt, on the way in\n        + user: Hello\n" in out
    assert "      user: Hello\n      => 503\n    2.  the same request\n" in out
    assert (
        "  Memory before\n    nothing\n  Memory after\n    a\n      user: Hello\n      assistant: Hi\n" in out
    )
    assert "半轮" not in out
    assert "之后的记忆" in cli("run", "lab.yaml", "--lang", "zh").out


def test_a_wrong_expectation_fails_with_its_line(cli):
    result = cli("run", write("lab.yaml", WRONG))
    assert result.code == 1
    assert result.out.endswith("  lab.yaml:5: turn 1, text\n    expected: Bye\n    actual:   Hi\n")


def test_json_holds_what_ran_and_not_what_was_expected(cli):
    [lab] = json.loads(cli("run", write("lab.yaml", WRONG), "--json").out)["labs"]
    assert (lab["file"], lab["engine"], lab["verdict"], lab["turns"][0]["text"]) == (
        "lab.yaml",
        "twin",
        "failed",
        "Hi",
    )
    assert lab["turns"][0]["spans"][0].keys() == {"name", "stage", "parent", "status", "attributes"}


@pytest.mark.parametrize(
    ("turn", "verdict", "code"),
    [
        ("{user: Q, provider: [{reply: A}]}", "unchecked", 0),
        ("{user: Q, expect: {outcome: error}}", "broken", 1),
        ("{user: Q, provider: [{reply: A}], expect: {anomalies: [halfturn]}}", "broken", 1),
        ("{user: Q, fail: [audit.before], provider: [{reply: A}]}", "broken", 1),
        ("{user: Q, mode: stream, cancel_after: 5, provider: [{reply: A}]}", "broken", 1),
        ("{user: Q, advisors: [{kind: java, class: a.B}], expect: {text: A}}", "skipped", 2),
    ],
)
def test_only_a_checked_lab_passes(cli, turn, verdict, code):
    result = cli("run", write("lab.yaml", f"turns: [{turn}]"), "--json", "--junit", "out.xml")
    assert (json.loads(result.out)["labs"][0]["verdict"], result.code) == (verdict, code)
    assert len(ElementTree.parse("out.xml").find("testcase")) == 1


def test_junit_counts_each_verdict(cli):
    cli("new", "good.yaml")
    cli("run", "good.yaml", write("bad.yaml", WRONG), "--junit", "out.xml")
    suite = ElementTree.parse("out.xml").getroot()
    assert suite.attrib == {"name": "lifecycle", "tests": "2", "failures": "1", "errors": "0", "skipped": "0"}
    assert suite.find("testcase/failure").get("message") == "bad.yaml:5: turn 1, text"


def test_bad_input_exits_2_without_a_traceback(cli):
    Path("empty").mkdir()
    assert cli("run", "empty") == (2, "", "empty: no labs here. Lab files end in .yaml or .yml.\n")
    assert cli("run", "gone.yaml") == (2, "", "gone.yaml: cannot be read: No such file or directory.\n")
    assert cli("run", "--engine", "other").code == 2


def test_output_never_replaces_a_file_of_the_users(cli):
    result = cli("run", write("lab.yaml", WRONG), "--junit", "lab.yaml")
    assert (result.code, Path("lab.yaml").read_text("utf-8")) == (2, WRONG)


def test_a_bundled_lab_runs_by_its_name_in_any_folder(cli):
    assert cli("run", "labs/L01-anatomy").code == 0


def test_a_bug_of_ours_exits_3(cli, monkeypatch):
    monkeypatch.setattr("lifecycle.lab.files.find", lambda paths: 1 / 0)
    result = cli("run", "lab.yaml")
    assert (result.code, "ZeroDivisionError" in result.err) == (3, True)


def test_the_api_takes_one_path_and_refuses_an_unknown_engine(cli):
    assert [file.name for file in lifecycle.find(write("lab.yaml", WRONG))] == ["lab.yaml"]
    with pytest.raises(lifecycle.InputError, match='no engine "jvn"'), lifecycle.open_engine("jvn"):
        pass


def test_the_version_is_shown(cli):
    assert cli("--version") == (0, f"lifecycle {version('lifecycle-lab')}\n", "")
