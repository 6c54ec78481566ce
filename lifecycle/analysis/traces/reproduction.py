"""Runs the lab of each diagnosed request, to check that it fails in the same way."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.runs import run_lab
from lifecycle.analysis.traces.labs import LabBuilder, word
from lifecycle.analysis.traces.requests import Request
from lifecycle.core.errors import InputError
from lifecycle.engines import Engine, open_engine
from lifecycle.lab import files
from lifecycle.lab.schema import Expect, Lab

MAX_STEPS = 2000


class Reproduction(Struct, frozen=True):
    trace_id: str
    name: str
    lab: Lab | None
    problem: str = ""  # why there is no lab


def reproduce(requests: Iterable[Request]) -> list[Reproduction]:
    """A lab for each request, under a name of its own that is safe as a file's."""
    made, taken = [], Counter[str]()
    with open_engine("twin") as twin:
        for request in requests:
            names = list(dict.fromkeys(finding.name for finding in request.findings))
            name = "-".join([request.mode or "model", *names[:2], word(request.trace_id[:8])])
            taken[name] += 1
            name += f"-{taken[name]}" if taken[name] > 1 else ""
            made.append(Reproduction(request.trace_id, name, *_checked(request, names, twin)))
    return made


def _checked(request: Request, names: list[str], twin: Engine) -> tuple[Lab | None, str]:
    """A lab is kept only if its run has the trace's outcome, number of requests and anomalies."""
    if request.partial:
        return None, "some of its spans are missing"
    if len(request.steps) > MAX_STEPS:
        return None, f"it has more than {MAX_STEPS:,} spans"
    try:
        file = files.parse(files.dump(LabBuilder(request).lab(names)))
    except InputError:
        return None, "its chain does not fit the lab format"
    run = run_lab(file, twin)
    if run.verdict != "passed" or not set(names) & ANOMALIES.keys() <= set(run.anomalies):
        return None, "the failure depends on code that the spans do not show"
    for turn, ran in zip(file.lab.turns, run.turns, strict=True):
        turn.expect = replace(turn.expect or Expect(), anomalies=ran.record["anomalies"])
    return file.lab, ""
