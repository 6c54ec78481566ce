import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from lifecycle.analysis.explorer import Bounds, explore
from lifecycle.analysis.explorer.arrangements import other_orders, schedules
from lifecycle.analysis.explorer.shots import Scene, Shot, flattened, run_scene
from lifecycle.analysis.explorer.sites import next_shots
from lifecycle.analysis.runs import run_lab
from lifecycle.lab.files import dump, generated, load, parse

QUICK = Bounds(pairs=False, orders=1, schedules=0)
GUARD = """client:
  system: Be brief.
  advisors: [{kind: memory}, {kind: logger}, {kind: safeguard, words: [secret]}]"""
RETRY = "client: {advisors: [{kind: memory}, {kind: retry}]}"
TOOLS = """
memory: {{window: {}}}
tools: {{weather: {{result: sunny}}}}
client: {{tools: [weather], advisors: [{{kind: tool-loop, history: false}}, {{kind: memory}}]}}"""


@cache
def explored(text, bounds=Bounds()):  # noqa: B008
    return explore(parse(text), bounds=bounds)


def titled(text, title, bounds=Bounds()):  # noqa: B008
    (finding,) = (one for one in explored(text, bounds).findings if one.lab.title == title)
    return finding


def kinds(finding):
    return [advisor.kind for advisor in finding.lab.all_advisors()]


def test_it_finds_the_guard_that_poisons_a_conversation():
    finding = titled(GUARD, "The guard poisons the conversation")
    assert (finding.anomaly, finding.own_order) == ("poisoned-history", True)
    assert (kinds(finding), len(finding.lab.turns), finding.lab.client.system) == (
        ["memory", "safeguard"],
        2,
        None,
    )
    best, second = finding.remedies
    assert (best.remedy, best.cured, best.causes) == ("guard-outside-memory", 4, ["guard-bypassed"])
    # It keeps a blocked question out of memory, but not an answer that holds the word.
    assert (second.remedy, second.cured) == ("turn-memory", 2)


def test_it_finds_the_retry_that_doubles_a_question():
    outside = titled(RETRY.replace("retry", "retry, order: highest"), "A retry doubles the question", QUICK)
    assert (outside.anomaly, outside.own_order, len(outside.lab.turns)) == ("duplicate-question", True, 1)
    assert not titled(RETRY, "A retry doubles the question").own_order


def test_it_finds_the_stream_retry_that_glues_two_answers():
    finding = titled(RETRY, "A stream retry glues two answers together")
    assert finding.lab.about == (
        "The connection breaks in mid-answer, on stream. The retry cannot take back the chunks that it "
        'sent on, so both attempts make one answer. In turn 1 the caller gets "It is It is sunny today.", '
        'and memory holds [U "What is the weather?", A "It is It is sunny today."].'
    )
    assert kinds(titled(RETRY, "Fragment stored")) == ["memory"]


@pytest.mark.parametrize("window", [20, 7, 1000])
def test_it_finds_the_window_that_orphans_a_tool_result(window):
    finding = titled(TOOLS.format(window), "The window orphans a tool result", QUICK)
    assert (finding.anomaly, finding.lab.memory.window) == ("unpaired-tool-message", 2 + window % 2)
    assert len(finding.lab.turns) == 2 + window % 2


def test_the_recommended_set_up_shows_only_what_it_admits_to():
    found = explore(load("labs/matrix/recommended.yaml"), bounds=Bounds(orders=1))
    admitted = {"answer-lost", "guard-bypassed", "lost-update", "error-masked", "endless-tool-loop"}
    assert {finding.anomaly for finding in found.findings} == admitted


def test_some_findings_take_a_pair_of_faults():
    title = "A second read gets past the guard"
    assert titled(GUARD, title).lab.turns[0].reads == 2
    assert title not in [finding.lab.title for finding in explored(GUARD, QUICK).findings]


def test_overlapping_turns_are_found_with_a_short_schedule():
    assert len(titled(RETRY, "Update lost").lab.schedule) <= 3


@pytest.mark.parametrize("setup", [GUARD, RETRY])
def test_each_finding_replays_and_has_no_part_to_spare(twin, setup):
    for finding in explored(setup).findings:
        lab = finding.lab
        run = run_lab(parse(dump(lab)), twin)
        assert (run.verdict, finding.anomaly in run.anomalies) == ("passed", True)
        assert lab.about_zh.count("。") == 3
        for at in range(len(lab.turns)) if not lab.schedule else ():
            fewer = replace(lab, turns=lab.turns[:at] + lab.turns[at + 1 :])
            assert finding.anomaly not in run_lab(generated(fewer, "fewer"), twin).anomalies
        for advice in finding.remedies:
            assert finding.anomaly not in run_lab(parse(dump(advice.lab)), twin).anomalies


def test_a_clean_run_gives_the_sites(twin):
    setup = flattened(parse(GUARD).lab)
    shots = next_shots(setup, Scene("stream"), run_scene(setup, Scene("stream"), twin))
    events = [shot.name for shot in shots if shot.kind == "event"]
    assert events == ["memory.read", "memory.write.question", "memory.write.answer"]
    for side in ("before", "after"):
        places = ["outermost", "inside-memory", "inside-safeguard", "inside-logger"]
        assert [shot.name for shot in shots if shot.kind == side] == places
    assert [shot.at for shot in shots if shot.kind == "cancel"] == [1, 2, 3]
    assert sorted(shot.at for shot in shots if shot.kind == "reset") == [0, 1, 2, 3]


def test_a_second_fault_goes_only_where_the_first_lets_the_turn_go(twin):
    first = Scene("call", shots=(Shot("fault", "rate-limited", when="question"),))
    second = Shot("fault", "finish-length", when="question", nth=2)
    plain, retrying = flattened(parse(GUARD).lab), flattened(parse(RETRY).lab)
    assert next_shots(plain, first, run_scene(plain, first, twin)) == [Shot("asks-again")]
    assert second in next_shots(retrying, first, run_scene(retrying, first, twin))
    exchanges = run_scene(retrying, first.plus(second), twin).turns[0].log.exchanges
    assert [(exchange.status, exchange.finish) for exchange in exchanges] == [(429, None), (200, "length")]


def test_orders_leave_passive_advisors_in_place():
    assert other_orders(parse(GUARD).lab, 30) == ([(1, 0, 2)], 2)
    many = parse("client: {advisors: [" + "{kind: retry}, " * 50 + "]}").lab
    assert len(set(other_orders(many, 29)[0])) == 29


def test_schedules_that_no_read_can_tell_apart_are_run_once():
    assert schedules(["store.read", "http", "store.save"]) == (
        [
            ("A reads", "A saves", "B reads", "B saves"),
            ("A reads", "B reads", "B saves", "A saves"),
            ("A reads", "B reads", "A saves", "B saves"),
        ],
        6,
    )


def test_the_bounds_say_what_they_left_out():
    whole, cut = explored(GUARD).coverage, explored(GUARD, QUICK).coverage
    assert (whole.orders, whole.equivalent_orders, whole.orders_left_out) == (2, 4, 0)
    assert (cut.orders, cut.orders_left_out, cut.pairs) == (1, 1, 0)
    assert cut.schedules_left_out == whole.schedules > 0 == whole.schedules_left_out


def test_langchain4j_is_explored_in_its_own_terms(twin):
    found = explored("framework: langchain4j\n" + RETRY.replace("]}", ", {kind: output-guard, words: [x]}]}"))
    doubled = next(one for one in found.findings if one.lab.title == "A retry doubles the question")
    assert [advice.remedy for advice in doubled.remedies] == ["no-outer-retry"]
    for finding in found.findings:
        assert finding.lab.framework == "langchain4j"
        assert run_lab(parse(dump(finding.lab)), twin).verdict == "passed"


def test_threads_find_the_same():
    with ThreadPoolExecutor(3) as pool:
        assert explore(parse(RETRY), executor=pool) == explored(RETRY)


def test_a_dask_cluster_finds_the_same():
    distributed = pytest.importorskip("distributed")
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        assert explore(parse(RETRY), executor=client.get_executor(pure=False)) == explored(RETRY)


@pytest.fixture
def command(cli):
    def run(setup, *options):
        Path("我的 lab.yaml").write_text(setup, encoding="utf-8")
        return cli("explore", "我的 lab.yaml", "--jobs", 1, "--orders", 1, "--no-pairs", *options)

    return run


def test_json_is_the_same_with_two_workers_and_holds_complete_labs(command, twin):
    one, two = command(RETRY, "--json"), command(RETRY, "--json", "--jobs", 2)
    assert (one.code, one.err, one) == (1, "", two)
    result = json.loads(one.out)
    assert result["runs"] > len(result["findings"]) > 0
    for finding in result["findings"]:
        assert finding["anomaly"] in run_lab(parse(json.dumps(finding["lab"])), twin).anomalies


def test_out_saves_labs_and_classes_and_clears_only_its_own_old_files(command, cli):
    assert command(GUARD, "--out", "found").code == 1
    assert cli("run", "found").code == 0
    assert "class TurnMemoryAdvisor" in Path("found/dropins/TurnMemoryAdvisor.java").read_text("utf-8")
    Path("found/99-mine.yaml").write_text("title: Mine")
    command("client: {}", "--out", "found")
    assert sorted(path.name for path in Path("found").glob("*.yaml")) == [
        "01-silent-failure.yaml",
        "99-mine.yaml",
    ]


def test_no_findings_give_exit_0(command):
    result = command("client: {advisors: [{kind: finish-guard}]}")
    assert (result.code, result.out.split(". ")[0]) == (0, "Findings: 0 in your set-up, 0 in other orders")


def test_a_set_up_that_fails_by_itself_is_not_called_healthy(command):
    result = command("client: {system: 'Hello {name}', system_params: {other: x}}")
    assert result.code == 1
    assert "On call, this set-up fails with no fault at all" in result.out


def test_chinese_output(command):
    assert "对策：把防护放到记忆外层" in command(GUARD, "--lang", "zh").out


@pytest.mark.parametrize(
    ("setup", "options", "message"),
    [
        ("client: {advisors: [{kind: memroy}]}", (), "我的 lab.yaml:1:"),
        ("client: {advisors: [{kind: thread-local}]}", (), "use --engine jvm"),
        (RETRY, ("--out", "我的 lab.yaml"), "this is a file"),
    ],
)
def test_bad_input(command, setup, options, message):
    result = command(setup, *options)
    assert (result.code, result.out, message in result.err) == (2, "", True)


@pytest.mark.parametrize("setup", [GUARD, RETRY, TOOLS.format(20)])
def test_the_real_jars_confirm_findings_and_remedies(jvm, setup):
    findings = explore(parse(setup), bounds=replace(QUICK, schedules=10), confirm_on=jvm).findings
    assert {claim.confirmed for one in findings for claim in (one, *one.remedies)} == {True}


def test_an_engine_that_differs_confirms_nothing(twin):
    class Forgetful:
        name = "jvm"

        def run(self, lab):
            return twin.run(replace(lab, client=replace(lab.client, advisors=[])))

    findings = explore(parse(RETRY), bounds=QUICK, confirm_on=Forgetful()).findings
    assert next(one for one in findings if one.anomaly == "half-turn").confirmed is False


def test_junit_has_a_failure_for_each_finding(cli):
    result = cli("explore", "labs/matrix/1-memory.yaml", "--jobs", 1, "--json", "--junit", "out.xml")
    failures = ElementTree.parse("out.xml").findall("testcase/failure")
    assert len(failures) == len(json.loads(result.out)["findings"]) > 0


def test_a_finding_in_another_order_names_that_order(cli):
    cli("new", "lab.yaml")
    assert "outermost first: safeguard > memory" in cli("explore", "lab.yaml", "--jobs", 1, "--no-pairs").out
