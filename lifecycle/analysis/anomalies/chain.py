"""Advisors and tools that ran too seldom or too often, and errors that changed on the way out."""

from collections import Counter

from lifecycle.analysis.anomalies.entry import Witnesses, in_one_turn
from lifecycle.core.events import Entered, Exchange, Left, Sorted, ToolRan
from lifecycle.core.text import Text
from lifecycle.lab.history import TurnLog


@in_one_turn(
    Text("advisor never ran", "Advisor 从未执行"),
    Text(
        "The model was reached, and an advisor registered for this mode never ran.",
        "请求已到达模型，而为这种模式注册的某个 Advisor 从未执行。",
    ),
)
def advisor_never_ran(log: TurnLog) -> Witnesses:
    for chain in log.all(Sorted)[:1] if log.exchanges else ():
        if Counter(chain.advisors) - Counter((entered.advisor, entered.order) for entered in log.entered):
            yield chain, log.exchanges[0]


@in_one_turn(
    Text("error masked", "错误被掩盖"),
    Text(
        "The caller's error lacks the original anywhere in its chain of causes.",
        "调用方收到的异常，其原因链里找不到最初的错误。",
    ),
)
def error_masked(log: TurnLog) -> Witnesses:
    original: Left | None = None
    for event in log.events if log.ended.error else ():
        # An error that was followed by a new attempt, or by an answer, was handled.
        if isinstance(event, Entered) or (isinstance(event, Left) and event.outcome == "ok"):
            original = None
        elif isinstance(event, Left) and event.error:
            original = original or event
    if original and original.error[-1] not in log.ended.error:
        yield original, log.ended


@in_one_turn(
    Text("tool ran again", "工具重复执行"), Text("A retry ran a tool again.", "重试让工具又执行了一次。")
)
def tool_repeated(log: TurnLog) -> Witnesses:
    runs: dict[tuple[str, str | None], ToolRan] = {}
    earlier_attempts: dict[tuple[str, str | None], ToolRan] = {}
    for event in log.events:
        # A request that ends in the question starts over; one that ends in a result goes on.
        if isinstance(event, Exchange) and [m.role for m in event.request.messages[-1:]] == ["user"]:
            earlier_attempts = dict(runs)
        elif isinstance(event, ToolRan) and not event.injected:
            runs.setdefault((event.name, event.input), event)
            if first := earlier_attempts.get((event.name, event.input)):
                yield first, event


@in_one_turn(
    Text("endless tool loop", "工具循环不终止"),
    Text(
        "Nothing limits the tool rounds, so the lab had to stop the loop.",
        "工具轮数没有上限，只能由实验环境强行终止循环。",
    ),
)
def endless_tool_loop(log: TurnLog) -> Witnesses:
    return ((exchange,) for exchange in log.exchanges if exchange.gave_up == "endless")


@in_one_turn(
    Text("tool context leaked", "工具上下文泄漏"),
    Text("A tool received context that belongs to another request.", "工具收到了属于另一个请求的上下文。"),
)
def tool_context_leaked(log: TurnLog) -> Witnesses:
    given = log.lab.client.tool_context.keys() | log.turn.tool_context.keys()
    return ((run,) for run in log.all(ToolRan) if run.context.keys() - given)
