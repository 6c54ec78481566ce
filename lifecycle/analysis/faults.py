"""What we inject. The matrix, the map and the explorer all read this one catalogue."""

from typing import Literal

from msgspec import Struct

from lifecycle.analysis import scenes as s
from lifecycle.chain.advisor_chain import Mode
from lifecycle.core.text import Text
from lifecycle.lab.schema import OutputGuard, Probe, Safeguard, ShortCircuit, Step

Site = Literal["none", "provider", "advisor", "memory", "tool", "caller"]


class Fault(Struct, frozen=True):
    name: str
    site: Site
    summary: Text
    inject: s.Injection
    modes: tuple[Mode, ...] = ("call", "stream")
    # Where the summary names a detail of our injection: the words for this fault in a recorded trace.
    meaning: Text | None = None


_PART = s.ANSWER[:2]
_CHUNK = '{"id":"1","choices":[{"index":0,"delta":{"content":"It is "}}]}'

_CATALOGUE = [
    Fault("none", "none", Text("Nothing goes wrong", "一切正常"), s.both()),
    Fault(
        "provider-error",
        "provider",
        Text("The provider answers 401", "模型服务返回 401"),
        s.replies(Step(status=401, times="forever")),
        meaning=Text("The request to the provider fails", "对模型服务的请求失败"),
    ),
    Fault(
        "rate-limited",
        "provider",
        Text("One 429, then an answer", "先 429，随后正常"),
        s.replies(Step(status=429)),
    ),
    Fault(
        "hidden-retries",
        "provider",
        Text("Two 503s, then an answer", "两次 503，随后正常"),
        s.replies(Step(status=503, times=2)),
        meaning=Text(
            "Attempts fail and are retried, unseen by the caller", "请求失败后被重试，调用方毫不知情"
        ),
    ),
    Fault(
        "retries-exhausted",
        "provider",
        Text("500 on every attempt", "每次尝试都是 500"),
        s.replies(Step(status=500, times="forever")),
        meaning=Text("Every attempt fails", "每次尝试都失败"),
    ),
    Fault(
        "connection-reset",
        "provider",
        Text("The connection breaks before any text", "还没有文本，连接就断了"),
        s.replies(Step(end="reset")),
    ),
    Fault("provider-stalls", "provider", Text("Ten minutes of silence", "沉默十分钟"), s.stalls(600)),
    Fault(
        "keep-alives",
        "provider",
        Text("Ten minutes of keep-alives", "十分钟只有保活信号"),
        s.stalls(600, keep_alive=True),
    ),
    Fault(
        "stream-broken",
        "provider",
        Text("The connection breaks in mid-answer", "回答到一半连接中断"),
        s.replies(Step(reply=_PART, end="reset")),
        ("stream",),
    ),
    Fault(
        "no-finish-reason",
        "provider",
        Text("The stream closes cleanly in mid-answer", "回答到一半流正常关闭"),
        s.replies(Step(reply=_PART, end="close")),
        ("stream",),
    ),
    Fault(
        "error-in-stream",
        "provider",
        Text("An error object arrives inside the stream", "流中途出现错误对象"),
        s.replies(Step(raw=[_CHUNK, '{"error":{"message":"overloaded"}}'])),
        ("stream",),
    ),
    Fault(
        "finish-length",
        "provider",
        Text("The token limit cuts the answer", "回答被 token 上限截断"),
        s.replies(Step(reply=_PART, finish="length")),
    ),
    Fault(
        "finish-unknown",
        "provider",
        Text("The provider runs out of resources", "模型服务资源不足而中止"),
        s.replies(Step(reply=_PART, finish="insufficient_system_resource")),
    ),
    Fault(
        "malformed-answer",
        "provider",
        Text("The reply is not valid JSON", "响应不是合法的 JSON"),
        s.replies(Step(raw=['{"choices":[']), on_stream=Step(raw=[_CHUNK, '{"choices":[', "[DONE]"])),
    ),
    Fault(
        "empty-answer",
        "provider",
        Text("A 200 with no answer in it", "返回 200 却没有回答"),
        s.replies(Step(raw=['{"id":"1","choices":[]}']), on_stream=Step(raw=["[DONE]"])),
    ),
    Fault(
        "bad-entity",
        "provider",
        Text("Prose where an object needs JSON", "对象需要 JSON，得到的却是普通文字"),
        s.both(
            s.per_framework(s.sets(view="entity"), langchain4j=s.sets(returns="person")),
            s.replies(Step(reply="Sorry, I cannot.", times="forever")),
        ),
        ("call",),
    ),
    Fault(
        "advisor-threw-before",
        "advisor",
        Text("An advisor throws on the way in", "Advisor 在进入时抛出异常"),
        s.per_framework(s.advisor_fails("before"), langchain4j=s.guardrail_fails(Safeguard)),
    ),
    Fault(
        "advisor-threw-after",
        "advisor",
        Text("An advisor throws on the way out", "Advisor 在返回时抛出异常"),
        s.per_framework(s.advisor_fails("after"), langchain4j=s.guardrail_fails(OutputGuard)),
    ),
    Fault(
        "advisor-never-ran",
        "advisor",
        Text("An advisor has the lowest precedence", "Advisor 使用最低优先级"),
        s.adds(Probe(name="last", order="lowest")),
    ),
    Fault(
        "short-circuit",
        "advisor",
        Text("An advisor answers by itself", "Advisor 短路，自行作答"),
        s.adds(ShortCircuit(name="cache", reply="Cached.")),
    ),
    Fault(
        "context-dropped",
        "advisor",
        Text("A short circuit drops the context", "短路时丢掉了上下文"),
        s.adds(ShortCircuit(name="cache", reply="Cached.", keep_context=False)),
    ),
    Fault(
        "guard-refusal",
        "advisor",
        Text("The guard refuses the question", "防护拒绝了问题"),
        s.asks_for_blocked_text,
    ),
    Fault(
        "answer-rejected",
        "advisor",
        Text("The output guard rejects the answer", "输出防护拒绝了回答"),
        s.answers_with_blocked_text,
    ),
    Fault(
        "memory-read-fails",
        "memory",
        Text("The history cannot be read", "历史读取失败"),
        s.fails("memory.read"),
    ),
    Fault(
        "question-write-fails",
        "memory",
        Text("Storing the question fails", "写入问题失败"),
        s.fails("memory.write.question"),
    ),
    Fault(
        "answer-write-fails",
        "memory",
        Text("Storing the answer fails", "写入回答失败"),
        s.fails("memory.write.answer"),
    ),
    Fault(
        "database-down",
        "memory",
        Text("The database fails between the writes", "数据库在两次写入之间宕机"),
        s.sets(database_down="http"),
    ),
    Fault(
        "long-conversation-id",
        "memory",
        Text("The conversation id has 37 characters", "会话 ID 有 37 个字符"),
        s.sets(conversation="x" * 37),
    ),
    Fault(
        "overlapping-turns",
        "memory",
        Text("Two turns overlap in one conversation", "同一会话的两轮并发"),
        s.overlaps_the_first_turn,
    ),
    Fault(
        "another-instance",
        "memory",
        Text("Another instance serves the turn", "这一轮由另一个实例处理"),
        s.sets(instance="2"),
    ),
    Fault("tool-round", "tool", Text("One ordinary tool round", "一次正常的工具调用"), s.calls_tool()),
    Fault(
        "tool-error-swallowed",
        "tool",
        Text("A tool throws an unchecked exception", "工具抛出非受检异常"),
        s.calls_tool(throws="unchecked"),
    ),
    Fault(
        "tool-error-checked",
        "tool",
        Text("A tool throws a checked exception", "工具抛出受检异常"),
        s.calls_tool(throws="checked"),
    ),
    Fault(
        "unknown-tool",
        "tool",
        Text("The model calls a tool that does not exist", "模型调用了不存在的工具"),
        s.calls_tool(name="no_such_tool"),
    ),
    Fault(
        "bad-tool-arguments",
        "tool",
        Text("The tool arguments are not valid JSON", "工具参数不是合法的 JSON"),
        s.calls_tool(arguments='{"input":'),
    ),
    Fault(
        "wrong-argument-type",
        "tool",
        Text("A tool gets text for an integer", "工具的整数参数收到了文本"),
        s.calls_tool(arguments='{"input":"abc"}', input="int"),
    ),
    Fault(
        "error-after-tool",
        "tool",
        Text("One 429 after a tool has run", "工具执行之后遇到一次 429"),
        s.both(s.calls_tool(), s.replies(Step(status=429, when="tool-result"))),
    ),
    Fault(
        "endless-tool-loop",
        "tool",
        Text("The model asks for a tool on every round", "模型每一轮都要求调用工具"),
        s.calls_tool(endless=True),
    ),
    Fault(
        "stream-cancelled",
        "caller",
        Text("The caller cancels in mid-answer", "调用方中途取消"),
        s.sets(cancel_after=2),
        ("stream",),
    ),
    Fault(
        "no-conversation-id",
        "caller",
        Text("The caller passes no conversation id", "调用方没有传会话 ID"),
        s.sets(conversation=None),
    ),
    Fault(
        "second-read",
        "caller",
        Text("The caller reads the response twice", "调用方把响应读了两次"),
        s.sets(reads=2),
    ),
    Fault(
        "template-error",
        "caller",
        Text("A template variable is missing", "模板变量缺失"),
        s.both(
            s.per_framework(s.sets(user="How is {city}?"), langchain4j=s.sets(user="How is {{city}}?")),
            s.sets(user_params={"day": "today"}),
        ),
    ),
    Fault(
        "braces-in-question",
        "caller",
        Text("The question contains {{braces}}", "问题里含有 {{花括号}}"),
        s.sets(user="What does {{name}} mean?"),
    ),
    Fault(
        "options-reused",
        "caller",
        Text("Two requests share one options object", "两个请求共用一个 options 对象"),
        s.shares_options_with_the_next_turn,
    ),
]
FAULTS = {fault.name: fault for fault in _CATALOGUE}
