"""Users' own advisors, and what only the real jars can show."""

import os
from pathlib import Path

import pytest

from lifecycle.analysis.matrix import run_matrix
from lifecycle.analysis.runs import run_lab
from lifecycle.core.errors import InputError
from lifecycle.engines import open_engine
from lifecycle.lab.files import load, parse

EXAMPLE = Path(__file__).parent.parent / "examples" / "own-advisor"
ODD = Path(__file__).parent / "java" / "Odd.java"


@pytest.fixture(scope="module")
def own(java):
    with open_engine("jvm", classpath=f"{ODD}{os.pathsep}{EXAMPLE / 'MaskingAdvisor.java'}") as engine:
        yield engine


def lab(name, turn="provider: [{reply: Hi, times: 2}]", others=""):
    advisors = f"[{others} {{kind: java, name: own, class: {name}}}]"
    return parse(f"client: {{advisors: {advisors}}}\nturns: [{{user: Hello, {turn}}}]")


def record(engine, *parts, **keys):
    return run_lab(lab(*parts, **keys), engine).turns[0].record


def test_the_example_holds(own):
    assert run_lab(load(EXAMPLE / "masking.yaml"), own).verdict == "passed"


def test_the_order_in_the_lab_cures_the_example(own):
    text = (EXAMPLE / "masking.yaml").read_text().replace("name: mask,", "name: mask, order: highest,")
    run = run_lab(parse(text), own)
    assert run.turns[1].record["requests"][0]["messages"][0] == {"user": "Call me on ***"}


def test_an_own_advisor_joins_the_matrix(own):
    cells = list(run_matrix([load(EXAMPLE / "masking.yaml")], own))
    assert {cell.status for cell in cells} <= {"ran", "not-applicable", "skipped"}
    assert any(
        "half-turn" in cell.anomalies and "mask.before" in cell.run.turns[1].record["events"]
        for cell in cells
    )


def test_it_can_be_made_to_fail(own):
    found = record(own, "odd.Odd.Prints", "fail: [own.after], provider: [{reply: Hi}]")
    assert (found["events"], found["message"]) == (["own.before", "http", "own.after"], "injected fault")


def test_it_can_copy_the_chain(own):
    assert record(own, "odd.Odd.Twice")["events"] == ["own.before", "http", "http", "own.after"]


def test_its_interfaces_decide_where_it_runs(own):
    probe = "{kind: probe, order: highest},"
    assert record(own, "odd.Odd.First", others=probe)["events"][:2] == ["own.before", "probe.before"]
    assert record(own, "odd.Odd.First", "mode: stream, provider: [{reply: Hi}]")["events"] == ["http"]


def test_it_can_take_the_memory(own):
    assert record(own, "odd.Odd.Forgets", others="{kind: memory},")["memory"] == {
        "default": [{"assistant": "Hi"}]
    }


def test_its_own_timeout_ends_a_hang(own):
    found = record(own, "odd.Odd.Impatient", "mode: stream, provider: [{reply: Hi, end: hang}]")
    assert (found["text"], found["error"]) == ("Hi", "TimeoutException")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("odd.Missing", "is not on --classpath"),
        ("java.lang.String", "is no CallAdvisor or StreamAdvisor"),
        ("odd.Odd.NeedsMore", "needs a constructor"),
        ("odd.Odd", "cannot be created"),
    ],
)
def test_a_class_that_cannot_be_used_breaks_its_lab(own, name, why):
    run = run_lab(lab(name), own)
    assert run.verdict == "broken"
    assert why in run.problems[0]


def test_it_is_skipped_without_a_classpath_and_on_the_twin(jvm, twin):
    assert [run_lab(lab("odd.Odd.First"), engine).verdict for engine in (jvm, twin)] == ["skipped"] * 2


@pytest.mark.parametrize(("name", "why"), [("absent.jar", "does not exist"), ("Bad.java", "do not compile")])
def test_a_bad_classpath_is_refused(java, tmp_path, name, why):
    (tmp_path / "Bad.java").write_text("class Bad {")
    with open_engine("jvm", classpath=str(tmp_path / name)) as engine, pytest.raises(InputError, match=why):
        run_lab(lab("Bad"), engine)


def test_a_slow_consumer_silently_loses_chunks(jvm):
    turn = "{user: Hi, mode: stream, read_delay: 0.002, provider: [{reply: [a], repeat: 3000}]}"
    found = run_lab(parse(f"client: {{advisors: [{{kind: memory}}]}}\nturns: [{turn}]"), jvm).turns[0].record
    assert found["outcome"] == "ok"
    assert 256 <= len(found["text"]) < 3000
    assert found["memory"]["default"][1] == {"assistant": found["text"]}


@pytest.mark.parametrize(("mode", "seen"), [("call", "ann"), ("stream", "null")])
def test_a_thread_local_is_lost_on_stream(jvm, mode, seen):
    turn = f"{{user: Hi, mode: {mode}, thread_local: ann, provider: [{{reply: Hi}}]}}"
    run = run_lab(parse(f"client: {{advisors: [{{kind: thread-local}}]}}\nturns: [{turn}]"), jvm)
    assert run.turns[0].record["context"] == {"thread_local": seen}


def test_the_jars_say_what_they_declare(jvm):
    found = jvm.reflect(["CallResponseSpec", "NoSuchAdvisor"])
    assert found["NoSuchAdvisor"] == []
    assert found["CallResponseSpec"][0]["methods"]["content"] == ["String"]


def test_a_missing_class_on_a_stream_is_named_and_is_no_hang(own):
    run = run_lab(lab("odd.Odd.Unlinked", "mode: stream"), own)
    assert run.problems == ["<lab>: java.lang.NoClassDefFoundError: com/acme/Util"]
