"""What a user could do. `aims` only picks the remedies worth a run; the run decides what each one cures."""

from typing import Literal

from msgspec import Struct

from lifecycle.analysis.remedies import changes as c
from lifecycle.core.text import Text
from lifecycle.lab import schema


class Remedy(Struct, frozen=True):
    name: str
    kind: Literal["order", "property", "drop-in", "code"]
    title: Text
    code: str  # what to write in the application, if one line says it
    aims: str  # anomalies and `symptoms`, separated by spaces
    change: c.Change
    classes: tuple[str, ...] = ()  # drop-in classes to copy, see `dropins.java_source`


_TURNS = "half-turn duplicate-question stray-answer poisoned-history unpaired-tool-message interleaved-turns"
_FINISH_GUARD = c.add(schema.FinishGuard())
_SAFE_RETRY = c.all_of(c.remove(schema.Retry), c.add(schema.SafeRetry()))

_CATALOGUE = [
    Remedy(
        "guard-outside-memory",
        "order",
        Text("Put the guard outside memory", "把防护放到记忆外层"),
        "",
        "poisoned-history",
        c.move(schema.Safeguard, -1, c.MEMORY),
    ),
    Remedy(
        "retry-inside-memory",
        "order",
        Text("Put the retry inside memory", "把重试放到记忆内层"),
        "",
        "duplicate-question",
        c.move(schema.Retry, 1, c.MEMORY),
    ),
    Remedy(
        "retry-inside-tool-loop",
        "order",
        Text("Put the retry inside the tool loop", "把重试放到工具循环内层"),
        "",
        "tool-repeated",
        c.move(schema.Retry, 1, schema.ToolLoop),
    ),
    Remedy(
        "memory-outside-tool-loop",
        "order",
        Text(
            "Put memory outside the tool loop, with the loop's history on",
            "把记忆放到工具循环外层，并保留循环自身的历史",
        ),
        "",
        "duplicate-question unpaired-tool-message poisoned-history half-turn",
        c.memory_outside_the_loop,
    ),
    Remedy(
        "order-above-lowest",
        "order",
        Text("Use an order just above the lowest", "使用略高于最低优先级的顺序"),
        "Ordered.LOWEST_PRECEDENCE - 1",
        "advisor-never-ran",
        c.above_the_terminal,
    ),
    Remedy(
        "rewrite-last",
        "order",
        Text("List the guardrail that rewrites last", "把会改写文本的护栏放在最后"),
        "",
        "guard-bypassed",
        c.rewriting_guards_last,
    ),
    Remedy(
        "tool-history-off",
        "property",
        Text("Turn off the tool loop's own history", "关闭工具循环自身的历史"),
        "ToolCallAdvisor.builder().conversationHistoryEnabled(false)",
        "duplicate-question unpaired-tool-message",
        c.configure(schema.ToolLoop, history=False),
    ),
    Remedy(
        "retry-429",
        "property",
        Text("Retry a 429", "对 429 进行重试"),
        "spring.ai.retry.on-http-codes=429",
        "rate-limit",
        c.retry_rate_limits,
    ),
    Remedy(
        "fewer-attempts",
        "property",
        Text("Make three attempts at most", "最多尝试三次"),
        "spring.ai.retry.max-attempts=3",
        "long-wait",
        c.retry_less,
    ),
    Remedy(
        "read-timeout",
        "property",
        Text("Give the HTTP client a 60 s read timeout", "给 HTTP 客户端设置 60 秒读取超时"),
        "",
        "long-stall",
        c.time_out,
    ),
    Remedy(
        "keep-thinking",
        "property",
        Text("Keep reasoning and send it back", "保留推理内容并回传"),
        ".returnThinking(true).sendThinking(true)",
        "reasoning-lost",
        c.keep_thinking,
    ),
    Remedy(
        "shared-store",
        "property",
        Text("Give all instances one store", "让所有实例共用一个存储"),
        "",
        "split-history",
        c.share_the_store,
    ),
    Remedy(
        "turn-memory",
        "drop-in",
        Text("Store whole turns with TurnMemoryAdvisor", "用 TurnMemoryAdvisor 整轮保存"),
        "new TurnMemoryAdvisor(chatMemory)",
        f"{_TURNS} fragment-stored",
        c.swap_in_turn_memory,
        ("TurnMemoryAdvisor",),
    ),
    Remedy(
        "finish-guard",
        "drop-in",
        Text("Add FinishGuardAdvisor", "加上 FinishGuardAdvisor"),
        "new FinishGuardAdvisor()",
        "fragment-stored silent-failure",
        _FINISH_GUARD,
        ("FinishGuardAdvisor",),
    ),
    Remedy(
        "safe-retry",
        "drop-in",
        Text("Make SafeRetryAdvisor the only retry advisor", "只用 SafeRetryAdvisor 做重试"),
        "new SafeRetryAdvisor(3)",
        "stream-refused retried",
        _SAFE_RETRY,
        ("SafeRetryAdvisor",),
    ),
    Remedy(
        "no-outer-retry",
        "code",
        Text("Remove your own retry", "去掉自己写的重试"),
        "",
        "retried",
        c.remove(schema.Retry),
    ),
    Remedy(
        "copy-the-chain",
        "code",
        Text("Retry on a copy of the chain", "在链的副本上重试"),
        "chain.copy(this).nextCall(request)",
        "error-masked",
        c.configure(schema.Retry, copy_chain=True),
    ),
    Remedy(
        "keep-the-context",
        "code",
        Text("Return the request's context from a short circuit", "短路时带上请求的上下文"),
        "ChatClientResponse.builder().context(request.context())",
        "stray-answer",
        c.configure(schema.ShortCircuit, keep_context=True),
    ),
    Remedy(
        "memory-once",
        "code",
        Text("Register one memory advisor only", "只注册一个记忆 Advisor"),
        "",
        "duplicate-question",
        c.register_memory_once,
    ),
    Remedy(
        "conversation-id",
        "code",
        Text("Pass a conversation id with every request", "每个请求都传会话 ID"),
        "",
        "no-conversation-id",
        c.pass_an_id,
    ),
    Remedy(
        "read-once",
        "code",
        Text("Read each response once", "每个响应只读取一次"),
        "",
        "guard-bypassed duplicate-question tool-repeated answer-lost error-masked",
        c.read_once,
    ),
    Remedy(
        "fresh-options",
        "code",
        Text("Give each request its own options object", "每个请求使用自己的 options 对象"),
        ".options(options.copy())",
        "tool-context-leaked",
        c.fresh_options,
    ),
    Remedy(
        "one-turn-at-a-time",
        "code",
        Text("Allow one turn at a time in each conversation", "每个会话同一时间只处理一轮"),
        "",
        "lost-update interleaved-turns",
        c.one_turn_at_a_time,
    ),
]

# Tried last, and only if no smaller change cured everything.
ALL_DROP_INS = Remedy(
    "drop-ins",
    "drop-in",
    Text("Use the three drop-in advisors together", "同时使用三个替换 Advisor"),
    "new TurnMemoryAdvisor(chatMemory), new SafeRetryAdvisor(3), new FinishGuardAdvisor()",
    f"{_TURNS} fragment-stored silent-failure tool-repeated",
    c.all_of(_SAFE_RETRY, c.swap_in_turn_memory, _FINISH_GUARD),
    ("TurnMemoryAdvisor", "SafeRetryAdvisor", "FinishGuardAdvisor"),
)
REMEDIES = {remedy.name: remedy for remedy in (*_CATALOGUE, ALL_DROP_INS)}
