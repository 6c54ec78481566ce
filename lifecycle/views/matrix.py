"""The matrix as rows of words, for the terminal and for Markdown."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text as Styled

from lifecycle.analysis.anomalies import ANOMALIES
from lifecycle.analysis.expected import Check
from lifecycle.analysis.matrix import Cell
from lifecycle.core.text import Lang, Text
from lifecycle.views import phrases
from lifecycle.views.output import styled, visible
from lifecycle.views.terminal import side_by_side

Rows = list[list[str]]  # the first is the head

FAULT, MODE, ANOMALY = Text("Fault", "故障"), Text("Mode", "模式"), Text("Anomalies", "异常后果")
CONFIRMED = Text("; {n} confirmed on the real jars (*)", "；{n} 个已在真实 jar 上确认（*）")
GRID_KEY = Text(
    "ok: the caller gets an answer and nothing is left behind. err: the caller gets an error or cancels, "
    "and nothing is left behind. -: the fault cannot reach this set-up.",
    "ok：调用方得到回答，且没有留下问题。err：调用方得到错误或主动取消，且没有留下问题。"
    "-：该故障不适用于这套配置。",
)


def brief(cell: Cell, lang: Lang, *, codes: bool) -> str:
    if not cell.run or cell.status != "ran":
        return "-" if cell.status == "not-applicable" else phrases.STATES[cell.status](lang)
    clean = "ok" if cell.run.turns[1].record["outcome"] == "ok" else "err"
    return (
        " ".join(map(phrases.code, cell.anomalies)) if codes else phrases.titles(cell.anomalies, lang)
    ) or clean


def grid(cells: Sequence[Cell], lang: Lang, confirmed: Container[str] = (), *, codes: bool = True) -> Rows:
    """Faults down, set-ups across. A fault that reaches none of them gets no row."""
    rows: dict[tuple[str, str], list[str]] = {}
    for cell in cells:
        rows.setdefault((cell.fault, cell.mode), []).append(
            brief(cell, lang, codes=codes) + "*" * (cell.name in confirmed)
        )
    head = [FAULT(lang), MODE(lang), *dict.fromkeys(cell.setup for cell in cells)]
    return [head, *([*key, *row] for key, row in rows.items() if set(row) != {"-"})]


def column(cells: Sequence[Cell], lang: Lang, confirmed: Container[str] = ()) -> Rows:
    """One set-up in full."""
    head = [text(lang) for text in (FAULT, MODE, *phrases.SUMMARY_HEADS, ANOMALY)]
    return [
        head,
        *(
            [c.fault, c.mode + "*" * (c.name in confirmed), *phrases.summary(c, lang), ", ".join(c.anomalies)]
            for c in cells
        ),
    ]


def legend(cells: Sequence[Cell], lang: Lang) -> Rows:
    seen = {name for cell in cells for name in cell.anomalies}
    return [
        [phrases.code(name), name, entry.meaning(lang)] for name, entry in ANOMALIES.items() if name in seen
    ]


def tally(cells: Sequence[Cell], lang: Lang) -> str:
    counts = Counter(cell.status for cell in cells)
    ran = Text("Cells: {n} ran, {bad} with anomalies", "运行了 {n} 个单元格，{bad} 个有异常后果")
    others = [
        f"{count} {phrases.STATES[status](lang)}" for status, count in counts.items() if status != "ran"
    ]
    return ", ".join([ran(lang, n=counts["ran"], bad=sum(bool(cell.anomalies) for cell in cells)), *others])


def matrix_lines(cells: Sequence[Cell], lang: Lang, confirmed: Container[str] = ()) -> list[Styled]:
    several = len({cell.setup for cell in cells}) > 1
    head, *body = _aligned((grid if several else column)(cells, lang, confirmed))
    key = [
        *_aligned([row[0 if several else 1 :] for row in legend(cells, lang)]),
        (GRID_KEY if several else phrases.SHAPE_KEY)(lang),
    ]
    return [styled((head, "bold")), *map(styled, body), styled(), *(styled((line, "dim")) for line in key)]


def problem_lines(cells: Sequence[Cell]) -> list[Styled]:
    """Why cells were broken, and once for each reason why they were skipped."""
    reasons = {
        problem.partition(": ")[2] if cell.status == "skipped" else problem: problem
        for cell in cells
        if cell.run
        for problem in cell.run.problems
    }
    return [styled((problem, "yellow")) for problem in reasons.values()]


def difference_lines(check: Check, lang: Lang) -> Iterator[Styled]:
    for difference in check.differences:
        yield styled((difference.cell, "bold red"), f": {difference.what}")
        yield from map(styled, side_by_side(difference.expected, difference.actual, lang))


def check_lines(check: Check, lang: Lang) -> Iterator[Styled]:
    yield from difference_lines(check, lang)
    yield styled((check_tally(check, lang), "red" if check.differences else "green"))


def check_tally(check: Check, lang: Lang) -> str:
    text = Text(
        "{same} as expected, {differ} differ, {unchecked} not checked",
        "{same} 个单元格符合预期，{differ} 个不符，{unchecked} 个未校验",
    )
    differ = len({difference.cell for difference in check.differences})
    return text(lang, same=check.agreed, differ=differ, unchecked=len(check.unchecked))


def _aligned(rows: Rows) -> list[str]:
    """Plain columns. A rich table would squeeze and wrap the cells to fit a narrow terminal."""
    rows = [list(map(visible, row)) for row in rows]
    widths = [max(map(cell_len, texts)) for texts in zip(*rows, strict=True)]
    return [
        "  ".join(
            text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
