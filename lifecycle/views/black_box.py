"""What a matrix made from outside must add: what it could not see, and where it stopped waiting."""

from collections.abc import Iterator, Sequence

from rich.text import Text as Styled

from lifecycle.analysis.matrix import Cell
from lifecycle.core.text import Lang, Text
from lifecycle.engines.app.engine import App
from lifecycle.views import phrases
from lifecycle.views.output import styled

_LIMIT = Text(
    'Each cell had {limit:g} s ("limit"). Spring AI\'s default retries can wait 19 minutes, and by default '
    "it has no read timeout.",
    '每个单元格限时 {limit:g} 秒（"limit"）。Spring AI 默认的重试最长可等待 19 分钟，且默认没有读取超时。',
)
_UNREACHABLE = Text("Not reachable from outside: {names}.", "无法从外部触发：{names}。")
_UNKNOWN = Text("Unknown from outside: {names}.", "从外部无法判断：{names}。")
_ALSO_UNKNOWN = Text("Also unknown in {cells}: {names}.", "{cells} 中还无法判断：{names}。")
_OPT_IN = {
    "tool": Text(
        'To reach the tool faults, name a tool that is safe to run under "tool".',
        '要触发工具类故障，请在 "tool" 下写明一个可以放心执行的工具。',
    ),
    "blocked": Text(
        'To reach guard-refusal, name a word that the application refuses under "blocked".',
        '要触发 guard-refusal，请在 "blocked" 下写明一个会被应用拒绝的词。',
    ),
}
_NO_MEMORY = Text(
    "On {mode}, a second turn did not repeat the first as messages, so memory is unknown. If the application "
    'has a memory, check where "{{conversation}}" goes.',
    "{mode} 模式下，第二轮请求没有以消息形式带上第一轮，因此记忆内容未知。"
    '如果应用有记忆，请检查 "{{conversation}}" 的位置。',
)
_SEVERAL = Text(
    "On {mode}, one turn asks the model {n} times. A fault hits the first request that holds the question.",
    "{mode} 模式下，一轮对话会请求模型 {n} 次。故障作用于第一个包含该问题的请求。",
)


def notes(app: App, cells: Sequence[Cell], lang: Lang) -> Iterator[Styled]:
    for mode, habits in app.habits.items():
        if not habits.shows_memory:
            yield styled((_NO_MEMORY(lang, mode=mode), "yellow"))
        if habits.requests > 1:
            yield styled((_SEVERAL(lang, mode=mode, n=habits.requests), "yellow"))
    yield from (styled((line, "dim")) for line in _unknown([c for c in cells if c.status == "ran"], lang))
    if inside := dict.fromkeys(cell.fault for cell in cells if cell.status == "unreachable"):
        yield styled(_UNREACHABLE(lang, names=", ".join(inside)))
        yield from (
            styled((hint(lang), "dim")) for key, hint in _OPT_IN.items() if not getattr(app.description, key)
        )
    yield styled((_LIMIT(lang, limit=app.description.limit), "dim"))


def turn_lines(cell: Cell, lang: Lang) -> Iterator[Styled]:
    """One cell in full: each request with its reply, and then what the turn left."""
    for turn in cell.run.turns if cell.run else ():
        yield styled((f"{cell.name}  {turn.log.index + 1}. {turn.log.turn.user}", "bold"))
        exchanges = list(zip(turn.record["requests"], turn.log.exchanges, strict=True))
        for item in phrases.ends(exchanges, 8):
            if isinstance(item, int):
                yield styled(f"  ..{item}..")
            else:
                yield styled(
                    "  ", phrases.shape({"": item[0]["messages"]}, lang), " -> ", phrases.reply(item[1], lang)
                )
        kept = {key: turn.record[key] for key in ("outcome", "message", "text", "memory", "anomalies")}
        yield from (styled("  ", phrases.entry({key: value})) for key, value in kept.items() if value)


def _unknown(cells: Sequence[Cell], lang: Lang) -> Iterator[str]:
    everywhere = [
        name for cell in cells[:1] for name in cell.unknown if all(name in c.unknown for c in cells)
    ]
    if everywhere:
        yield _UNKNOWN(lang, names=", ".join(everywhere))
    groups: dict[str, list[str]] = {}
    for cell in cells:
        if names := ", ".join(name for name in cell.unknown if name not in everywhere):
            groups.setdefault(names, []).append(f"{cell.fault}/{cell.mode}")
    for names, places in groups.items():
        yield _ALSO_UNKNOWN(lang, cells=", ".join(places), names=names)
