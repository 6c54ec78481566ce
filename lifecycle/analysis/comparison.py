"""The one projection on which engines are compared."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from lifecycle.analysis.runs import LabRun, judge
from lifecycle.core.events import AnyEvent
from lifecycle.lab.history import History
from lifecycle.lab.record import Record, reworded


class Difference(Struct, frozen=True):
    # Such as `turn 2: requests[0].messages`.
    place: str
    twin: Any
    jvm: Any


def projection(run: LabRun) -> Record:
    """Each turn's record and path through the advisors, without messages or the framework's wording."""
    projected: Record = {"verdict": "broken" if run.verdict == "broken" else "ran"}
    if run.turns and (history := run.turns[0].log.history).wording:
        # Judged again, because anomalies read text too: two real validation errors may differ, or not.
        run = judge(run.file, in_our_words(history), run.engine)
    for number, turn in enumerate(run.turns, 1):
        record = {key: value for key, value in turn.record.items() if key != "message"}
        record["advisors"] = [entered.advisor for entered in turn.log.entered]
        projected[f"turn {number}"] = record
    return projected


def in_our_words(history: History) -> History:
    events = reworded(msgspec.json.decode(msgspec.json.encode(history.events)), history.wording)
    return msgspec.structs.replace(history, events=msgspec.convert(events, list[AnyEvent]), wording={})


def differences(twin: LabRun, jvm: LabRun) -> list[Difference]:
    if jvm.problems and not jvm.turns:
        # Both may refuse a set-up. A JVM that crashed or hung where the twin did not is a difference.
        return [Difference("run", twin.verdict, jvm.problems[0])] if twin.turns else []
    if twin.problems and not twin.turns:
        return [Difference("run", twin.problems[0], jvm.verdict)]
    return list(_differences("", projection(twin), projection(jvm)))


def _differences(place: str, ours: Any, theirs: Any) -> Iterator[Difference]:
    if ours == theirs:
        return
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        joint = "" if not place else "." if ":" in place else ": "
        for key in ours:
            yield from _differences(f"{place}{joint}{key}", ours[key], theirs[key])
    elif (
        isinstance(ours, list)
        and isinstance(theirs, list)
        and len(ours) == len(theirs)
        and isinstance(ours[0], dict)
    ):
        for at, pair in enumerate(zip(ours, theirs, strict=True)):
            yield from _differences(f"{place}[{at}]", *pair)
    else:
        yield Difference(place, ours, theirs)
