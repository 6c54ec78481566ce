"""Claims from course notes and tutorials. A verdict is never stored: it follows from runs and from the jars.

Each claim lists predictions: what would be seen if it were true. They stand in `claims.toml`, in the folder
of a framework's labs.
"""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType, field

from lifecycle.analysis.runs import LabRun
from lifecycle.core.text import Text
from lifecycle.engines.jvm.build import versions
from lifecycle.lab.files import LabFile, home
from lifecycle.lab.record import Record, reworded
from lifecycle.lab.schema import Framework

if TYPE_CHECKING:
    from lifecycle.engines.jvm.engine import Jvm

JARS_FILE = "claims.jars.json"

Verdict = Literal["holds", "holds-in-part", "does-not-hold", "no-such-class", "not-run", "cannot-be-run"]
Source = Literal["notes", "tutorials"]
Relation = Literal["is", "has", "lacks", "count"]
# What the jars answered about each type name.
Types = dict[str, Record]

VERDICTS: dict[Verdict, Text] = {
    "holds": Text("holds", "成立"),
    "holds-in-part": Text("holds in part", "部分成立"),
    "does-not-hold": Text("does not hold", "不成立"),
    "no-such-class": Text("no such class", "没有这个类"),
    "not-run": Text("not run", "未运行"),
    "cannot-be-run": Text("cannot be run", "无法用实验检验"),
}
SOURCES: dict[Source, Text] = {
    "notes": Text("course notes", "课程笔记"),
    "tutorials": Text("tutorials", "教程"),
}
RELATIONS: dict[Relation, Text] = {
    "is": Text("is", "等于"),
    "has": Text("contains", "包含"),
    "lacks": Text("does not contain", "不包含"),
    "count": Text("has length", "长度为"),
}


class Prediction(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """About a `lab`'s turn, or about a `type` in the jars. `at` is a dotted path into that record.

    A turn's record also has `advisors` here: their names, in the order in which they were entered.
    """

    says: Text
    lab: str | None = None
    turn: int = 1
    type: str | None = None
    at: str
    is_: Any = field(name="is", default=UNSET)
    has: Any = UNSET
    lacks: Any = UNSET
    count: int | UnsetType = UNSET

    def __post_init__(self) -> None:
        if (self.lab is None) == (self.type is None) or len(self.tests) != 1:
            raise ValueError("a prediction has `lab` or `type`, and one of `is`, `has`, `lacks` and `count`")

    @property
    def tests(self) -> list[tuple[Relation, Any]]:
        values = (self.is_, self.has, self.lacks, self.count)
        return [test for test in zip(RELATIONS, values, strict=True) if test[1] is not UNSET]


class Claim(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    source: Source
    text: Text
    predicts: list[Prediction] = []
    # Why there are no predictions.
    cannot_run: Text | None = None

    def __post_init__(self) -> None:
        if bool(self.predicts) == bool(self.cannot_run):
            raise ValueError("a claim has `predicts` or `cannot_run`")


class Evidence(Struct, frozen=True):
    """One prediction beside what was seen. `held` is None if it was not run."""

    prediction: Prediction
    relation: Relation
    predicted: Any
    run: LabRun | None = None
    seen: Any = None
    held: bool | None = None


class Ruling(Struct, frozen=True):
    id: str
    claim: Claim
    verdict: Verdict
    evidence: list[Evidence]


def rulings(runs: Iterable[LabRun], framework: Framework = "spring-ai") -> list[Ruling]:
    """Every bundled claim about the framework, judged on these runs."""
    return judge(bundled_claims(framework), runs, stored_types(framework))


def judge(claims: dict[str, Claim], runs: Iterable[LabRun], types: Types) -> list[Ruling]:
    by_name = {lab_name(run.file): run for run in runs}
    judged = []
    for id, claim in claims.items():
        evidence = [_test(prediction, by_name, types) for prediction in claim.predicts]
        judged.append(Ruling(id, claim, _verdict(evidence), evidence))
    return judged


def bundled_claims(framework: Framework = "spring-ai") -> dict[str, Claim]:
    return msgspec.toml.decode((home(framework) / "claims.toml").read_bytes(), type=dict[str, Claim])


def stored_types(framework: Framework = "spring-ai") -> Types:
    """What these very jars answered, kept so that a report needs no Java. Other versions do not count."""
    stored = msgspec.json.decode((home(framework) / JARS_FILE).read_bytes(), type=dict[str, Types])
    return stored.get(versions(framework), {})


def ask_jars(jvm: "Jvm", framework: Framework = "spring-ai") -> bytes:
    """A fresh `JARS_FILE`: the jars' answer on each type that the claims name."""
    names = {p.type for claim in bundled_claims(framework).values() for p in claim.predicts if p.type}
    types: Types = {}
    for name, found in jvm.reflect(sorted(names), framework).items():
        if len(found) > 1:
            raise ValueError(f"{name} is ambiguous: {[one['name'] for one in found]}")
        types[name] = {"declared": bool(found), **(found[0] if found else {})}
    return msgspec.json.format(msgspec.json.encode({versions(framework): types}, order="sorted")) + b"\n"


def lab_name(file: LabFile) -> str:
    """The file's name without folder, number or suffix, so that a lesson can be reordered."""
    return re.sub(r"^.*[/\\](\d+-)?|\.ya?ml$", "", file.name)


def _test(prediction: Prediction, runs: dict[str, LabRun], types: Types) -> Evidence:
    [(relation, predicted)] = prediction.tests
    run = runs.get(prediction.lab or "")
    if run and run.verdict != "broken" and prediction.turn <= len(run.turns):
        turn = run.turns[prediction.turn - 1]
        entered = {"advisors": [entry.advisor for entry in turn.log.entered]}
        seen = reworded(turn.record, turn.log.history.wording) | entered
    elif prediction.type in types:
        seen = types[prediction.type]
    else:
        return Evidence(prediction, relation, predicted, run)
    for key in prediction.at.split("."):
        seen = _child(seen, key)
    if seen is None:
        held = False  # what is not there at all proves nothing, not even that it lacks something
    elif relation in ("is", "count"):
        seen = len(seen) if relation == "count" else seen
        held = seen == predicted
    else:
        seen = list(seen) if isinstance(seen, dict) else seen
        held = (predicted in seen) == (relation == "has")
    return Evidence(prediction, relation, predicted, run, seen, held)


def _child(value: Any, key: str) -> Any:
    if isinstance(value, list):
        return value[int(key)] if -len(value) <= int(key) < len(value) else None
    return value.get(key) if isinstance(value, dict) else None


def _verdict(evidence: list[Evidence]) -> Verdict:
    results = {row.held for row in evidence}
    if not results:
        return "cannot-be-run"
    if results >= {True, False}:
        return "holds-in-part"
    if None in results:
        return "not-run"  # the missing result could still change the verdict
    if True in results:
        return "holds"
    absent = all(row.prediction.type and row.prediction.at == "declared" for row in evidence)
    return "no-such-class" if absent else "does-not-hold"
