"""LangChain4j on both engines: the measured cases, the lesson, its claims, its map and the comparison."""

from pathlib import Path

import pytest

from lifecycle.analysis import claims, side_by_side
from lifecycle.analysis.matrix import cell_labs
from lifecycle.analysis.random_labs import random_labs
from lifecycle.analysis.runs import run_lab
from lifecycle.analysis.study import run_study
from lifecycle.analysis.verify import compare
from lifecycle.lab import files

FOLDER = Path(__file__).parent / "cases"
CASES = files.find([FOLDER / "langchain4j", FOLDER / "found" / "langchain4j"])
LESSON = files.bundled_labs("langchain4j")


def lesson(name, engine):
    return run_lab(next(file for file in LESSON if claims.lab_name(file) == name), engine)


@pytest.mark.parametrize("engine", ["twin", "jvm"])
@pytest.mark.parametrize("file", [*CASES, *LESSON], ids=claims.lab_name)
def test_the_lab_passes(file, engine, request):
    run = run_lab(file, request.getfixturevalue(engine))
    assert (run.verdict, run.problems, [m for t in run.turns for m in t.mismatches]) == ("passed", [], [])


@pytest.mark.parametrize(
    "labs",
    [
        pytest.param(lambda: cell_labs(files.bundled_setups("langchain4j")), id="matrix"),
        pytest.param(lambda: side_by_side.compared_labs("langchain4j"), id="comparison"),
        pytest.param(lambda: random_labs(200, 7, "langchain4j"), id="random"),
    ],
)
def test_the_twin_agrees_with_the_jars(twin, jvm, labs):
    compared = [compare(file, twin, jvm) for file in labs()]
    assert {one.twin.file.name: one.differences for one in compared if one.differences} == {}
    assert sum(one.status == "agree" for one in compared) > 0.95 * len(compared)


def test_a_blocked_thread_does_not_outlive_its_lab(jvm):
    # More runs than the harness's pool has threads.
    assert {lesson("guarded-stream", jvm).verdict for _ in range(260)} == {"passed"}


def spans(run, turn=0):
    return [(span.name, span.status) for span in run.turns[turn].log.history.spans(turn)]


def test_each_step_of_a_call_has_a_span(twin):
    chat = ["chat deepseek-chat", "http post", "memory.write"]
    assert [name for name, _ in spans(lesson("fixed-order", twin))] == [
        *("ai_service", "arguments", "templates", "safeguard.check", "format_instructions"),
        *("memory.write", "memory.read", "memory.write", *chat),
        *("execute_tool weather", "memory.write", "memory.read", *chat),
        *("output-guard.check", "parse"),
    ]


@pytest.mark.parametrize(
    ("name", "statuses"),
    [
        ("cancelled-stream", ["cancelled", "cancelled", "cancelled"]),
        ("streams-are-not-retried", ["error", "error", "error"]),
        ("broken-stream", ["error", "ok", "error"]),
    ],
)
def test_spans_tell_a_cancel_from_an_error_though_neither_is_thrown(twin, name, statuses):
    seen = dict(spans(lesson(name, twin)))
    assert [seen[span] for span in ("token_stream", "chat deepseek-chat", "http post")] == statuses


def test_every_span_ends(twin):
    runs = [run_lab(file, twin) for file in LESSON]
    statuses = {status for run in runs for at in range(len(run.turns)) for _, status in spans(run, at)}
    assert statuses == {"ok", "error", "cancelled"}


@pytest.mark.parametrize(
    ("name", "anomalies"),
    [
        ("fixed-order", [[]]),
        ("rate-limit", [[]]),
        ("blocked-input", [[], []]),
        ("thinking", [[], []]),
        ("outer-retry", [["duplicate-question"]]),
        ("rewrite-is-lost", [["guard-bypassed"]]),
        ("malformed-chunk", [["fragment-stored"]]),
        ("cut-answer-is-parsed", [["fragment-stored", "silent-failure"], []]),
        ("unknown-tool", [["half-turn"], ["unpaired-tool-message"]]),
        ("reprompt-without-memory", [[], ["rejected-answer-delivered"]]),
    ],
)
def test_the_shared_checkers_name_what_is_left(twin, name, anomalies):
    assert [turn.record["anomalies"] for turn in lesson(name, twin).turns] == anomalies


@pytest.mark.parametrize("file", LESSON, ids=claims.lab_name)
def test_a_lab_teaches_in_both_languages(file):
    lab = file.lab
    texts = (lab.title, lab.about, lab.title_zh, lab.about_zh)
    assert [bool(text) and text.isascii() for text in texts] == [True, True, False, False]
    assert all(texts)


def test_the_claims_get_the_verdicts_that_the_source_gives(twin):
    verdicts = {
        "holds": "1 2 4 5 6 7 9 12 13 14",
        "holds-in-part": "8 10 15 16 17 18",
        "does-not-hold": "3",
        "cannot-be-run": "11",
    }
    rulings = claims.rulings([run_lab(file, twin) for file in LESSON], "langchain4j")
    assert {ruling.id: ruling.verdict for ruling in rulings} == {
        f"L{number}": verdict for verdict, numbers in verdicts.items() for number in numbers.split()
    }


def test_a_lab_shows_every_line_and_arrow_of_the_map(twin):
    survey = run_study(twin, "langchain4j").survey
    assert survey.covered == set(range(1, 13))
    assert [[fact for fact, _ in one.facts] for one in survey.stages] == [
        list(stage.facts) for stage in survey.catalogue.stages
    ]
    assert [path for path, _ in survey.paths] == list(survey.catalogue.paths)


@pytest.fixture(scope="module")
def rows(twin):
    return side_by_side.compare(twin)


def test_all_twelve_scenarios_end_differently(rows):
    def ending(cell):
        record = cell.run.turns[1].record
        return record["outcome"], len(record["requests"])

    scenarios = {row.scenario: row for row in rows if row.scenario}
    assert all(row.differs for row in scenarios.values())
    # Spring AI, then LangChain4j.
    assert {number: tuple(map(ending, row.cells.values())) for number, row in scenarios.items()} == {
        "1": (("ok", 1), ("error", 0)),
        "2": (("error", 1), ("ok", 2)),
        "3": (("ok", 4), ("error", 3)),
        "4": (("error", 1), ("error", 1)),
        "5": (("error", 1), ("error", 1)),
        "6": (("ok", 1), ("error", 1)),
        "7": (("ok", 1), ("ok", 1)),
        "8a": (("ok", 1), ("error", 1)),
        "8b": (("error", 1), ("ok", 1)),
        "9": (("error", 1), ("error", 1)),
        "10a": (("error", 1), ("ok", 2)),
        "10b": (("ok", 2), ("error", 1)),
        "11": (("error", 129), ("error", 101)),
        "12": (("ok", 0), ("error", 0)),
    }


def test_the_controls_end_alike(rows):
    controls = ("none", "provider-error", "stream-cancelled", "no-finish-reason")
    assert [row.differs for row in rows if row.fault.name in controls] == [[]] * 6
