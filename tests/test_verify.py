"""The twin against the real jars."""

import json
from contextlib import closing
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from lifecycle.analysis import confirmations
from lifecycle.analysis.random_labs import random_labs
from lifecycle.analysis.runs import judge, run_lab
from lifecycle.analysis.verify import compare
from lifecycle.chain.memory import window
from lifecycle.engines.jvm import build
from lifecycle.engines.jvm.engine import Jvm
from lifecycle.lab import schema
from lifecycle.lab.files import find, load, parse
from lifecycle.lab.frameworks import LACKS

CASES = find([Path(__file__).parent / "cases" / name for name in ("spring-ai", "found")])
LAB = "client: {advisors: [{kind: memory}]}\nturns: [{user: Hello, provider: [{reply: Hi}]}]"
SLOW = "turns: [{user: Hello, mode: stream, read_delay: 0.001, provider: [{reply: Hi}], expect: {text: Hi}}]"


@pytest.fixture
def marks(tmp_path, monkeypatch):
    """Confirmations of its own. The built harness stays where it is."""
    monkeypatch.setattr(confirmations, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(confirmations, "CONFIRMED", tmp_path / "bundled.json")
    monkeypatch.setattr(confirmations, "RECORDED", tmp_path / "recorded.json")
    return tmp_path


@pytest.mark.parametrize("file", CASES, ids=lambda file: Path(file.name).stem)
def test_both_engines_give_what_was_measured(file, twin, jvm):
    found = compare(file, twin, jvm)
    assert (found.twin.verdict, found.jvm.verdict, found.differences) == ("passed", "passed", [])


def test_random_labs_agree(twin, jvm):
    results = [compare(file, twin, jvm) for file in random_labs(150, seed=1)]
    assert [found.differences for found in results if found.differences] == []
    assert sum(found.status == "agree" for found in results) >= 140


def test_random_labs_use_every_key_and_kind_that_both_engines_run():
    used = set()

    def walk(value):
        if isinstance(value, dict):
            used.update(value, [value.get("kind")])
        if isinstance(value, dict | list | tuple):
            for item in value.values() if isinstance(value, dict) else value:
                walk(item)

    walk(msgspec.to_builtins([file.lab for file in random_labs(500, 1, databases=["mysql"])]))
    kinds = get_args(schema.Advisor)
    parts = (schema.Lab, schema.Turn, schema.Step, schema.Store, schema.Model, schema.BootRetry, schema.Tool)
    known = {key for part in (*parts, schema.Options, *kinds) for key in part.__struct_encode_fields__}
    known |= {kind.__struct_config__.tag for kind in kinds}
    prose = {"title", "title_zh", "about", "about_zh", "covers", "expect", "framework"}
    jars_only = {"java", "class", "thread-local", "thread_local", "read_delay"}
    foreign = {key for _, keys, _ in LACKS["spring-ai"] for key in keys.split()}
    assert known - used - prose - jars_only - foreign == {"output-guard", "reprompt"}


def test_a_seed_gives_the_same_distinct_labs():
    first, again, other = ([file.digest for file in random_labs(20, seed)] for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first)) == 20


def test_pacing_changes_no_result_of_a_stream_that_ends_by_itself(twin, java):
    calm = [
        file
        for file in CASES
        if not any(
            turn.cancel_after or turn.fail or any(step.end != "done" or step.raw for step in turn.provider)
            for turn in file.lab.turns
        )
    ]
    with closing(Jvm(paced=False)) as free:
        assert {run_lab(file, free).verdict for file in calm} == {"passed"}


def test_spring_ai_s_spans_are_the_twin_s_too(twin, jvm):
    text = """
    tools: {orderStatus: {result: sent}}
    client: {advisors: [{kind: memory}, {kind: probe}], tools: [orderStatus]}
    turns: [{user: Hi, conversation: a, provider: [{tool_calls: [{name: orderStatus}]}, {reply: Sent}]}]
    """
    ours, theirs = (engine.run(parse(text).lab).spans(0) for engine in (twin, jvm))

    def tree(spans):
        stages = {span.stage for span in theirs}
        return [
            (s.name, s.status, s.parent is not None and spans[s.parent].name)
            for s in spans
            if s.stage in stages
        ]

    assert tree(ours) == tree(theirs)
    for mine, real in zip(
        (s for s in ours if s.stage == "model"), (s for s in theirs if s.stage == "model"), strict=True
    ):
        assert {key: mine.attributes.get(key) for key in real.attributes} == real.attributes


def test_a_broken_twin_is_caught_and_the_difference_is_shrunk(cli, java, marks, twin, monkeypatch):
    Path("lab.yaml").write_text(LAB)
    with monkeypatch.context() as broken:
        broken.setattr(window, "trimmed", lambda stored, new, size: (*stored, *new))
        broken.setattr("lifecycle.cli.verify.MAX_SHRUNK", 1)
        code, out, _ = cli("verify", "lab.yaml", "--random", 60, "--seed", 3, "--json")
        report = json.loads(out)
        saved = load(report["differences"][0]["saved"])
        assert run_lab(saved, twin).verdict in ("failed", "broken")
    assert code == 1
    assert report["counts"]["labs"] == {"agree": 1, "differ": 0, "skipped": 0}
    assert report["counts"]["random"]["differ"] > 0
    assert saved.lab.memory.window < 20
    assert (len(saved.lab.all_advisors()), saved.lab.tools) == (1, {})
    assert not any(turn.mismatches for turn in run_lab(saved, twin).turns)


def test_skipped_labs_are_counted_apart_and_prove_nothing(cli, java, marks):
    Path("slow.yaml").write_text(SLOW)
    code, out, _ = cli("verify", "slow.yaml")
    assert (code, out.splitlines()[-1]) == (2, "Labs: 0 agree, 0 differ, 1 skipped")


def test_a_mark_is_for_one_text_one_result_and_one_version(marks, twin, jvm, monkeypatch):
    def confirmed(text, **keys):
        return confirmations.confirmed(run_lab(parse(text), twin), **keys)

    confirmations.remember([run_lab(parse(LAB), twin)])
    assert not confirmed(LAB)
    confirmations.remember([run_lab(parse(LAB), jvm)])
    assert confirmed(LAB)
    assert not confirmed(LAB, cached=False)
    assert not confirmed(f"{LAB}\ntitle: Edited")
    with monkeypatch.context() as broken:
        broken.setattr(window, "trimmed", lambda stored, new, size: new)
        assert not confirmed(LAB)
    monkeypatch.setattr(confirmations, "versions", lambda framework: build.versions(framework) + "-next")
    assert not confirmed(LAB)


def test_a_damaged_cache_is_replaced(marks, twin, jvm):
    (marks / "confirmed.json").write_text('{"half')
    confirmations.remember([run_lab(parse(LAB), jvm)])
    assert confirmations.confirmed(run_lab(parse(LAB), twin))


def test_the_bundled_files_show_without_java_what_the_twin_skips(marks, twin, jvm):
    slow = run_lab(parse(SLOW), jvm)
    confirmations.save_bundled([run_lab(parse(LAB), jvm), slow], [slow])
    assert confirmations.confirmed(run_lab(parse(LAB), twin), cached=False)
    assert confirmations.recorded(parse(LAB)) is None
    replayed = judge(slow.file, confirmations.recorded(slow.file), "jvm")
    assert replayed.turns[0].record == slow.turns[0].record
    assert replayed.turns[0].log.history.spans(0) == slow.turns[0].log.history.spans(0)
