"""The map's catalogue for LangChain4j's AI Services and its OpenAI-compatible model."""

from lifecycle.analysis.stages import service_signs as v
from lifecycle.analysis.stages import signs as s
from lifecycle.analysis.stages.entry import Catalogue, Fact, LabFault, Path, Stage
from lifecycle.analysis.stages.shared import HTTP, provider
from lifecycle.core.text import Text

_PROXY = Text("The proxy's handler", "代理的处理器")
_LOOP = Text("The tool loop, inside the proxy", "工具循环，在代理之内")
_MODEL = Text("The chat model, under the proxy", "聊天模型，在代理之下")

_DOWN = (
    Stage(
        id="proxy",
        column="down",
        row=0,
        owner="core",
        layer=_PROXY,
        shared_code=True,
        title=Text("The interface's proxy", "接口的代理"),
        java="DefaultAiServices.invoke",
        facts=(
            Fact(
                1,
                Text("A method with no body becomes a request", "没有方法体的方法变成一个请求"),
                v.argument_is_the_message,
            ),
            Fact(
                1,
                Text("With no @MemoryId, all share one history", "没有 @MemoryId 时，所有人共用一份历史"),
                s.leaves("no-conversation-id"),
            ),
        ),
        faults=("no-conversation-id",),
        endings=Text(
            "Exceptions reach the caller as they are. Nothing is ever rolled back.",
            "异常原样抛给调用方，任何东西都不会回滚。",
        ),
    ),
    Stage(
        id="templates",
        column="down",
        row=1,
        owner="core",
        layer=_PROXY,
        shared_code=True,
        changes=("prompt",),
        title=Text("Templates", "模板"),
        java="@SystemMessage, @UserMessage, @V",
        facts=(
            Fact(2, Text("@V values fill the placeholders", "@V 的值填充占位符"), v.variables_fill_in),
            Fact(
                2,
                Text("A sole argument is itself the template", "唯一的参数本身就是模板"),
                v.typed_braces_throw,
            ),
        ),
        faults=("braces-in-question",),
        more_faults=("template-error",),
        endings=Text(
            "A missing variable throws before anything is stored or sent.",
            "变量缺失时立即抛出异常，此时还没有任何写入或请求。",
        ),
    ),
    Stage(
        id="input-guardrails",
        column="down",
        row=2,
        owner="caller",
        layer=_PROXY,
        shared_code=True,
        changes=("prompt",),
        title=Text("Input guardrails", "输入护栏"),
        java="InputGuardrailExecutor.execute",
        facts=(
            Fact(
                3,
                Text("A refusal throws, and stores nothing", "拒绝会抛出异常，什么都不写入"),
                v.refusal_stores_nothing,
            ),
            Fact(
                3,
                Text("A later pass undoes a rewrite", "后面的放行会撤销前面的改写"),
                s.leaves("guard-bypassed"),
            ),
        ),
        faults=("guard-refusal",),
        more_faults=("advisor-threw-before",),
        endings=Text(
            "Any failure is an InputGuardrailException. There is no retry.",
            "任何失败都是 InputGuardrailException，不会重试。",
        ),
    ),
    Stage(
        id="format",
        column="down",
        row=3,
        owner="core",
        layer=_PROXY,
        shared_code=False,
        changes=("prompt",),
        title=Text("Format instruction, on call", "格式指令（仅 call）"),
        java="ServiceOutputParser",
        facts=(
            Fact(
                4,
                Text("The return type adds to the question", "返回类型会给问题追加内容"),
                v.instruction_added,
            ),
            Fact(
                4,
                Text("That is stored, and resent with later turns", "追加的内容会入库，并随后续轮次重发"),
                v.instruction_resent,
            ),
        ),
        endings=Text("String and TokenStream methods skip it.", "String 和 TokenStream 方法会跳过这一步。"),
    ),
    Stage(
        id="memory-before",
        column="down",
        row=4,
        owner="core",
        layer=_PROXY,
        shared_code=True,
        changes=("prompt",),
        title=Text("Memory: system, read, question", "记忆：系统消息、读取、问题"),
        java="ChatMemory.add, messages",
        facts=(
            Fact(
                5,
                Text(
                    "The question is stored first, even for a stream that never starts",
                    "问题先入库，哪怕流从未启动",
                ),
                v.unstarted_stream_stores,
            ),
            Fact(
                5, Text("A changed system message moves to the end", "系统消息一变就移到末尾"), v.system_moves
            ),
        ),
        faults=("overlapping-turns",),
        more_faults=("memory-read-fails", "question-write-fails"),
        endings=Text(
            "Whatever fails from here on leaves the question in memory.",
            "从这里往后的任何失败，都会把问题留在记忆里。",
        ),
    ),
    Stage(
        id="body",
        column="down",
        row=5,
        owner="adapter",
        layer=_MODEL,
        shared_code=True,
        changes=("options",),
        title=Text("Build the request body", "构造请求体"),
        java="OpenAiUtils.toOpenAiMessages",
        facts=(
            Fact(
                6,
                Text("Reasoning goes back only with two flags on", "两个开关都打开才会回传推理内容"),
                v.reasoning_sent_back,
            ),
            Fact(
                6,
                Text("A tool call with no result is sent as it is", "没有结果的工具调用原样发出"),
                s.leaves("unpaired-tool-message"),
            ),
        ),
        faults=(
            LabFault(
                Text("Thinking with tools: round 2 is refused", "思考模式加工具：第二轮被拒"),
                s.reasoning_demanded,
            ),
        ),
        endings=Text(
            "An empty message list throws. Nothing else is checked.",
            "消息列表为空会抛出异常，此外不做任何检查。",
        ),
    ),
    Stage(
        id="http",
        column="down",
        row=6,
        owner="adapter",
        layer=HTTP,
        shared_code=False,
        title=Text("HTTP, blocking or streamed", "HTTP：阻塞或流式"),
        java="OpenAiChatModel.doChat, RetryUtils",
        facts=(
            Fact(7, Text("call: a 5xx gets {n} attempts", "call：5xx 共尝试 {n} 次"), v.attempts_run_out),
            Fact(7, Text("call: a 429 is retried too", "call：429 也会重试"), v.rate_limit_retried),
            Fact(
                7,
                Text("stream: one attempt, even for a 5xx", "stream：只尝试一次，5xx 也一样"),
                s.on("stream", s.server_error_not_retried),
            ),
            Fact(
                7,
                Text("The headers must come within {seconds} s", "响应头必须在 {seconds} 秒内到达"),
                v.times_out,
            ),
        ),
        faults=("rate-limited", "retries-exhausted"),
        more_faults=(
            "provider-error",
            "hidden-retries",
            "connection-reset",
            "provider-stalls",
            "keep-alives",
        ),
        endings=Text(
            "A call throws after its last attempt. A stream calls onError once, and never completes.",
            "call 在最后一次尝试后抛出异常。stream 调用一次 onError，不会完成。",
        ),
    ),
)

_MIDDLE = (
    Stage(
        id="store",
        column="middle",
        row=4,
        owner="store",
        layer=Text("Under the proxy", "代理之下"),
        shared_code=True,
        title=Text("ChatMemory", "ChatMemory"),
        facts=(
            Fact(5, Text("Evicts in mid-call", "调用中途也会淘汰"), v.evicted_mid_call),
            Fact(5, Text("Has no lock", "没有锁"), s.leaves("lost-update")),
        ),
        endings=Text(
            "Each message is its own write, which replaces the whole conversation.",
            "每条消息单独写入一次，每次都整体替换该会话。",
        ),
    ),
    provider(row=6, mark=7),
)

_UP = (
    Stage(
        id="decode",
        column="up",
        row=6,
        owner="adapter",
        layer=HTTP,
        shared_code=False,
        changes=("response",),
        title=Text("Decode the reply", "解码响应"),
        java="DefaultServerSentEventParser",
        facts=(
            Fact(
                8,
                Text(
                    "stream: a broken connection fires onError, and then completes",
                    "stream：连接中断先触发 onError，随后照常完成",
                ),
                v.completes_after_error,
            ),
            Fact(
                8,
                Text(
                    "stream: a clean close counts as success, even in mid-answer",
                    "stream：只要正常关闭就算成功，哪怕只答了一半",
                ),
                s.on("stream", s.close_is_success),
            ),
        ),
        faults=("stream-broken", "malformed-answer"),
        more_faults=("no-finish-reason", "error-in-stream", "empty-answer"),
        endings=Text(
            "A call retries a bad body. A stream reports a bad chunk and reads on.",
            "call 遇到坏的响应体会重试。stream 报告坏分片后继续读取。",
        ),
    ),
    Stage(
        id="answer",
        column="up",
        row=5,
        owner="adapter",
        layer=_MODEL,
        shared_code=False,
        changes=("response",),
        title=Text("AiMessage and reasoning", "AiMessage 与推理内容"),
        java="OpenAiUtils.aiMessageFrom",
        facts=(
            Fact(6, Text("Reasoning is dropped by default", "推理内容默认被丢弃"), s.reasoning_not_sent_back),
            Fact(
                6,
                Text("returnThinking keeps it, on streams too", "returnThinking 会保留它，流式也一样"),
                s.on("stream", s.reasoning_stored),
            ),
        ),
        faults=("finish-length",),
        more_faults=("finish-unknown",),
        endings=Text(
            "No finish reason counts as an error. Empty content becomes null.",
            "任何结束原因都不算错误。空内容会变成 null。",
        ),
    ),
    Stage(
        id="memory-after",
        column="up",
        row=4,
        owner="core",
        layer=_LOOP,
        shared_code=False,
        title=Text("Memory: the answer", "记忆：回答"),
        java="ChatMemory.add",
        facts=(
            Fact(
                5,
                Text("Stored on arrival, before guardrails and parsing", "一到达就入库，早于护栏和解析"),
                v.stored_before_checks,
            ),
            Fact(
                5,
                Text("stream: a broken answer is stored too", "stream：残缺的回答也会入库"),
                s.on("stream", s.leaves("fragment-stored")),
            ),
        ),
        faults=("answer-write-fails",),
        endings=Text(
            "Only a cancel or a refused request stores no answer.", "只有取消或请求被拒时才不写入回答。"
        ),
    ),
    Stage(
        id="tools",
        column="up",
        row=3,
        owner="core",
        layer=_LOOP,
        shared_code=False,
        changes=("prompt", "response"),
        title=Text("Tool calls", "工具调用"),
        java="ToolService",
        facts=(
            Fact(
                9,
                Text("Calls and results are stored as they happen", "调用和结果随发生随入库"),
                v.tool_traffic_stored,
            ),
            Fact(9, Text("The loop stops after {n} rounds", "循环在 {n} 轮之后终止"), v.rounds_limited),
        ),
        faults=("unknown-tool",),
        more_faults=(
            "tool-round",
            "tool-error-swallowed",
            "tool-error-checked",
            "bad-tool-arguments",
            "wrong-argument-type",
            "error-after-tool",
            "endless-tool-loop",
        ),
        endings=Text(
            "What a tool throws becomes its result. A bad call aborts, and stays in memory unanswered.",
            "工具抛出的异常会变成它的结果。错误的调用会终止请求，并且没有结果地留在记忆里。",
        ),
    ),
    Stage(
        id="output-guardrails",
        column="up",
        row=2,
        owner="caller",
        layer=_PROXY,
        shared_code=False,
        changes=("prompt", "response"),
        title=Text("Output guardrails", "输出护栏"),
        java="OutputGuardrailExecutor.execute",
        facts=(
            Fact(
                10,
                Text("Memory keeps the answer that they rejected", "记忆里留着被它们拒绝的回答"),
                s.leaves("rejected-answer-stored"),
            ),
            Fact(
                10,
                Text("stream: the rejected tokens are replayed", "stream：被拒的 token 仍会重放给调用方"),
                s.on("stream", s.leaves("rejected-answer-delivered")),
            ),
        ),
        faults=("answer-rejected",),
        more_faults=("advisor-threw-after",),
        endings=Text(
            "Failure is an OutputGuardrailException. On a stream, a refused retry blocks a thread for ever.",
            "最终失败是 OutputGuardrailException。在流式调用里，被拒的重试会让一个线程永远阻塞。",
        ),
    ),
    Stage(
        id="parse",
        column="up",
        row=1,
        owner="core",
        layer=_PROXY,
        shared_code=False,
        changes=("response",),
        title=Text("The return type, on call", "返回类型（仅 call）"),
        java="ServiceOutputParser.parse",
        facts=(
            Fact(
                11,
                Text("Parsing comes last: a bad answer is stored", "解析在最后，坏回答已经入库"),
                v.bad_answer_stored,
            ),
            Fact(
                11,
                Text("A cut answer is parsed like a whole one", "被截断的回答照常解析"),
                v.cut_answer_parsed,
            ),
        ),
        faults=("bad-entity",),
        endings=Text(
            "A failure is an OutputParsingException that quotes the reply. There is no retry.",
            "失败时抛出带有回答原文的 OutputParsingException，不会重试。",
        ),
    ),
    Stage(
        id="caller",
        column="up",
        row=0,
        owner="caller",
        layer=Text("Your code", "你的代码"),
        shared_code=False,
        title=Text("The caller, who may cancel", "调用方，可能取消"),
        java="TokenStream, StreamingHandle.cancel",
        facts=(
            Fact(
                12,
                Text("A cancel fires no callback: half a turn", "取消不触发任何回调：半轮对话"),
                v.cancel_is_silent,
            ),
            Fact(
                12,
                Text("A guarded stream cannot be cancelled", "带护栏的流无法取消"),
                v.throws("UnsupportedFeatureException"),
            ),
        ),
        faults=("stream-cancelled",),
        endings=Text(
            "onError can fire more than once, and onCompleteResponse can follow it.",
            "onError 可能触发多次，之后还可能跟着 onCompleteResponse。",
        ),
    ),
)

CATALOGUE = Catalogue(
    title=Text(
        "LangChain4j 1.19.0 AI Services: request lifecycle and fault map",
        "LangChain4j 1.19.0 AI Services 请求生命周期与故障地图",
    ),
    marks=(
        Text("The proxy", "动态代理"),
        Text("Templates and variables", "模板与变量"),
        Text("Input guardrails", "输入护栏"),
        Text("The format instruction", "格式指令"),
        Text("Memory reads and writes", "记忆的读写"),
        Text("Request body and reasoning", "请求体与推理内容"),
        Text("HTTP and its retries", "HTTP 与重试"),
        Text("Broken streams", "中断的流"),
        Text("The tool loop", "工具循环"),
        Text("Output guardrails", "输出护栏"),
        Text("Parsing", "解析"),
        Text("Cancellation and the half turn", "流取消与半轮对话"),
    ),
    owners={
        "caller": Text("Your code and guardrails", "你的代码与护栏"),
        "core": Text("LangChain4j core", "LangChain4j 核心"),
        "adapter": Text("The OpenAI-compatible model", "OpenAI 兼容模型"),
        "store": Text("LangChain4j's memory", "LangChain4j 的记忆"),
        "provider": Text("The provider", "模型服务"),
    },
    stages=(*_DOWN, *_MIDDLE, *_UP),
    paths=(
        Path("http", "provider", "flow", s.in_order("http")),
        Path("provider", "decode", "flow", s.answered),
        Path("memory-before", "store", "store", s.in_order("memory.read", "memory.write")),
        Path("memory-after", "store", "store", s.in_order("http", "memory.write")),
        Path("input-guardrails", "caller", "error", v.refusal_stores_nothing),
        Path("tools", "body", "detour", v.tool_traffic_stored, Text("next round", "下一轮请求"), 9),
        Path(
            "output-guardrails",
            "body",
            "detour",
            v.asked_again,
            Text("retry or reprompt", "重试或重新提示"),
            10,
        ),
    ),
)
