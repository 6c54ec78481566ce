"""Taking a lab apart for as long as it shows the same anomaly."""

from msgspec.structs import replace

from lifecycle.analysis.explorer.causes import Cause, causes_in
from lifecycle.analysis.reduction import reduce
from lifecycle.analysis.runs import LabRun, run_lab
from lifecycle.engines import Engine
from lifecycle.lab.files import generated
from lifecycle.lab.schema import Expect, Lab

# Without one of these, a lab could still show the anomaly, but would tell another story.
_KEPT = {"user", "words", "history", "result", "reply", "status", "raw", "end", "finish", "tool_calls"}


def shrink(run: LabRun, cause: Cause, engine: Engine) -> tuple[LabRun, int]:
    """Also returns the number of runs made. A smaller lab may lose other anomalies, but gain none."""
    runs = 0

    def accept(lab: Lab) -> bool:
        nonlocal run, runs
        runs += 1
        attempt = run_lab(generated(lab, run.file.name), engine)
        if attempt.problems or cause not in causes_in(attempt) or set(attempt.anomalies) - set(run.anomalies):
            return False
        run = attempt
        return True

    # A smaller window needs fewer turns to slide over the same message, so the two shrink together.
    lab, window = run.file.lab, run.file.lab.memory.window
    for smaller in range(2 + window % 2, window, 2)[:3]:
        turns = len(lab.turns) - (window - smaller) // 2
        if turns > 1 and accept(
            replace(lab, memory=replace(lab.memory, window=smaller), turns=lab.turns[:turns])
        ):
            break
    reduce(run.file.lab, accept, kept=_KEPT)
    return run, runs


def expecting(run: LabRun) -> Lab:
    """The lab with what it showed as its expectation, so that running it again is a check."""
    turns = [
        replace(
            turn.log.turn, expect=Expect(outcome=turn.record["outcome"], anomalies=turn.record["anomalies"])
        )
        for turn in run.turns
    ]
    return replace(run.file.lab, turns=turns)
