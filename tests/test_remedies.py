import pytest

from lifecycle.analysis.faults import FAULTS
from lifecycle.analysis.matrix import run_cell
from lifecycle.analysis.remedies import REMEDIES, remedies_for, try_remedy
from lifecycle.analysis.runs import run_lab
from lifecycle.dropins import java_source
from lifecycle.lab.files import dump, parse

TOOLS = "tools: {t: {result: r}}\n"
LC4J = "framework: langchain4j\n"
GUARD = "{kind: safeguard, words: [secret]}"
RETRY = "{kind: retry, order: highest}, {kind: memory}"
LOOP = "{kind: tool-loop}, {kind: memory}"


def cell(twin, advisors, fault, mode="call", setup=""):
    tools = ", tools: [t]" * (TOOLS in setup)
    return run_cell(parse(f"{setup}client: {{advisors: [{advisors}]{tools}}}"), FAULTS[fault], mode, twin).run


def offered(twin, run):
    return {trial.remedy.name: trial for trial in remedies_for(run, twin)}


CURES = {
    "guard-outside-memory": (
        "poisoned-history", f"{{kind: memory, order: highest}}, {GUARD}", "guard-refusal"),
    "retry-inside-memory": ("duplicate-question", RETRY, "rate-limited"),
    "retry-inside-tool-loop": (
        "tool-repeated", "{kind: retry, order: highest}, {kind: tool-loop}",
        "error-after-tool", "call", TOOLS),
    "memory-outside-tool-loop": ("duplicate-question", LOOP, "tool-round", "call", TOOLS),
    "tool-history-off": ("duplicate-question", LOOP, "tool-round", "call", TOOLS),
    "order-above-lowest": ("advisor-never-ran", "", "advisor-never-ran"),
    "retry-429": ("half-turn", "{kind: memory}", "rate-limited"),
    "keep-thinking": (
        "reasoning-lost", "{kind: memory}", "tool-round", "call",
        LC4J + TOOLS + "model: {options: {model: deepseek-reasoner}}\n"),
    "turn-memory": ("half-turn", "{kind: memory}", "stream-cancelled", "stream"),
    "finish-guard": ("silent-failure", "", "finish-length"),
    "safe-retry": ("fragment-stored", "{kind: memory}, {kind: retry}", "stream-broken", "stream"),
    "no-outer-retry": ("duplicate-question", "{kind: retry}, {kind: memory}", "provider-error", "call", LC4J),
    "copy-the-chain": ("error-masked", "{kind: retry, copy_chain: false}", "provider-error"),
    "keep-the-context": ("stray-answer", "{kind: memory}", "context-dropped"),
    "memory-once": ("duplicate-question", "{kind: memory}, {kind: memory}", "none"),
    "conversation-id": ("no-conversation-id", "{kind: memory}", "no-conversation-id"),
    "read-once": ("duplicate-question", RETRY, "second-read"),
    "fresh-options": ("tool-context-leaked", "", "options-reused", "call", TOOLS),
    "one-turn-at-a-time": ("lost-update", "{kind: memory}", "overlapping-turns"),
    "drop-ins": ("silent-failure", "{kind: memory}", "no-finish-reason", "stream"),
}  # fmt: skip


@pytest.mark.parametrize("name", CURES)
def test_a_remedy_cures_what_it_is_for(twin, name):
    anomaly, *scene = CURES[name]
    trial = offered(twin, cell(twin, *scene))[name]
    assert anomaly in trial.cures
    assert anomaly not in run_lab(parse(dump(trial.run.file.lab)), twin).anomalies


def test_a_remedy_reports_the_anomalies_and_errors_that_it_brings(twin):
    trials = offered(twin, cell(twin, "{kind: memory}", "finish-length"))
    guard = trials["finish-guard"]
    assert (guard.cures, guard.causes) == (["fragment-stored", "silent-failure"], ["half-turn"])
    assert [cost.en for cost in guard.costs] == ["the caller gets an error"]
    assert guard.edits == ["+ {kind: finish-guard}"]
    assert trials["turn-memory"].remains == ["silent-failure"]
    assert next(iter(trials)) == "drop-ins"


@pytest.mark.parametrize(
    ("fault", "name", "gain"),
    [
        ("retries-exhausted", "fewer-attempts", "the caller waits 12 s, not 1142 s"),
        ("provider-stalls", "read-timeout", "the caller waits 62 s, not 600 s"),
        ("rate-limited", "retry-429", "a turn that failed now gets an answer"),
    ],
)
def test_a_remedy_can_help_where_there_is_no_anomaly(twin, fault, name, gain):
    assert [text.en for text in offered(twin, cell(twin, "", fault))[name].gains] == [gain]


def test_a_remedy_that_does_no_good_is_not_offered(twin):
    run = cell(twin, "{kind: memory}", "provider-error", "stream")
    assert try_remedy(REMEDIES["safe-retry"], run, twin).cures == []
    assert list(offered(twin, run)) == ["turn-memory"]


def test_a_fault_that_no_longer_fires_is_not_cured(twin):
    lab = """
client: {advisors: [{kind: memory}]}
turns: [{user: Hi, conversation: a, fail: ['memory.write#2'], provider: [{reply: Hello}]}]"""
    run = run_lab(parse(lab), twin)
    assert "half-turn" in run.anomalies
    assert remedies_for(run, twin) == []


def test_a_run_that_the_lab_itself_ended_gets_no_remedies(twin):
    unscripted = run_lab(parse("client: {advisors: [{kind: memory}]}\nturns: [{user: Hi}]"), twin)
    for run in (unscripted, cell(twin, "{kind: memory}", "endless-tool-loop", setup=TOOLS)):
        assert ("half-turn" in run.anomalies, remedies_for(run, twin)) == (True, [])


def test_your_own_lab_gets_remedies_and_is_left_as_it_was(twin):
    file = parse("""
client: {advisors: [{kind: memory}]}
turns:
  - {user: Hi, conversation: a, provider: [{reply: Hello}], expect: {text: Hello}}
  - {user: Hi, conversation: a, instance: '2', provider: [{status: 429}], expect: {outcome: error}}""")
    before = dump(file.lab)
    trials = offered(twin, run_lab(file, twin))
    assert trials["shared-store"].cures == ["split-history"]
    assert trials["retry-429"].run.turns[1].record["outcome"] == "ok"
    assert dump(file.lab) == before


def test_a_rewriting_guardrail_goes_last(twin):
    lab = """
framework: langchain4j
client: {advisors: [{kind: safeguard, words: [secret], rewrite: Hello}, {kind: safeguard, words: [x]}]}
turns: [{user: A secret, provider: [{reply: Hi}]}]"""
    assert offered(twin, run_lab(parse(lab), twin))["rewrite-last"].cures == ["guard-bypassed"]


def test_spring_remedies_are_not_offered_for_langchain4j(twin):
    run = cell(twin, "{kind: memory}, {kind: output-guard, words: [x]}", "provider-error", setup=LC4J)
    assert (run.anomalies, remedies_for(run, twin)) == (["half-turn"], [])


def test_each_class_that_a_remedy_names_has_its_source():
    for name in {name for remedy in REMEDIES.values() for name in remedy.classes}:
        assert f"public final class {name} " in java_source(name)
