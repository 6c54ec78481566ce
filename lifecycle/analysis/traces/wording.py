"""What findings mean, and what spans cannot tell. Most meanings come from the shared catalogues."""

from lifecycle.core.text import Text

_ONLY_IN_TRACES = {
    "half-turn-sent-later": Text(
        "An earlier request's unanswered question went to the model again, as history.",
        "之前某个请求留下的未回答问题，作为历史再次发给了模型。",
    ),
    "finish-filtered": Text(
        "The provider's content filter cut the answer.", "回答被模型服务的内容过滤截断。"
    ),
    "tool-failed": Text("A tool call fails, and the model is not told.", "工具调用失败，且没有告知模型。"),
    "request-failed": Text(
        "The request fails, and no span shows where.", "请求失败，但没有 span 能指出位置。"
    ),
}

UNKNOWN = {
    "memory": Text(
        "What memory holds. Its writes have no spans, so a stored question is only inferred.",
        "记忆里到底存了什么。写入没有 span，已存的问题只能从 Advisor 的 span 推断。",
    ),
    "memory-in-a-loop": Text(
        "Whether the history was sent twice. "
        "Memory ran inside another advisor's loop, which doubles it unless that advisor's own history is "
        "off.",
        "历史是否被发送了两遍。记忆位于另一个 Advisor 的循环之内，除非关闭该 Advisor 自己的历史，"
        "否则就会重复。",
    ),
    "default-id": Text(
        "Whether the memory advisor has a conversation id of its own. Spans show only one that is passed.",
        "记忆 Advisor 构建时是否自带会话 ID。span 只记录通过参数传入的 ID。",
    ),
    "refusal-cause": Text(
        "Whether the guard refused the question or something stored in the history.",
        "防护拒绝的是这个问题本身，还是历史里存的内容。",
    ),
    "tool-result": Text(
        "Whether a tool threw: its span is OK either way. "
        "Set spring.ai.tools.observations.include-content=true.",
        "工具是否抛出了异常：两种情况下 span 都是 OK。"
        "请设置 spring.ai.tools.observations.include-content=true。",
    ),
    "tool-owner": Text(
        "Which request ran a tool: its span is in another trace, and was matched by time. "
        "Set spring.reactor.context-propagation=auto.",
        "工具属于哪个请求：它的 span 在另一条 trace 里，是按时间匹配的。"
        "请设置 spring.reactor.context-propagation=auto。",
    ),
    "no-tools": Text(
        "Which tools ran, and whether one threw. They have no spans here: "
        "give a ToolCallAdvisor the auto-configured ToolCallingManager.",
        "执行了哪些工具，以及是否抛出异常。这里没有它们的 span："
        "请给 ToolCallAdvisor 传入自动配置的 ToolCallingManager。",
    ),
    "no-http": Text(
        "How many attempts the model made. Its HTTP client has no spans.",
        "模型尝试了几次。它的 HTTP 客户端没有 span。",
    ),
    "no-client": Text(
        "Which advisors ran. Only the model has a span: use the auto-configured ChatClient.Builder.",
        "执行了哪些 Advisor。只有模型有 span：请使用自动配置的 ChatClient.Builder。",
    ),
    "missing-spans": Text(
        "Where the request stopped. Some of its spans are not in these files.",
        "请求停在了哪里。它的部分 span 不在这些文件里。",
    ),
}


def meaning(name: str) -> Text:
    from lifecycle.analysis.anomalies import ANOMALIES
    from lifecycle.analysis.faults import FAULTS

    if name in ANOMALIES:
        return ANOMALIES[name].meaning
    return FAULTS[name].meaning or FAULTS[name].summary if name in FAULTS else _ONLY_IN_TRACES[name]
