"""Between messages and DeepSeek's JSON."""

import msgspec

from lifecycle.chain.request import Request
from lifecycle.chain.response import Generation
from lifecycle.core.errors import JavaError, illegal_argument, illegal_state, null_pointer
from lifecycle.core.java import trim
from lifecycle.core.messages import Message, ToolCall
from lifecycle.core.wire import Call, Completion, CompletionRequest, Function, WireMessage, read_wire

# DeepSeek also documents `insufficient_system_resource`, which therefore fails to decode.
_FINISH_REASONS = frozenset(("stop", "length", "content_filter", "tool_calls", "tool_call", None))
_ROLES = frozenset(("system", "user", "assistant", "tool", None))


def encode_request(request: Request, *, stream: bool) -> bytes:
    """`createRequest`. It checks neither the order of roles nor that tool calls have their results."""
    messages = []
    for message in request.messages:
        if message.role == "tool":
            if any(result.id is None for result in message.results):
                raise illegal_argument("ToolResponseMessage must have an id")
            messages += [WireMessage("tool", r.text, tool_call_id=r.id, name=r.name) for r in message.results]
        else:
            # Reasoning is never sent back, not even within a tool round.
            calls = [Call(None, c.id, "function", Function(c.name, c.arguments)) for c in message.calls]
            messages.append(WireMessage(message.role, message.text, tool_calls=calls or None))
    options = request.options
    tools = [Call(type="function", function=Function(t.name, None, t.name, t.schema)) for t in options.tools]
    return msgspec.json.encode(
        CompletionRequest(
            messages,
            options.model,
            options.temperature,
            options.max_tokens,
            options.top_p,
            tools or None,
            stream,
        )
    )


def decode_completion(text: str, *, chunk: bool) -> Completion | None:
    """Bind a body or a chunk as Jackson does. Only the chunk reader takes an empty enum for null."""
    if (completion := read_wire(text, Completion)) is None:
        return None
    for choice in completion.choices or ():
        message = choice.delta if chunk else choice.message
        choice.finish_reason = choice.finish_reason and trim(choice.finish_reason)
        if chunk and choice.finish_reason == "":
            choice.finish_reason = None
        if choice.finish_reason not in _FINISH_REASONS:
            raise JavaError("InvalidFormatException", f"unknown finish reason {choice.finish_reason!r}")
        if message and message.role not in _ROLES and (message.role or not chunk):
            raise JavaError("InvalidFormatException", f"unknown role {message.role!r}")
    return completion


def content_of(message: WireMessage) -> str | None:
    if message.content is None or isinstance(message.content, str):
        return message.content
    raise illegal_state("The content is not a string!")


def generation_of(message: WireMessage | None, finish: str | None) -> Generation:
    """`buildGeneration`. No finish reason counts as an error here, not even `length`."""
    if message is None:
        raise null_pointer("the choice's message")
    calls: tuple[ToolCall, ...] = ()
    for call in message.tool_calls or ():
        if call.function is None:
            raise null_pointer("the tool call's function")
        calls += (ToolCall(call.id, call.function.name, call.function.arguments),)
    answer = Message("assistant", content_of(message), message.reasoning_content, calls)
    return Generation(answer, finish.upper() if finish else "")
