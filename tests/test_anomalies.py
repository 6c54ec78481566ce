"""Each checker fires on one lab, and stays silent on the nearest healthy one."""

import pytest

from lifecycle.analysis.anomalies import ANOMALIES, findings
from lifecycle.analysis.runs import judge, run_lab
from lifecycle.core import events as ev
from lifecycle.core.messages import assistant, user
from lifecycle.lab import files
from lifecycle.lab.history import History, split
from lifecycle.lab.schema import Lab, Turn

MEMORY = "client: {advisors: [{kind: memory}]}\n"
TOOL = "tools: {t: {result: r}}\n"
CALL = "{tool_calls: [{name: t}]}"
ASK = "user: Q, conversation: a"
GUARD = "{kind: safeguard, words: [bad]"
PAIR = (
    "turns: [{name: A, user: Q, conversation: a, provider: [{reply: A}]},"
    " {name: B, user: R, conversation: a, provider: [{reply: B}]}]\n"
)
SERVICE = (
    "framework: langchain4j\nclient: {advisors: [{kind: memory}, {kind: output-guard, words: [bad]%s}]}\n"
)

# A lab with one gap, the filling that fires, and the filling that does not.
LABS = {
    "half-turn": (MEMORY + "turns: [{" + ASK + ", provider: [%s]}]", "{status: 401}", "{reply: A}"),
    "duplicate-question": (
        "client: {advisors: [{kind: memory}, {kind: retry, order: %s}]}\n"
        "turns: [{" + ASK + ", provider: [{status: 429}, {reply: A}]}]",
        "highest",
        "0",
    ),
    "stray-answer": (
        "client: {advisors: [{kind: memory}, {kind: short-circuit, reply: A, keep_context: %s}]}\n"
        "turns: [{" + ASK + "}]",
        "false",
        "true",
    ),
    "no-conversation-id": (
        MEMORY + "turns: [{user: Q, conversation: %s, provider: [{reply: A}]}]",
        "null",
        "default",
    ),
    "fragment-stored": (
        TOOL + MEMORY + "turns: [{" + ASK + ", mode: stream, tools: [t], provider: [%s, {reply: A}]}]",
        "{reply: Wait, end: close}",
        "{reply: Wait, tool_calls: [{name: t}]}",
    ),
    "answer-lost": (
        "memory: {window: 1}\n" + MEMORY + "turns: [{" + ASK + ", fail: [%s], provider: [{reply: A}]}]",
        "memory.write.answer",
        "",
    ),
    "silent-failure": ("turns: [{user: Q, mode: stream, provider: [{reply: A, end: %s}]}]", "close", "reset"),
    "poisoned-history": (
        "client: {advisors: [{kind: memory}, " + GUARD + "}]}\n"
        "turns: [{user: bad, conversation: a}, {user: %s, conversation: a}]",
        "fine",
        "bad again",
    ),
    "unpaired-tool-message": (
        "turns: [{user: Q, messages: [%s{tool: r}], provider: [{reply: A}]}]",
        "",
        "{assistant: '', tool_calls: [t]}, ",
    ),
    "reasoning-lost": (
        TOOL
        + "turns: [{user: Q, tools: [t], provider: [{tool_calls: [{name: t}], reasoning: %s}, {reply: A}]}]",
        "Hmm",
        "[]",
    ),
    "guard-bypassed": (
        "client: {advisors: [" + GUARD + "}]}\nturns: [{user: bad, reads: %s, provider: [{reply: A}]}]",
        "2",
        "1",
    ),
    "lost-update": (
        MEMORY + PAIR + "schedule: [%s]",
        "A reads, B reads, A saves, B saves",
        "A reads, A saves, B reads, B saves",
    ),
    "interleaved-turns": (MEMORY + PAIR + "schedule: [%s]", "A saves, B saves, A ends", "A ends, B ends"),
    "split-history": (
        "memory: {shared: %s}\n" + MEMORY + "turns: [{" + ASK + ", provider: [{reply: A}]},"
        " {" + ASK + ", instance: two, provider: [{reply: A}]}]",
        "false",
        "true",
    ),
    "advisor-never-ran": (
        "turns: [{user: Q, advisors: [{kind: probe, %s}], provider: [{reply: A}]}]",
        "order: lowest",
        "only: stream",
    ),
    "error-masked": (
        "client: {advisors: [{kind: retry, copy_chain: %s}]}\n"
        "turns: [{user: Q, provider: [{status: 429}, {status: 401}]}]",
        "false",
        "true",
    ),
    "tool-repeated": (
        TOOL + "client: {tools: [t], advisors: [{kind: retry}]}\n"
        "turns: [{user: Q, provider: [" + CALL + ", {status: %s}, " + CALL + ", {reply: A}]}]",
        "429",
        "503",
    ),
    "endless-tool-loop": (
        TOOL + "turns: [{user: Q, tools: [t], provider: [{tool_calls: [{name: t}], times: %s}, {reply: A}]}]",
        "forever",
        "20",
    ),
    "tool-context-leaked": (
        TOOL
        + "client: {tools: [t]}\nturns: [{user: Q, options: {reuse: o}, tool_context: {who: ann}, reads: 0},"
        " {user: Q, options: {reuse: %s}, provider: [" + CALL + ", {reply: A}]}]",
        "o",
        "another",
    ),
    "rejected-answer-stored": (
        SERVICE % "" + "turns: [{" + ASK + ", provider: [{reply: %s}]}]",
        "bad",
        "good",
    ),
    "rejected-answer-delivered": (
        SERVICE % ", retry: true"
        + "turns: [{"
        + ASK
        + ", mode: %s, provider: [{reply: bad}, {reply: good}]}]",
        "stream",
        "call",
    ),
}


@pytest.mark.parametrize("name", ANOMALIES)
def test_the_checker_fires_and_stays_silent(twin, name):
    lab, *fillings = LABS[name]
    firing, silent = (run_lab(files.parse(lab % filling), twin) for filling in fillings)
    assert (firing.problems, silent.problems) == ([], [])
    assert (name in firing.anomalies, name in silent.anomalies) == (True, False)


def test_a_finding_carries_the_events_that_prove_it():
    first, second = (
        ev.MemoryOp(name="memory.write", conversation="a", messages=(user("Q"),)) for _ in range(2)
    )
    answer = ev.MemoryOp(name="memory.write", conversation="a", messages=(assistant("A"),))
    history = History(
        events=[ev.Started(memory={}), first, second, answer, ev.Ended()], spans=lambda turn: []
    )
    [[finding]] = findings(split(Lab(turns=[Turn()]), history))
    assert (finding.name, list(map(id, finding.witness))) == ("duplicate-question", [id(first), id(second)])


def test_a_fragment_that_an_advisor_rewrote_is_still_a_fragment(twin):
    file = files.parse(MEMORY + "turns: [{" + ASK + ", provider: [{reply: It is, finish: length}]}]")
    history = twin.run(file.lab)
    *_, write = (event for event in history.events if isinstance(event, ev.MemoryOp))
    write.messages, history.events[-1].text = (assistant("***"),), "***"
    assert judge(file, history, "twin").anomalies == ["fragment-stored", "silent-failure"]


def test_a_turn_reports_only_what_is_new(twin):
    turn = "{" + ASK + ", provider: [{reply: A}]}"
    lab = "memory: {initial: {a: [{tool: r}]}}\n" + MEMORY + f"turns: [{turn}, {turn}]"
    run = run_lab(files.parse(lab), twin)
    assert [turn.record["anomalies"] for turn in run.turns] == [["unpaired-tool-message"], []]


FAILS = "{user: Hi, conversation: a, provider: [{status: 401}]}"
ASKS = "{user: %s, conversation: a, provider: [{reply: A}]}"
HI = ASKS % "Hi"
TOOL_THEN = "{" + ASK + ", mode: stream, tools: [t], provider: [{reply: So, tool_calls: [{name: t}]}, %s]}"


@pytest.mark.parametrize(
    ("lab", "last_turn"),
    [
        (
            MEMORY + PAIR.replace("user: R", "user: Q") + "schedule: [A reads, B reads, A saves, B saves]",
            ["lost-update", "interleaved-turns"],
        ),
        (MEMORY + f"turns: [{FAILS}, {ASKS}]" % '"Hi\\nand another thing"', []),
        (
            "client: {advisors: [{kind: memory}, {kind: edit, append_user: x}]}\n"
            + f"turns: [{FAILS}, {HI}]",
            ["duplicate-question"],
        ),
        (f"client: {{advisors: [{{kind: prompt-memory}}]}}\nturns: [{FAILS}, {HI}]", ["duplicate-question"]),
        (
            "framework: langchain4j\ntools: {t: {return_direct: true}}\n"
            + MEMORY.replace("{adv", "{tools: [t], adv")
            + "turns: [{"
            + ASK
            + ", provider: ["
            + CALL
            + "]}]",
            [],
        ),
        (MEMORY + f"turns: [{FAILS}, {HI}, {ASKS % 'Bye'}]", []),
        (
            MEMORY + f"memory: {{store: sql, variant: append-only}}\nturns: [{HI}, {ASKS % 'Bye'}]",
            ["duplicate-question"],
        ),
        (TOOL + MEMORY + "turns: [" + TOOL_THEN % "{}" + "]", ["silent-failure"]),
        (
            TOOL + MEMORY + "turns: [" + TOOL_THEN % "{end: close}" + "]",
            ["fragment-stored", "silent-failure"],
        ),
        (
            "client: {advisors: ["
            + GUARD
            + "}]}\nturns: [&t {user: bad, reads: 2, provider: [{reply: A}]}, *t]",
            ["guard-bypassed"],
        ),
    ],
)
def test_texts_that_look_alike_are_told_apart(twin, lab, last_turn):
    assert run_lab(files.parse(lab), twin).turns[-1].record["anomalies"] == last_turn
