"""`lifecycle matrix`."""

import json
from pathlib import Path
from uuid import uuid4

import pytest

from lifecycle.analysis.faults import FAULTS

MEMORY = "client: {advisors: [{kind: memory}]}"


@pytest.fixture
def lab(cli):
    Path("mine.yaml").write_text(MEMORY)
    return Path("mine.yaml")


def cells(result):
    return {(cell["fault"], cell["mode"]): cell for cell in json.loads(result.out)["cells"]}


def test_a_cell_is_three_turns_with_the_fault_in_the_middle(cli, lab):
    cell = cells(cli("matrix", lab, "--json"))["retries-exhausted", "call"]
    assert (cell["setup"], cell["anomalies"]) == ("mine", ["half-turn"])
    assert [(turn["outcome"], len(turn["requests"]), sum(turn["waits"])) for turn in cell["turns"]] == [
        ("ok", 1, 0),
        ("error", 10, 1142),
        ("ok", 1, 0),
    ]


def test_a_fault_that_cannot_be_reached_is_not_applicable(cli, lab):
    lab.write_text("client: {advisors: [{kind: short-circuit, reply: Cached}]}")
    found = cells(cli("matrix", lab, "--json"))
    unreached = ("rate-limited", "answer-write-fails", "unknown-tool", "guard-refusal", "overlapping-turns")
    assert {found[fault, "call"]["status"] for fault in unreached} == {"not-applicable"}
    assert found["second-read", "call"]["status"] == "ran"


def test_the_first_turns_runtime_settings_are_part_of_the_set_up(cli, lab):
    lab.write_text("turns: [{advisors: [{kind: memory}], provider: [{status: 500}]}]")
    assert cells(cli("matrix", lab, "--json"))["provider-error", "stream"]["anomalies"] == ["half-turn"]


def test_check_names_each_cell_that_differs_even_if_it_healed(cli, lab):
    assert cli("matrix", lab, "--check").code == 2
    assert cli("matrix", lab, "--save").code == 0
    assert cli("matrix", lab, "--check").code == 0
    lab.write_text("model: {retry: {on_http_codes: [429]}}\n" + MEMORY)
    result = cli("matrix", lab, "--check", "--json")
    assert result.code == 1
    assert {one["cell"] for one in json.loads(result.out)["check"]["differences"]} == {
        "mine/rate-limited/call"
    }
    assert (
        "mine/rate-limited/call: turn 2 anomalies\n  expected: [half-turn]\n  actual:   []\n"
        in cli("matrix", lab, "--check").out
    )


def test_a_saved_matrix_of_format_1_still_opens_and_newer_faults_are_not_passed(cli, lab):
    saved = Path(__file__).parent / "stored" / "format-1.matrix.json"
    result = cli("matrix", lab, "--check", "--expected", saved, "--json")
    check = json.loads(result.out)["check"]
    assert (result.code, check["agreed"], check["differences"]) == (0, 2, [])
    assert len(check["unchecked"]) == sum(len(fault.modes) for fault in FAULTS.values()) - 2


def test_a_damaged_expected_matrix_is_bad_input(cli, lab):
    Path("mine.matrix.json").write_text('{"format": 2}')
    result = cli("matrix", lab, "--check")
    assert (result.code, result.err.startswith("mine.matrix.json: not an expected matrix")) == (2, True)


def test_the_bundled_matrix_is_not_saved_from_the_twin(cli):
    assert cli("matrix", "--save").code == 2


def test_a_mistyped_fault_gets_a_suggestion(cli, lab):
    assert cli("matrix", lab, "--fault", "rate-limit").err.endswith('Did you mean "rate-limited"?\n')


def test_a_cell_is_confirmed_once_the_jars_ran_it_and_until_the_lab_changes(cli, lab, java):
    def confirmed(*options):
        return cells(cli("matrix", lab, "--fault", "none", "--json", *options))["none", "call"]["confirmed"]

    lab.write_text(f"client: {{system: '{uuid4()}'}}")
    assert [confirmed(), confirmed("--engine", "jvm"), confirmed()] == [False, True, True]
    assert "call*" in cli("matrix", lab, "--fault", "none").out
    lab.write_text(f"client: {{system: '{uuid4()}'}}")
    assert not confirmed()


def test_the_healthy_turns_avoid_the_set_ups_blocked_words(cli, lab):
    lab.write_text("client: {advisors: [{kind: memory}, {kind: safeguard, words: [weather]}]}")
    found = cells(cli("matrix", lab, "--json"))
    assert [found[fault, "call"]["anomalies"] for fault in ("none", "guard-refusal")] == [
        [],
        ["poisoned-history"],
    ]


def test_a_model_thinks_if_the_set_ups_own_turns_show_reasoning(cli, lab):
    lab.write_text("tools: {t: {}}\nturns: [{tools: [t], provider: [{reply: A, reasoning: Hmm}]}]")
    assert cells(cli("matrix", lab, "--json"))["tool-round", "call"]["anomalies"] == ["reasoning-lost"]


def test_verify_compares_the_matrix_of_a_lab_without_turns(cli, lab, java):
    result = cli("verify", lab, "--json", "--junit", "out.xml")
    counts = json.loads(result.out)["counts"]
    assert (result.code, list(counts), counts["matrix"]["differ"]) == (0, ["matrix"], 0)
    assert f'tests="{counts["matrix"]["agree"]}"' in Path("out.xml").read_text()
