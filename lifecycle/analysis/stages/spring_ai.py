"""The map's catalogue for Spring AI and its DeepSeek adapter."""

from lifecycle.analysis.stages import signs as s
from lifecycle.analysis.stages.entry import Catalogue, Fact, LabFault, Path, Stage
from lifecycle.analysis.stages.shared import HTTP, provider
from lifecycle.core.text import Text

_CLIENT = Text("ChatClient, outside the advisor chain", "ChatClient，在 Advisor 链之外")
_CHAIN = Text("The advisor chain", "Advisor 链")
_MODEL = Text("ChatModel, inside the last advisor", "ChatModel，在最后一个 Advisor 之内")

_DOWN = (
    Stage(
        id="request-spec",
        column="down",
        row=0,
        owner="core",
        layer=_CLIENT,
        shared_code=True,
        title=Text("RequestSpec", "RequestSpec"),
        java="ChatClient.prompt()",
        facts=(
            Fact(
                1,
                Text(
                    "Collects text, params, messages, options, advisors and tools. "
                    "Nothing runs until the response is read.",
                    "只收集文本、参数、消息、options、Advisor 和工具。读取响应之前什么都不执行。",
                ),
                s.nothing_runs_unread,
            ),
        ),
        faults=("options-reused",),
        endings=Text(
            "Blank text throws at once. Nothing has started, so there is nothing to cancel.",
            "空白文本会立即抛出异常。此时什么都没开始，也就无从取消。",
        ),
    ),
    Stage(
        id="first-merge",
        column="down",
        row=1,
        owner="core",
        layer=_CLIENT,
        shared_code=True,
        changes=("prompt", "context", "options"),
        title=Text("Merge 1: defaults and runtime", "合并一：默认值与运行时设置"),
        java="DefaultChatClientRequestSpec",
        facts=(
            Fact(
                3, Text("Text: runtime replaces the default", "文本：运行时覆盖默认值"), s.runtime_text_wins
            ),
            Fact(3, Text("Advisors, messages, tools: appended", "Advisor、消息、工具：追加"), s.lists_append),
            Fact(3, Text("Params and context: merged by key", "参数与上下文：按键合并"), s.maps_merge),
            Fact(
                3,
                Text("Options: the client's are dropped whole", "options：客户端的整个被丢弃"),
                s.client_options_dropped,
            ),
        ),
        endings=Text(
            "It cannot fail, and it never says what it dropped.", "它不会失败，也从不提示丢弃了什么。"
        ),
    ),
    Stage(
        id="assembly",
        column="down",
        row=2,
        owner="core",
        layer=_CLIENT,
        shared_code=True,
        changes=("prompt", "context", "options"),
        title=Text("Prompt assembly", "组装 Prompt"),
        java="DefaultChatClientUtils.toChatClientRequest",
        facts=(
            Fact(
                2,
                Text("System, explicit messages, then user", "顺序：system、显式消息、user"),
                s.messages_in_order,
            ),
            Fact(
                2,
                Text("Text is a template only if it has a param", "带参数的文本才会按模板渲染"),
                s.braces_sent_as_typed,
            ),
        ),
        faults=("template-error",),
        more_faults=("braces-in-question",),
        endings=Text(
            "An error is thrown from call() or stream() itself, before any advisor runs or anything is "
            "stored.",
            "错误由 call() 或 stream() 直接抛出，此时没有 Advisor 执行，也没有任何写入。",
        ),
    ),
    Stage(
        id="sorting",
        column="down",
        row=3,
        owner="core",
        layer=_CHAIN,
        shared_code=True,
        title=Text("Sort the advisors", "Advisor 排序"),
        java="DefaultAroundAdvisorChain",
        facts=(
            Fact(4, Text("A lower order is further out", "order 越小越靠外"), s.sorted_by_order),
            Fact(
                4,
                Text("On a tie, the last registered is outermost", "order 相同时，后注册的在外层"),
                s.tie_goes_to_the_last,
            ),
        ),
        faults=("advisor-never-ran",),
        endings=Text(
            "Nothing warns of an advisor that is sorted behind the model, or that lacks this mode.",
            "排在模型之后、或不支持当前模式的 Advisor，都不会有任何提示。",
        ),
    ),
    Stage(
        id="memory-before",
        column="down",
        row=4,
        owner="core",
        layer=_CHAIN,
        shared_code=True,
        changes=("prompt",),
        title=Text("Memory: read, then write 1", "记忆：读取与第一次写入"),
        java="MessageChatMemoryAdvisor.before",
        facts=(
            Fact(
                6,
                Text("The history goes in front of the question", "历史被放到问题之前"),
                s.history_goes_in_front,
            ),
            Fact(
                6,
                Text(
                    "Write 1 stores the question before the model is called",
                    "第一次写入在调用模型之前存下问题",
                ),
                s.in_order("memory.read", "memory.write", "http"),
            ),
        ),
        faults=("no-conversation-id", "overlapping-turns"),
        more_faults=("memory-read-fails", "question-write-fails", "long-conversation-id"),
        endings=Text(
            "A store error stops the request before HTTP. No later error or cancel undoes write 1.",
            "存储出错会在 HTTP 之前终止请求。之后的错误或取消都不会撤销第一次写入。",
        ),
    ),
    Stage(
        id="advisors-before",
        column="down",
        row=5,
        owner="caller",
        layer=_CHAIN,
        shared_code=True,
        changes=("prompt", "context", "options"),
        title=Text("Other advisors: before", "其他 Advisor：before"),
        java="BaseAdvisor.before, SafeGuardAdvisor",
        facts=(
            Fact(
                4,
                Text("Each wraps the rest, outermost first", "层层包裹，最外层最先执行"),
                s.afters_in_reverse,
            ),
            Fact(
                5,
                Text(
                    "One that answers by itself skips all inside it", "自行作答的 Advisor 会跳过它内层的一切"
                ),
                s.short_circuited,
            ),
        ),
        faults=(
            "advisor-threw-before",
            "guard-refusal",
            LabFault(
                Text("A ThreadLocal is empty in before()", "before() 里的 ThreadLocal 是空的"),
                s.thread_local_lost,
            ),
        ),
        more_faults=("short-circuit",),
        endings=Text(
            "An exception skips the model and every after(). On a stream, before() runs on another thread.",
            "异常会跳过模型和所有 after()。在流式调用里，before() 运行在另一个线程上。",
        ),
    ),
    Stage(
        id="model",
        column="down",
        row=6,
        owner="adapter",
        layer=_MODEL,
        shared_code=False,
        changes=("options",),
        title=Text("The ChatModel, and merge 2", "调用 ChatModel，合并二"),
        java="DeepSeekChatModel.call, .stream",
        facts=(
            Fact(
                7,
                Text(
                    "Advisors see one call, whatever rounds and retries happen inside",
                    "无论内部有多少轮次和重试，Advisor 只看到一次调用",
                ),
                s.one_call_many_requests,
            ),
            Fact(
                3,
                Text("An unset option takes the model's default", "未设置的选项取模型的默认值"),
                s.model_defaults_fill_in,
            ),
        ),
        faults=("endless-tool-loop",),
        more_faults=("error-after-tool",),
        endings=Text(
            "Errors travel out through the advisors. A cancel ends the model's span with status OK.",
            "错误穿过各层 Advisor 向外传播。取消时模型的 span 以 OK 状态结束。",
        ),
    ),
    Stage(
        id="encode",
        column="down",
        row=7,
        owner="adapter",
        layer=_MODEL,
        shared_code=True,
        title=Text("Build the request body", "构造请求体"),
        java="DeepSeekChatModel.createRequest",
        facts=(
            Fact(
                10,
                Text(
                    "reasoningContent is never sent back, not even within a tool round",
                    "reasoningContent 从不回传，工具轮次内也不例外",
                ),
                s.reasoning_not_sent_back,
            ),
            Fact(
                8,
                Text("Nothing checks that tool calls have results", "不检查工具调用是否都有结果"),
                s.leaves("unpaired-tool-message"),
            ),
        ),
        faults=(
            LabFault(
                Text("Thinking with tools: round 2 is refused", "思考加工具：第二轮被拒绝"),
                s.reasoning_demanded,
            ),
        ),
        endings=Text(
            "What the provider would refuse is sent anyway, and comes back as a 400.",
            "模型服务不接受的内容照样发出，换回一个 400。",
        ),
    ),
    Stage(
        id="http",
        column="down",
        row=8,
        owner="adapter",
        layer=HTTP,
        shared_code=False,
        title=Text("HTTP, blocking or streamed", "HTTP：阻塞或流式"),
        java="DeepSeekApi: RestClient, WebClient",
        facts=(
            Fact(
                8,
                Text(
                    "call: a 5xx gets {n} attempts in {minutes} minutes",
                    "call：5xx 会在 {minutes} 分钟内尝试 {n} 次",
                ),
                s.on("call", s.retries_run_out),
            ),
            Fact(
                8,
                Text("stream: one attempt, even for a 5xx", "stream：即使 5xx 也只尝试一次"),
                s.on("stream", s.server_error_not_retried),
            ),
            Fact(8, Text("There is no timeout by default", "默认没有超时"), s.waits_without_limit),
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
            "A call retries 5xx and I/O errors, but no 4xx. A stream retries nothing.",
            "call 会重试 5xx 和 I/O 错误，但不重试 4xx。stream 什么都不重试。",
        ),
    ),
)

_MIDDLE = (
    Stage(
        id="exception",
        column="middle",
        row=2,
        owner="core",
        layer=_CHAIN,
        shared_code=False,
        title=Text("Exception", "异常路径"),
        facts=(
            Fact(5, Text("Skips after()", "跳过 after()"), s.exception_skips_after),
            Fact(5, Text("stream: wrapped", "stream：被包装"), s.exception_wrapped),
        ),
        endings=Text(
            "Nothing is rolled back. On a stream each BaseAdvisor adds an IllegalStateException around it.",
            "什么都不会回滚。在流式调用里，每个 BaseAdvisor 都会再包一层 IllegalStateException。",
        ),
    ),
    Stage(
        id="store",
        column="middle",
        row=4,
        owner="store",
        layer=Text("Under the memory advisor", "记忆 Advisor 之下"),
        shared_code=True,
        title=Text("ChatMemory", "ChatMemory"),
        facts=(
            Fact(6, Text("Evicts messages, not turns", "按消息淘汰，不按轮次"), s.window_is_full),
            Fact(6, Text("Has no lock", "没有锁"), s.leaves("lost-update")),
        ),
        more_faults=("database-down", "another-instance"),
        endings=Text(
            "Each write reads the conversation and replaces it whole. No transaction spans the two writes.",
            "每次写入都先读出整个会话再整体替换。两次写入之间没有事务。",
        ),
    ),
    provider(row=8, mark=8),
)

_UP = (
    Stage(
        id="decode",
        column="up",
        row=8,
        owner="adapter",
        layer=HTTP,
        shared_code=False,
        changes=("response",),
        title=Text("Decode the reply", "解码响应"),
        java="DeepSeekApi.chatCompletionEntity, ...Stream",
        facts=(
            Fact(8, Text("call: one JSON body", "call：一个完整的 JSON"), s.on("call", s.answered)),
            Fact(
                8,
                Text(
                    "stream: SSE chunks. A clean close counts as success, even in mid-answer",
                    "stream：SSE 分片。只要正常关闭就算成功，哪怕只答了一半",
                ),
                s.on("stream", s.close_is_success),
            ),
        ),
        faults=("no-finish-reason", "stream-broken"),
        more_faults=("malformed-answer", "finish-unknown", "error-in-stream", "empty-answer"),
        endings=Text(
            "Bad JSON and broken connections are errors and are not retried. "
            "An early clean close is success.",
            "非法 JSON 和连接中断是错误，且不重试。提前正常关闭则算成功。",
        ),
    ),
    Stage(
        id="generation",
        column="up",
        row=7,
        owner="adapter",
        layer=_MODEL,
        shared_code=True,
        changes=("response",),
        title=Text("Generation and reasoning", "Generation 与推理内容"),
        java="DeepSeekAssistantMessage",
        facts=(
            Fact(
                10,
                Text("call: reasoningContent reaches memory", "call：reasoningContent 会进入记忆"),
                s.on("call", s.reasoning_stored),
            ),
            Fact(
                10,
                Text("stream: aggregation drops it", "stream：聚合时被丢弃"),
                s.on("stream", s.reasoning_dropped),
            ),
        ),
        faults=(
            "finish-length",
            LabFault(Text("A slow consumer loses chunks", "消费过慢会丢失分片"), s.slow_consumer),
        ),
        endings=Text(
            "No known finish reason counts as an error, not even length.",
            "任何已知的结束原因都不算错误，length 也不算。",
        ),
    ),
    Stage(
        id="tools",
        column="up",
        row=6,
        owner="core",
        layer=_MODEL,
        shared_code=False,
        changes=("prompt", "response"),
        title=Text("Tool calls", "工具调用"),
        java="ToolCallingManager.executeToolCalls",
        facts=(
            Fact(
                11,
                Text(
                    "The model runs the tools and calls itself. Memory sees none of it",
                    "模型执行工具后递归调用自己，记忆完全看不到",
                ),
                s.tools_hidden_from_memory,
            ),
            Fact(
                11,
                Text("ToolCallAdvisor loops around memory", "ToolCallAdvisor 则在记忆之外循环"),
                s.tool_loop_around_memory,
            ),
        ),
        faults=("unknown-tool",),
        more_faults=(
            "tool-round",
            "tool-error-swallowed",
            "tool-error-checked",
            "bad-tool-arguments",
            "wrong-argument-type",
        ),
        endings=Text(
            "An unchecked exception becomes the tool's result. "
            "A checked one, or a bad call, aborts the request.",
            "非受检异常会变成工具的结果。受检异常或错误的调用则终止请求。",
        ),
    ),
    Stage(
        id="advisors-after",
        column="up",
        row=5,
        owner="caller",
        layer=_CHAIN,
        shared_code=False,
        changes=("response", "context"),
        title=Text("Other advisors: after", "其他 Advisor：after"),
        java="BaseAdvisor.after",
        facts=(
            Fact(
                4,
                Text("call: innermost first, on the whole answer", "call：最内层最先执行，拿到完整回答"),
                s.on("call", s.afters_in_reverse),
            ),
            Fact(
                4,
                Text(
                    "stream: only on a chunk with a finish reason, so perhaps never",
                    "stream：只对带结束原因的分片执行，可能一次都不执行",
                ),
                s.on("stream", s.after_never_runs),
            ),
        ),
        faults=("advisor-threw-after", "context-dropped"),
        endings=Text(
            "It runs on success alone: there is no finally, and no hook for a cancel.",
            "只在成功时执行：没有 finally，也没有取消时的回调。",
        ),
    ),
    Stage(
        id="memory-after",
        column="up",
        row=4,
        owner="core",
        layer=_CHAIN,
        shared_code=False,
        title=Text("Memory: write 2", "记忆：第二次写入"),
        java="MessageChatMemoryAdvisor.after",
        facts=(
            Fact(
                6,
                Text("call: stores whatever came back", "call：返回什么就存什么"),
                s.on("call", s.leaves("fragment-stored")),
            ),
            Fact(
                6,
                Text(
                    "stream: stores the aggregate, and only on completion",
                    "stream：只在正常完成时存入聚合结果",
                ),
                s.on("stream", s.stores_the_aggregate),
            ),
        ),
        faults=("answer-write-fails",),
        endings=Text(
            "Success stores the answer, finished or not. An error or a cancel leaves the question alone.",
            "成功时存入回答，不管是否完整。出错或取消则只留下问题。",
        ),
    ),
    Stage(
        id="chain-end",
        column="up",
        row=3,
        owner="core",
        layer=_CHAIN,
        shared_code=False,
        title=Text("The chain is used up", "链已用完"),
        java="DefaultAroundAdvisorChain.nextCall",
        facts=(
            Fact(
                4,
                Text("Each advisor was popped, and none is put back", "每个 Advisor 都已出栈，不会放回"),
                s.chain_used_up,
            ),
        ),
        faults=("second-read",),
        endings=Text(
            "A second read resumes with whatever is left: nothing, or the advisors behind a short circuit.",
            "再读一次会从剩下的部分继续：要么什么都不剩，要么是短路点之后的 Advisor。",
        ),
    ),
    Stage(
        id="wrapping",
        column="up",
        row=2,
        owner="core",
        layer=_CLIENT,
        shared_code=False,
        title=Text("Response wrapping", "响应的层层包装"),
        java="ChatClientResponse, ChatResponse, Generation",
        facts=(
            Fact(
                9,
                Text(
                    "content() unwraps the text, and hides the finish reason",
                    "content() 只取出文本，结束原因看不到",
                ),
                s.cut_answer_looks_whole,
            ),
        ),
        endings=Text(
            "A refusal, a cut answer and a whole one all look alike in content().",
            "在 content() 里，拒绝、截断和完整的回答看起来都一样。",
        ),
    ),
    Stage(
        id="entity",
        column="up",
        row=1,
        owner="core",
        layer=_CLIENT,
        shared_code=False,
        changes=("prompt", "context", "response"),
        title=Text("Structured output, on call", "结构化输出（仅 call）"),
        java="entity(), BeanOutputConverter",
        facts=(
            Fact(
                9,
                Text("The format instruction joins after memory", "格式说明在记忆之后才加入"),
                s.instruction_added_last,
            ),
            Fact(
                9,
                Text("Parsing comes last: a bad answer is stored", "解析在最后，坏回答已经入库"),
                s.bad_entity_stored,
            ),
        ),
        faults=("bad-entity",),
        endings=Text(
            "A parse error is thrown after the chain has ended, so no advisor sees it.",
            "解析错误在链结束之后才抛出，任何 Advisor 都看不到。",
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
        java="content(), Flux.subscribe",
        facts=(
            Fact(
                12,
                Text("A cancel skips write 2: half a turn", "取消会跳过第二次写入：半轮对话"),
                s.cancel_leaves_half,
            ),
            Fact(
                12,
                Text("That holds even on the last chunk", "哪怕是在最后一个分片上取消"),
                s.cancel_loses_whole_answer,
            ),
        ),
        faults=("stream-cancelled",),
        endings=Text(
            "A cancel is silent: no after() runs, nothing is logged, and the spans end as OK.",
            "取消是无声的：没有 after() 执行，没有日志，span 也以 OK 结束。",
        ),
    ),
)

CATALOGUE = Catalogue(
    title=Text(
        "Spring AI 1.1.3 + DeepSeek: request lifecycle and fault map",
        "Spring AI 1.1.3 + DeepSeek 请求生命周期与故障地图",
    ),
    marks=(
        Text("RequestSpec data", "RequestSpec 数据"),
        Text("Prompt assembly", "Prompt 组装位置"),
        Text("Default and runtime merge", "默认与运行时合并"),
        Text("Sorting and around execution", "排序与环绕执行"),
        Text("Short circuit and exceptions", "短路与异常路径"),
        Text("Memory read and two writes", "记忆的读取与两次写入"),
        Text("The ChatModel call", "ChatModel 调用"),
        Text("DeepSeek HTTP", "DeepSeek HTTP"),
        Text("Response wrapping", "响应包装"),
        Text("reasoningContent", "reasoningContent"),
        Text("Tool recursion", "工具递归入口"),
        Text("Cancellation and the half turn", "流取消与半轮对话"),
    ),
    owners={
        "caller": Text("Your code and extensions", "你的代码与扩展"),
        "core": Text("Spring AI core", "Spring AI 核心"),
        "adapter": Text("The DeepSeek adapter", "DeepSeek 适配器"),
        "store": Text("Spring AI's memory store", "Spring AI 的记忆存储"),
        "provider": Text("The provider", "模型服务"),
    },
    stages=(*_DOWN, *_MIDDLE, *_UP),
    paths=(
        Path("http", "provider", "flow", s.in_order("http")),
        Path("provider", "decode", "flow", s.answered),
        Path("memory-before", "store", "store", s.in_order("memory.read", "memory.write")),
        Path("memory-after", "store", "store", s.in_order("http", "memory.write")),
        Path(
            "advisors-before", "advisors-after", "detour", s.short_circuited, Text("short circuit", "短路"), 5
        ),
        Path("tools", "model", "detour", s.model_runs_tools, Text("tool recursion", "工具递归"), 11),
        Path("advisors-before", "exception", "error", s.exception_skips_after),
        Path("exception", "caller", "error", s.exception_skips_after),
    ),
)
