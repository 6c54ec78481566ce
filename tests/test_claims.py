from typing import get_args

import msgspec
import pytest

from lifecycle.analysis import claims
from lifecycle.analysis.runs import run_lab
from lifecycle.engines import open_engine
from lifecycle.lab.files import bundled_labs, home, parse
from lifecycle.lab.schema import Framework

# The verdicts that a reading of the 1.1.3 source gives. The runs must reach them on their own.
FROM_SOURCE = {
    "holds": "1 2 3 5 6 7 9 10 12 13 14 16 18 19 30 34 37 38 40 45",
    "holds-in-part": "4 11 15 17 35 36 39 44",
    "does-not-hold": "8 21 22 23 24 25 28 29 31 32 33 41 42 43",
    "no-such-class": "20 26 27",
}
# C8 is about the order of two steps that no lab can see.
EXPECTED = {f"C{n}": verdict for verdict, ids in FROM_SOURCE.items() for n in ids.split()} | {
    "C8": "cannot-be-run"
}

HELLO = "turns: [{user: Hello, provider: [{reply: Hi there}]}]"
TRUE = {"lab": "hello", "at": "text", "is": "Hi there"}
FALSE = {"lab": "hello", "at": "text", "is": "Bye"}
ABSENT = {"lab": "elsewhere", "at": "text", "is": "Hi there"}
TYPES = {"Ghost": {"declared": False}, "Client": {"declared": True, "methods": {"prompt": ["Spec"]}}}


def verdicts(engine):
    named = {p.lab for claim in claims.bundled_claims().values() for p in claim.predicts}
    runs = [run_lab(file, engine) for file in bundled_labs() if claims.lab_name(file) in named]
    return {ruling.id: ruling.verdict for ruling in claims.rulings(runs)}


def rule_on(engine, *predictions, lab=HELLO):
    given = {"source": "notes", "text": ["", ""], "predicts": [{"says": ["", ""], **p} for p in predictions]}
    run = run_lab(parse(lab, "labs/L01-first/07-hello.yaml"), engine)
    return claims.judge({"X": msgspec.convert(given, claims.Claim)}, [run], TYPES)[0]


def test_with_python_alone_only_the_claim_about_mysql_is_not_run(twin):
    assert verdicts(twin) == EXPECTED | {"C42": "not-run"}


def test_the_real_jars_reach_every_verdict(java, databases):
    with open_engine("jvm", databases=databases) as engine:
        assert verdicts(engine) == EXPECTED


def test_without_runs_only_the_jars_decide_anything():
    decided = {ruling.id for ruling in claims.rulings([]) if ruling.verdict != "not-run"}
    assert decided == {"C5", "C8", "C20", "C21", "C25", "C26", "C27"}


@pytest.mark.parametrize("framework", get_args(Framework))
def test_the_stored_answers_are_what_the_jars_say(jvm, framework, tmp_path):
    stored, fresh = home(framework) / claims.JARS_FILE, tmp_path / claims.JARS_FILE
    fresh.write_bytes(claims.ask_jars(jvm, framework))
    assert stored.read_text("utf-8") == fresh.read_text("utf-8"), f"Copy {fresh} to {stored}"


def test_answers_from_other_jar_versions_do_not_count(monkeypatch):
    monkeypatch.setattr(claims, "versions", lambda _: "spring-ai-9")
    assert {ruling.verdict for ruling in claims.rulings([])} == {"not-run", "cannot-be-run"}


@pytest.mark.parametrize("framework", get_args(Framework))
def test_each_prediction_names_one_turn_of_one_lab(framework):
    files = bundled_labs(framework)
    for id, claim in claims.bundled_claims(framework).items():
        for prediction in (p for p in claim.predicts if p.lab):
            named = [file.lab for file in files if claims.lab_name(file) == prediction.lab]
            assert len(named) == 1, (id, prediction.lab)
            assert prediction.turn <= len(named[0].turns), (id, prediction.lab)


def test_no_prediction_fails_because_its_path_leads_nowhere(twin):
    rulings = claims.rulings(run_lab(file, twin) for file in bundled_labs())
    tested = [(ruling.id, row) for ruling in rulings for row in ruling.evidence if row.held is not None]
    assert [(id, row.prediction.at) for id, row in tested if row.seen is None] == []


@pytest.mark.parametrize(
    ("predictions", "verdict"),
    [
        ([TRUE, TRUE], "holds"),
        ([TRUE, FALSE], "holds-in-part"),
        ([FALSE, FALSE], "does-not-hold"),
        ([TRUE, ABSENT], "not-run"),
        ([FALSE, ABSENT], "not-run"),
        ([TRUE, FALSE, ABSENT], "holds-in-part"),
        ([{"type": "Ghost", "at": "declared", "is": True}], "no-such-class"),
        ([{"type": "Client", "at": "methods", "has": "call"}], "does-not-hold"),
        ([{"type": "Unasked", "at": "declared", "is": True}], "not-run"),
    ],
)
def test_the_verdict_follows_from_the_predictions(twin, predictions, verdict):
    assert rule_on(twin, *predictions).verdict == verdict


@pytest.mark.parametrize(
    ("at", "test", "seen", "held"),
    [
        ("requests.-1.messages.0", {"is": {"user": "Hello"}}, {"user": "Hello"}, True),
        ("text", {"has": "there"}, "Hi there", True),
        ("events", {"has": "memory.read"}, ["http"], False),
        ("events", {"lacks": "memory.read"}, ["http"], True),
        ("events", {"lacks": "http"}, ["http"], False),
        ("events", {"count": 1}, 1, True),
        ("events", {"count": 0}, 1, False),
        ("usage", {"has": "total"}, ["prompt", "completion", "total"], True),
        ("advisors", {"is": ["call"]}, ["call"], True),
        ("requests.1.messages", {"count": 0}, None, False),
        ("memory.a", {"lacks": "anything"}, None, False),
    ],
)
def test_evidence_shows_what_was_seen(twin, at, test, seen, held):
    [row] = rule_on(twin, {"lab": "hello", "at": at, **test}).evidence
    assert (row.relation, row.predicted, row.seen, row.held) == (*next(iter(test.items())), seen, held)


@pytest.mark.parametrize(
    "lab", [f"memory: {{store: sql, database: mysql}}\n{HELLO}", "turns: [{user: No step for this}]"]
)
def test_a_skipped_or_broken_lab_is_no_evidence(twin, lab):
    ruling = rule_on(twin, FALSE, lab=lab)
    assert (ruling.verdict, ruling.evidence[0].held) == ("not-run", None)


@pytest.mark.parametrize(
    "prediction", [TRUE | {"has": "Hi"}, TRUE | {"type": "Client"}, {"lab": "a", "at": "b"}]
)
def test_a_prediction_has_one_subject_and_one_test(twin, prediction):
    with pytest.raises(msgspec.ValidationError, match="a prediction has"):
        rule_on(twin, prediction)
