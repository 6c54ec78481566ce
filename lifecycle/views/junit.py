"""JUnit XML, for CI servers. Only what was checked and held counts as passed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree import ElementTree as xml

from lifecycle.analysis.expected import Check
from lifecycle.analysis.matrix import Cell
from lifecycle.analysis.runs import LabRun
from lifecycle.views.output import MARK, visible
from lifecycle.views.terminal import complaints, side_by_side

_ELEMENTS = {"failed": "failure", "broken": "error", "skipped": "skipped", "unchecked": "skipped"}


class Case(NamedTuple):
    group: str
    name: str
    verdict: str
    why: list[str]


def lab_cases(runs: Iterable[LabRun]) -> list[Case]:
    return [
        Case(run.file.name, run.file.lab.title or run.file.name, run.verdict, list(complaints(run, "en")))
        for run in runs
    ]


def cell_cases(cells: Iterable[Cell], check: Check | None) -> list[Case]:
    differences: dict[str, list[str]] = {}
    for one in check.differences if check else ():
        differences.setdefault(one.cell, []).extend([one.what, *side_by_side(one.expected, one.actual, "en")])
    cases = []
    for cell in cells:
        why = differences.get(cell.name) or (cell.run.problems if cell.run else [])
        if cell.name in differences:
            verdict = "failed"
        elif cell.status == "ran":
            verdict = "passed" if check and cell.name not in check.unchecked else "unchecked"
        else:
            verdict, why = "broken" if cell.status == "broken" else "skipped", why or [cell.status]
        cases.append(Case(cell.setup, f"{cell.fault} on {cell.mode}", verdict, why))
    return cases


def to_xml(cases: Sequence[Case]) -> bytes:
    elements = [_ELEMENTS.get(case.verdict) for case in cases]
    totals = {
        "tests": len(cases),
        "failures": elements.count("failure"),
        "errors": elements.count("error"),
        "skipped": elements.count("skipped"),
    }
    suite = xml.Element("testsuite", {key: str(count) for key, count in totals.items()}, name="lifecycle")
    suite.append(xml.Comment(MARK))
    for case, element in zip(cases, elements, strict=True):
        entry = xml.SubElement(suite, "testcase", classname=visible(case.group), name=visible(case.name))
        if element:
            why = [visible(line) for line in case.why] or [case.verdict]
            xml.SubElement(entry, element, message=why[0]).text = "\n".join(why)
    xml.indent(suite)
    return bytes(xml.tostring(suite, "utf-8", xml_declaration=True))
