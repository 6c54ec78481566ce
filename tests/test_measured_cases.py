"""The twin against what was measured on the Spring AI jars."""

from pathlib import Path

import pytest
import yaml

from lifecycle.analysis.runs import run_lab
from lifecycle.lab import files
from lifecycle.views.terminal import complaints

CASES = Path(__file__).parent / "cases"
SPRING = sorted((CASES / "spring-ai").rglob("*.yaml"))
EXAMPLES = yaml.safe_load((CASES / "anomaly-examples.yaml").read_text("utf-8"))


@pytest.mark.parametrize("path", SPRING, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_case_passes_and_every_span_ends(twin, path):
    run = run_lab(files.load(path), twin)
    assert (run.verdict, list(complaints(run, "en"))) == ("passed", [])
    statuses = {span.status for turn in run.turns for span in turn.log.history.spans(turn.log.index)}
    assert statuses <= {"ok", "error", "cancelled"}


@pytest.mark.parametrize(("case", "turns"), EXAMPLES.items())
def test_the_anomaly_examples_hold(twin, case, turns):
    run = run_lab(files.load(CASES / "spring-ai" / f"{case}.yaml"), twin)
    for wanted, turn in zip(turns, run.turns, strict=True):
        found = set(turn.record["anomalies"])
        assert found >= set(wanted) if wanted else not found


def test_the_cases_reach_every_stage(twin):
    runs = [run_lab(files.load(path), twin) for path in SPRING]
    spans = [span for run in runs for turn in run.turns for span in turn.log.history.spans(turn.log.index)]
    stages = (
        "request-spec assembly client advisor before after memory-read memory-write model http tool response"
    )
    assert {span.stage for span in spans} == set(stages.split())
