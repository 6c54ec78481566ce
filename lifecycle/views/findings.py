"""The explorer's results: on the terminal, as JSON, and as files."""

from pathlib import Path
from typing import Any

import msgspec
from rich.text import Text as Line

from lifecycle.analysis.explorer import Advice, Discovery, Exploration
from lifecycle.analysis.ordering import outermost_first
from lifecycle.analysis.remedies import REMEDIES
from lifecycle.core.text import Lang, Text
from lifecycle.dropins import java_source
from lifecycle.lab.files import dump
from lifecycle.views.output import sealed, styled

MAX_WAYS, MAX_REMEDIES = 3, 2  # on the terminal, unless it is verbose
HEADER = "# A finding of `lifecycle explore`. `lifecycle run` on this file replays it.\n"
_LICENCE = "// Under the MIT licence. Copy it into your application and change the package.\n"

_OWN = Text("In your set-up", "在你的配置中")
_OTHER = Text("Only if the advisors change places", "仅当 Advisor 调换顺序时")
_ORDER = Text("It takes this order, outermost first: ", "需要如下顺序（由外到内）：")
_ALSO = Text("Also when: ", "其他触发方式：")
_MORE = Text("and {count} more", "另有 {count} 种")
_REMEDY = Text("Remedy: ", "对策：")
_NO_REMEDY = Text("No remedy that was tried cures it.", "试过的对策都治不了它。")
_CURED = Text("Ways cured: {cured} of {ways}.", "{ways} 种触发方式中治好 {cured} 种。")
_MOOT = Text("In {moot} more, the fault has nothing left to hit.", "另有 {moot} 种的故障点已不存在。")
_CURES = Text("Also cures: {names}.", "同时治好：{names}。")
_CAUSES = Text("New anomalies: {names}.", "新出现的异常：{names}。")
_COSTS = Text("Costs: {names}.", "代价：{names}。")
_CONFIRMED = {
    True: (Text("confirmed on the real jars", "已在真实 jar 上确认"), "green"),
    False: (Text("NOT confirmed: the real jars differ", "未能确认：真实 jar 的结果不同"), "bold red"),
}
_FAILING = Text(
    "On {mode}, this set-up fails with no fault at all, so little was explored: {error}",
    "在 {mode} 上，这个配置没有任何故障也会失败，因此能探索的很少：{error}",
)
_TOTAL = Text(
    "Findings: {own} in your set-up, {other} in other orders. Runs: {runs:,}, on the {engine}.",
    "发现：你的配置中 {own} 个，其他顺序中 {other} 个。在 {engine} 上共运行 {runs:,} 次。",
)
_COVERAGE = [
    Text(
        "Tried, on call and on stream: single faults {singles:,}, pairs {pairs:,}, "
        "orders {orders:,}, schedules {schedules:,}.",
        "已在 call 和 stream 上尝试：单个故障 {singles:,}，成对故障 {pairs:,}，"
        "顺序 {orders:,}，调度 {schedules:,}。",
    ),
    Text(
        "Skipped as equivalent: faults to pair {equivalent_singles:,}, orders {equivalent_orders:,}, "
        "schedules {equivalent_schedules:,}, tools {equivalent_tools:,}.",
        "因等价而跳过：待配对的故障 {equivalent_singles:,}，顺序 {equivalent_orders:,}，"
        "调度 {equivalent_schedules:,}，工具 {equivalent_tools:,}。",
    ),
    Text(
        "Left out: orders {orders_left_out:,} (--orders), schedules {schedules_left_out:,} (--schedules); "
        "three faults at once, pairs in other orders, faults or tools during an overlap, "
        "and your own turns' scripts.",
        "未尝试：顺序 {orders_left_out:,}（--orders），调度 {schedules_left_out:,}（--schedules）；"
        "三个故障同时发生、其他顺序下的成对故障、并发期间的故障或工具调用，以及你自己各轮的脚本。",
    ),
]
_SAVED = Text(
    "Saved in {folder}: a lab for each finding, and the drop-in classes of its remedies.",
    "已保存到 {folder}：每个发现一个实验文件，以及对策用到的替换类。",
)
_HINT = Text(
    "Add --out DIR to save the labs and the drop-in classes, or -v for every way and remedy.",
    "加 --out DIR 可保存实验文件和替换类，加 -v 可查看全部触发方式和对策。",
)


def lines(found: Exploration, lang: Lang, *, folder: Path | None = None, verbose: bool = False) -> list[Line]:
    out, section = [], None
    for number, finding in enumerate(found.findings, 1):
        if finding.own_order != section:
            section = finding.own_order
            out += [styled(((_OWN if section else _OTHER)(lang), "bold underline")), styled()]
        out += [*_finding(number, finding, lang, verbose), styled()]
    out += [
        styled((_FAILING(lang, mode=mode, error=error), "yellow")) for mode, error in found.failing.items()
    ]
    own = sum(finding.own_order for finding in found.findings)
    counts = msgspec.structs.asdict(found.coverage)
    out.append(
        styled(
            (_TOTAL(lang, own=own, other=len(found.findings) - own, engine=found.engine, **counts), "bold")
        )
    )
    out += [styled((text(lang, **counts), "dim")) for text in _COVERAGE]
    if found.findings:
        out.append(styled(_SAVED(lang, folder=folder) if folder else _HINT(lang)))
    return out


def _finding(number: int, finding: Discovery, lang: Lang, verbose: bool) -> list[Line]:
    lab = finding.lab
    title, about = Text(lab.title, lab.title_zh)(lang), Text(lab.about, lab.about_zh)(lang)
    out = [
        styled(
            (f"{number:2}. {title}", "bold"), (f"  {finding.anomaly}", "red"), _mark(finding.confirmed, lang)
        ),
        styled(f"    {about}"),
    ]
    if not finding.own_order:
        chain = outermost_first(lab.framework, lab.client.advisors)
        out.append(styled(f"    {_ORDER(lang)}{' > '.join(advisor.label for advisor in chain)}"))
    modes: dict[str, set[str]] = {}
    for mode, trigger in finding.ways:
        modes.setdefault(trigger(lang), set()).add(mode)
    others = [f"{trigger} ({', '.join(sorted(on))})" for trigger, on in modes.items()][1:]
    if len(others) > MAX_WAYS + 1 and not verbose:
        others[MAX_WAYS:] = [_MORE(lang, count=len(others) - MAX_WAYS)]
    if others:
        out.append(styled((f"    {_ALSO(lang)}{'; '.join(others)}", "dim")))
    strong = [one for one in finding.remedies if 2 * one.cured >= finding.remedies[0].cured]
    for advice in finding.remedies if verbose else strong[:MAX_REMEDIES]:
        out += _advice(advice, len(finding.ways), lang)
    return out if finding.remedies else [*out, styled((f"    {_NO_REMEDY(lang)}", "yellow"))]


def _advice(advice: Advice, ways: int, lang: Lang) -> list[Line]:
    remedy = REMEDIES[advice.remedy]
    lists = (
        (_CURES, advice.cures),
        (_CAUSES, advice.causes),
        (_COSTS, [cost(lang) for cost in advice.costs]),
    )
    result = [_CURED(lang, cured=advice.cured, ways=ways)]
    result += [_MOOT(lang, moot=advice.moot)] * bool(advice.moot)
    result += [text(lang, names=", ".join(names)) for text, names in lists if names]
    title = f"{_REMEDY(lang)}{remedy.title(lang)}"
    return [
        styled(
            "    ", (title, "green"), (f"  {remedy.code}".rstrip(), "cyan"), _mark(advice.confirmed, lang)
        ),
        styled(f"      {' '.join(result)}"),
        *([styled((f"      {'  '.join(advice.edits)}", "dim"))] if advice.edits else []),
    ]


def _mark(confirmed: bool | None, lang: Lang) -> tuple[str, str]:
    if confirmed is None:
        return "", ""
    text, style = _CONFIRMED[confirmed]
    return f"  [{text(lang)}]", style


def as_json(found: Exploration, lang: Lang) -> dict[str, Any]:
    return {
        "runs": found.coverage.runs,
        "engine": found.engine,
        "bounds": found.bounds,
        "coverage": found.coverage,
        "failing": found.failing,
        "findings": [
            {
                "anomaly": finding.anomaly,
                "explanation": Text(finding.lab.about, finding.lab.about_zh)(lang),
                "own_order": finding.own_order,
                "confirmed": finding.confirmed,
                "ways": [{"mode": mode, "trigger": trigger(lang)} for mode, trigger in finding.ways],
                "lab": finding.lab,
                "remedies": [
                    {
                        "title": REMEDIES[advice.remedy].title(lang),
                        "code": REMEDIES[advice.remedy].code,
                        **msgspec.structs.asdict(advice),
                        "costs": [cost(lang) for cost in advice.costs],
                    }
                    for advice in finding.remedies
                ],
            }
            for finding in found.findings
        ],
    }


def as_files(found: Exploration, folder: Path) -> dict[Path, str]:
    files = {}
    for number, finding in enumerate(found.findings, 1):
        files[folder / f"{number:02}-{finding.anomaly}.yaml"] = sealed(HEADER + dump(finding.lab))
        for name in (name for advice in finding.remedies for name in REMEDIES[advice.remedy].classes):
            files[folder / "dropins" / f"{name}.java"] = sealed(_LICENCE + java_source(name), "//")
    return files
