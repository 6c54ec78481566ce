"""The map and the sequence diagram."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from lifecycle.analysis.faults import FAULTS
from lifecycle.analysis.study import run_study
from lifecycle.lab import files
from lifecycle.views.canvas import Line, render, wrapped
from lifecycle.views.map import draw_map


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_the_bundled_labs_show_everything_in_the_catalogue(report):
    for study in report.studies:
        survey = study.survey
        assert survey.covered == set(range(1, len(survey.catalogue.marks) + 1))
        assert len(survey.paths) == len(survey.catalogue.paths)
        for one in survey.stages:
            assert [fact for fact, _ in one.facts] == list(one.stage.facts)
            assert sum(damage.prominent for damage in one.damage) == len(one.stage.faults)


def test_every_fault_that_spring_ai_can_meet_has_a_stage(report):
    study = report.studies[0]
    placed = {damage.name for one in study.survey.stages for damage in one.damage}
    assert {cell.fault for cell in study.cells if cell.run} - placed == {"none"}
    assert placed - {""} <= FAULTS.keys()


def test_without_its_labs_a_mark_is_not_covered(twin):
    study = run_study(twin, labs=files.find(["labs/L04-merge"]), setups=[])
    shown = texts(render(draw_map(study), "svg"))
    assert "Default and runtime merge" in shown
    assert "Cancellation and the half turn: not covered" in shown
    bare = texts(render(draw_map(run_study(twin, labs=[], setups=[])), "svg"))
    assert sum(text.endswith(": not covered") for text in bare) == 12


def test_a_failing_lab_is_no_evidence(twin):
    lab = "client: {advisors: [{kind: memory}]}\nturns: [{user: Q, reads: 0, expect: {text: %s}}]"
    covered = [
        run_study(twin, labs=[files.parse(lab % text)], setups=[]).survey.covered for text in ("''", "A")
    ]
    assert covered == [{1}, set()]


def test_figures_come_from_the_runs(twin):
    setup = files.parse("model: {retry: {max_attempts: 3}}\nclient: {advisors: [{kind: memory}]}")
    assert "call: TransientAiException, after 12 s" in draw_map(run_study(twin, labs=[], setups=[setup]))


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF"), ("dot", b"// ")]
)
def test_a_sequence_is_written_in_each_format_and_replaces_only_its_own(cli, suffix, start):
    cli("new", "lab.yaml")
    out = Path(f"lab.{suffix}")
    assert [cli("map", "lab.yaml", "--out", out).code for _ in range(2)] == [0, 0]
    assert out.read_bytes().startswith(start)
    out.write_bytes(b"a photo")
    assert (cli("map", "lab.yaml", "--out", out).code, out.read_bytes()) == (2, b"a photo")


def test_an_unknown_format_is_refused(cli):
    assert cli("map", "--out", "map.jpg").code == 2


def test_a_row_never_outgrows_its_box_and_no_text_is_lost():
    text = "MessageChatMemoryAdvisorWithAVeryLongName 在记忆之外循环，直到结束。 and then some more words"
    rows = wrapped([Line(text)], 160)
    assert all(row.width() <= 160 for row in rows)
    assert "".join(row.text for row in rows).replace(" ", "") == text.replace(" ", "")
