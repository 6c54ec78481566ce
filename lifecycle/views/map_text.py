"""What the boxes on the map say."""

from collections.abc import Callable, Iterator, Mapping

from lifecycle.analysis.faults import FAULTS
from lifecycle.analysis.stages.survey import Damage, Outcome, Surveyed
from lifecycle.analysis.study import Study
from lifecycle.core.text import Lang, Text
from lifecycle.views import phrases
from lifecycle.views.canvas import GREY, RED, Line

NOT_COVERED = Text("not covered", "未覆盖")
JARS = "✓"
KEY = Text(
    "The request goes down the left and the response comes up the right. "
    "Each line in a box was seen in a lab. "
    "Red cards are faults: what the caller got, then what was left behind. "
    "{jars} marks a result confirmed on the real jars.",
    "请求沿左侧向下，响应沿右侧向上。方框里的每一行都来自实验。"
    "红色卡片是故障：先写调用方得到什么，再写留下了什么。{jars} 表示该结果已在真实 jar 上确认。",
)


def provenance(study: Study, lang: Lang) -> str:
    ran = [run for run in study.all_runs if run.turns]
    labs = sum(bool(run.turns) for run in study.runs)
    return Text(
        "Runs behind the map: {labs:,} of labs and {cells:,} of matrix cells. "
        "Confirmed on the real jars: {confirmed:,}.",
        "依据 {labs:,} 个实验和 {cells:,} 个矩阵单元格绘制，其中 {confirmed:,} 次运行已在真实 jar 上确认。",
    )(lang, labs=labs, cells=len(ran) - labs, confirmed=sum(map(study.confirmed, ran)))


def stage_lines(surveyed: Surveyed, study: Study, lang: Lang) -> Iterator[Line]:
    stage, narrow = surveyed.stage, surveyed.stage.column == "middle"
    marks = (
        () if narrow and stage.owner != "core" else tuple(dict.fromkeys(fact.mark for fact in stage.facts))
    )
    yield Line(stage.title(lang), 15 if narrow else 16, bold=True, marks=marks[:2])
    if stage.java:
        yield Line(stage.java, 12, GREY, mono=True)
    for fact, seen in surveyed.facts:
        bullet = JARS if study.confirmed(seen.run) else "•"
        yield Line(fact.text(lang, **seen.values), 13 if narrow else 14, bullet=bullet)
    if not surveyed.facts:
        yield Line(NOT_COVERED(lang), colour=GREY)


def damage_lines(damage: Damage, study: Study, lang: Lang, counts: Mapping[str, int]) -> Iterator[Line]:
    outcomes = damage.outcomes
    confirmed = all(study.confirmed(outcome.run) for outcome in outcomes)
    # Traces count the general case, which need not have the status or the exception of our injection.
    general = FAULTS[damage.name].meaning if counts.get(damage.name) else None
    yield Line((general or damage.summary)(lang), bold=True, bullet=JARS * confirmed)
    got = _by_mode(outcomes, lambda outcome: _got(outcome, lang), always=len(outcomes) == 1)
    for text in () if general else got:
        yield Line(text, 13, GREY)
    if any(outcome.anomalies for outcome in outcomes):
        for text in _by_mode(outcomes, lambda outcome: phrases.titles(outcome.anomalies, lang)):
            yield Line(text, 14, RED, bold=True)
    if count := counts.get(damage.name):
        yield Line(Text("In your traces: {n:,}", "在你的 trace 中：{n:,} 次")(lang, n=count), 15, bold=True)


def _by_mode(
    outcomes: list[Outcome], describe: Callable[[Outcome], str], *, always: bool = False
) -> list[str]:
    texts = {outcome.turn.log.turn.mode: describe(outcome) for outcome in outcomes}
    if len(set(texts.values())) == 1 and not always:
        return list(set(texts.values()))
    return [f"{mode}: {text}" for mode, text in texts.items() if text]


def _got(outcome: Outcome, lang: Lang) -> str:
    record = outcome.turn.record
    waited = phrases.waited(record)
    after = (
        Text(", after {time}", "，等待 {time}")(lang, time=phrases.duration(waited, lang)) if waited else ""
    )
    return phrases.caller(record, lang) + after
