"""The chapter on claims: each with its verdict and the runs behind it."""

from collections.abc import Iterator

from lifecycle.analysis.claims import RELATIONS, SOURCES, VERDICTS, Evidence
from lifecycle.analysis.report import Report
from lifecycle.core.text import Lang, Text
from lifecycle.lab.frameworks import FRAMEWORKS
from lifecycle.views import links, phrases
from lifecycle.views.report.blocks import Block, Code, Heading, Inline, Link, Paragraph, Table

TITLE = Text("Claims", "说法核查")
_INTRO = Text(
    "Statements from course notes and tutorials. "
    "Each makes predictions, and its verdict follows from what the runs and the jars showed.",
    "这些说法来自课程笔记和教程。每条说法都给出若干预测，结论取决于实验运行和 jar 里的实际情况。",
)
_HEAD = (Text("Claim", "说法"), Text("From", "来源"), Text("Verdict", "结论"))
_EVIDENCE = (
    Text("If it were true", "如果属实"),
    Text("Where", "检验位置"),
    Text("Predicted", "预测"),
    Text("Seen", "实际"),
    Text("Held", "是否成立"),
)
_HELD = {True: Text("yes", "是"), False: Text("no", "否"), None: Text("not run", "未运行")}


def chapter(report: Report, lang: Lang) -> Iterator[Block]:
    yield Heading(1, TITLE(lang))
    yield Paragraph([_INTRO(lang)])
    for framework, rulings in report.claims.items():
        yield Heading(2, f"{FRAMEWORKS[framework].title} {FRAMEWORKS[framework].version}")
        overview = (
            [r.id, r.claim.text(lang), SOURCES[r.claim.source](lang), VERDICTS[r.verdict](lang)]
            for r in rulings
        )
        yield Table([["", *(text(lang) for text in _HEAD)], *overview])
        yield Heading(3, Text("Evidence", "证据")(lang))
        for ruling in rulings:
            summary = f"{ruling.id} ({VERDICTS[ruling.verdict](lang)}) {ruling.claim.text(lang)}"
            if ruling.claim.cannot_run:
                yield Paragraph([f"{summary} {ruling.claim.cannot_run(lang)}"])
            else:
                yield Table(
                    [[text(lang) for text in _EVIDENCE], *(_row(row, lang) for row in ruling.evidence)],
                    summary,
                )


def _row(evidence: Evidence, lang: Lang) -> list[Inline]:
    prediction, run = evidence.prediction, evidence.run
    where: Inline = Code(prediction.type or prediction.lab or "")
    if run:
        where = Link(
            Text("{lab}, turn {n}", "{lab}，第 {n} 轮")(lang, lab=run.file.name, n=prediction.turn),
            links.to_lab(run.file),
        )
    return [
        prediction.says(lang),
        where,
        f"{prediction.at} {RELATIONS[evidence.relation](lang)} {phrases.value(evidence.predicted)}",
        "" if evidence.held is None else Code(phrases.clipped(phrases.value(evidence.seen), 160)),
        _HELD[evidence.held](lang),
    ]
