"""The Spring AI course: its labs, its lesson titles and its notes on later releases."""

import re
from pathlib import PurePosixPath

import pytest

from lifecycle.analysis.claims import bundled_claims, lab_name
from lifecycle.analysis.lessons import lessons
from lifecycle.analysis.releases import all_notes, notes_for
from lifecycle.analysis.runs import run_lab
from lifecycle.engines import open_engine
from lifecycle.lab.files import bundled_labs
from lifecycle.lab.schema import Lab

COURSE = bundled_labs()
JARS_ONLY = {"slow-consumer-loses-chunks", "thread-local-is-lost"}
CHINESE = re.compile("[\u4e00-\u9fff]")


def not_passed(files, engine):
    runs = [run_lab(file, engine) for file in files]
    return {
        lab_name(run.file): (run.verdict, run.problems, [turn.mismatches for turn in run.turns])
        for run in runs
        if run.verdict != "passed"
    }


@pytest.mark.parametrize("file", COURSE, ids=lab_name)
def test_a_lab_passes_on_the_twin_or_says_what_it_needs(file, twin):
    run = run_lab(file, twin)
    needs = "--engine jvm" if lab_name(file) in JARS_ONLY else file.lab.memory.database
    if needs:
        assert run.verdict == "skipped"
        assert needs in run.problems[0]
    else:
        assert (run.verdict, run.problems, [m for t in run.turns for m in t.mismatches]) == ("passed", [], [])


def test_the_sql_labs_pass_on_the_twin_with_real_databases(databases):
    with open_engine("twin", databases=databases) as engine:
        assert not_passed([file for file in COURSE if file.lab.memory.store == "sql"], engine) == {}


def test_every_lab_passes_on_the_real_jars(java, databases):
    with open_engine("jvm", databases=databases) as engine:
        assert not_passed(COURSE, engine) == {}


@pytest.mark.parametrize("file", COURSE, ids=lab_name)
def test_a_lab_teaches_in_both_languages(file):
    lab = file.lab
    assert [bool(text) and not CHINESE.search(text) for text in (lab.title, lab.about)] == [True, True]
    assert [bool(CHINESE.search(text)) for text in (lab.title_zh, lab.about_zh)] == [True, True]


def test_each_folder_is_a_lesson_and_each_lesson_has_labs():
    folders = dict.fromkeys(PurePosixPath(file.name).parent.name for file in COURSE)
    assert list(lessons()) == list(folders)


def test_lessons_claims_and_notes_are_in_both_languages():
    texts = [text for lesson in lessons().values() for text in (lesson.title, lesson.summary)]
    texts += [note.text for note in all_notes()]
    for claim in bundled_claims().values():
        texts += [claim.text, *(prediction.says for prediction in claim.predicts)]
    assert [text for text in texts if CHINESE.search(text.en) or not CHINESE.search(text.zh)] == []


def test_a_lab_gets_the_notes_on_its_own_facts_oldest_first():
    notes = notes_for(Lab(covers=["WIN-2", "MEM-10", "C40"]))
    assert [(note.release, note.facts) for note in notes] == [
        ("1.1.8", ["MEM-10", "MEM-11"]),
        ("2.0.1", ["MEM-10", "MEM-11"]),
        ("2.0.1", ["WIN-2"]),
    ]


def test_a_fact_that_no_release_changes_has_no_note():
    assert notes_for(Lab(covers=["MEM-5", "MEM"])) == []
