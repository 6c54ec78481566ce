"""`lifecycle report`."""

import re
from pathlib import Path

import pytest

from lifecycle.core.errors import InputError
from lifecycle.views.output import sealed, write_files

COMMITTED = Path(__file__).parent.parent / "reports"


def test_everything_bundled_holds_and_is_confirmed(report):
    for study in report.studies:
        assert {run.verdict for run in study.runs} == {"passed"}
        assert (study.check.differences, study.check.unchecked) == ([], [])
        runs = [*study.runs, *(cell.run for cell in study.cells if cell.run)]
        assert [run.file.name for run in runs if not study.confirmed(run)] == []


def test_the_committed_report_is_current(report_folder):
    def portable(path):
        # Fonts move the SVG, so the DOT stands for it.
        return (
            ""
            if path.suffix == ".svg"
            else re.sub(r"<svg.*?</svg>", "", path.read_text("utf-8"), flags=re.DOTALL)
        )

    fresh, committed = (
        {path.name: portable(path) for path in folder.iterdir()} for folder in (report_folder, COMMITTED)
    )
    stale = sorted(name for name in fresh.keys() | committed.keys() if fresh.get(name) != committed.get(name))
    assert stale == [], "run `make` and commit reports/"


def test_a_failed_run_leaves_the_earlier_report_whole(cli):
    cli("new", "lab.yaml")
    assert cli("report", "lab.yaml").code == 0
    before = {path: path.read_bytes() for path in Path("reports").iterdir()}
    Path("lab.yaml").write_text("turns: [{user: Q, provider: [{reply: A}], expect: {text: B}}]")
    assert cli("report", "lab.yaml").code == 1
    assert {path: path.read_bytes() for path in Path("reports").iterdir()} == before
    assert cli("report", "lab.yaml", "--out", "new").code == 1
    assert "| failed |" in Path("new/report.md").read_text("utf-8")


def test_a_users_file_in_the_folder_stops_every_write(cli):
    cli("new", "lab.yaml")
    Path("report.md").write_text("My notes")
    assert cli("report", "lab.yaml", "--out", ".").code == 2
    assert sorted(path.name for path in Path().iterdir()) == ["lab.yaml", "report.md"]


def test_a_write_that_fails_halfway_changes_nothing(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        write_files({tmp_path / "first": "new", tmp_path / "file" / "second": "new"})
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_generated_lab_is_replaced_only_until_it_is_edited(tmp_path):
    lab = tmp_path / "found.yaml"
    write_files({lab: sealed("title: First\n")})
    lab.write_bytes(lab.read_bytes().replace(b"\n", b"\r\n"))
    write_files({lab: sealed("title: Second\n")})
    lab.write_text(edited := lab.read_text().replace("Second", "Mine"))
    with pytest.raises(InputError, match="your own work"):
        write_files({lab: sealed("title: Third\n")})
    assert lab.read_text() == edited


def test_set_ups_whose_files_share_a_name_each_get_a_column(cli):
    for folder, kind in (("one", "memory"), ("two", "logger")):
        Path(folder).mkdir()
        Path(folder, "lab.yaml").write_text(f"client: {{advisors: [{{kind: {kind}}}]}}")
    cli("report", "one", "two")
    report = Path("reports/report.md").read_text("utf-8")
    assert "| Fault | Mode | one/lab.yaml | two/lab.yaml |" in report
    assert "| The provider answers 401 | call | half a turn | err |" in report
