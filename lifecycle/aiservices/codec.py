"""Between messages and the JSON of OpenAI's chat completions."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from lifecycle.aiservices.tools import Tool
from lifecycle.core.errors import JavaError, Unmodelled, illegal_argument, null_pointer
from lifecycle.core.java import trim
from lifecycle.core.messages import Message, Messages, ToolCall
from lifecycle.core.wire import Call, CompletionRequest, Function, WireMessage, WireUsage, read_wire

_LEGACY = "the legacy `function_call` protocol, which LangChain4j also uses for a tool call with no id"


class Said(Struct):
    """A choice's message, or a chunk's delta."""

    content: str | int | None = None  # Jackson takes a number for text
    reasoning_content: str | None = None
    reasoning: str | None = None
    refusal: str | None = None
    tool_calls: list[Call] | None = None
    function_call: Function | None = None

    @property
    def text(self) -> str:
        return "" if self.content is None else str(self.content)

    @property
    def thinking(self) -> str | None:
        return self.reasoning_content or self.reasoning or None


class Choice(Struct):
    message: Said | None = None
    delta: Said | None = None
    finish_reason: str | None = None


class Reply(Struct):
    """A whole response, or one chunk."""

    choices: list[Choice] | None = None
    usage: WireUsage | None = None


def encode_request(
    messages: Messages, tools: Sequence[Tool], options: dict[str, Any], *, thinking: bool, stream: bool
) -> bytes:
    """`OpenAiUtils`. History goes out as it is: a tool call without its result is not repaired."""
    if not messages:
        raise illegal_argument("messages cannot be null or empty")
    wire = []
    for message in messages:
        if message.role == "tool":
            wire += [WireMessage("tool", result.text, tool_call_id=result.id) for result in message.results]
            continue
        calls = [
            Call(None, c.id, "function", Function(c.name, c.arguments if trim(c.arguments or "") else "{}"))
            for c in message.calls
        ]
        wire.append(
            WireMessage(message.role, message.text, (thinking and message.reasoning) or None, calls or None)
        )
    offered = [Call(type="function", function=Function(t.name, parameters=_schema(t))) for t in tools]
    given = {name: value for name, value in options.items() if value != ""}  # Jackson's NON_EMPTY
    return msgspec.json.encode(CompletionRequest(wire, tools=offered or None, stream=stream, **given))


def _schema(tool: Tool) -> dict[str, Any]:
    kind = "integer" if tool.input == "int" else "string"
    return {"type": "object", "properties": {"input": {"type": kind}}, "required": ["input"]}


def decode_reply(text: str) -> Reply | None:
    try:
        reply = read_wire(text, Reply)
    except JavaError as error:
        raise JavaError("RuntimeException", f"{error.type}: {error}", error) from None
    for choice in (reply and reply.choices) or ():
        if (said := choice.message or choice.delta) and said.function_call:
            raise Unmodelled(_LEGACY)
    return reply


def answer_of(reply: Reply | None, *, thinking: bool) -> Message:
    """`aiMessageFrom`. No finish reason is an error, not even `length` or `content_filter`."""
    if reply is None:
        raise null_pointer("the response")
    if not reply.choices or len(reply.choices) > 1:
        found = f"got {len(reply.choices)} choices" if reply.choices else "no choices returned in response"
        raise JavaError("InternalServerException", f"Chat completion failed: {found}")
    if (said := reply.choices[0].message) is None:
        raise null_pointer("the choice's message")
    if said.refusal and trim(said.refusal):
        raise JavaError("ContentFilteredException", said.refusal)
    calls = []
    for call in said.tool_calls or ():
        if call.type == "function":
            if call.function is None:
                raise null_pointer("the tool call's function")
            if call.id is None:
                raise Unmodelled(_LEGACY)
            calls.append(ToolCall(call.id, call.function.name, call.function.arguments))
    return Message("assistant", said.text or None, said.thinking if thinking else None, tuple(calls))


class Assembly:
    """`OpenAiStreamingResponseBuilder`: joins chunks into an answer, however the stream ended."""

    def __init__(self) -> None:
        self._text: list[str] = []
        self._thoughts: list[str] = []
        self._calls: dict[int, tuple[str, str, str]] = {}
        self._unnumbered = 0
        self._latest: tuple[int, str | None, str] = (0, None, "")

    def add(self, delta: Said) -> None:
        self._text.append(delta.text)
        self._thoughts.append(delta.thinking or "")
        for call in delta.tool_calls or ():
            function = call.function or Function()
            if not trim((call.id or "") + (function.name or "")) and function.arguments is None:
                continue
            known = self._calls.get(self._unnumbered, ("",))[0]
            if call.index is None and call.id is not None and known not in ("", call.id):
                self._unnumbered += 1
            at = self._unnumbered if call.index is None else call.index
            # Ids and names are joined too, so a provider that repeats them gets them doubled.
            id, name, arguments = self._calls.get(at, ("", "", ""))
            self._calls[at] = (
                id + (call.id or ""),
                name + (function.name or ""),
                arguments + (function.arguments or ""),
            )
        for call in delta.tool_calls or ():
            self._announce(call, call.function or Function())

    def _announce(self, call: Call, function: Function) -> None:
        """`ToolCallBuilder` makes a `PartialToolCall` even if nobody listens. It knows one call only."""
        index, id, name = self._latest
        another = call.id is not None and id is not None and id != call.id
        if (at := index + another if call.index is None else call.index) != index:
            id, name = None, ""
        self._latest = (at, call.id if trim(call.id or "") else id, name or trim(function.name or ""))
        if function.arguments and not self._latest[2]:
            raise illegal_argument("name cannot be null or blank")

    def answer(self, *, thinking: bool) -> Message:
        calls = tuple(ToolCall(*self._calls[at]) for at in sorted(self._calls))
        reasoning = "".join(self._thoughts) if thinking else ""
        return Message("assistant", "".join(self._text) or None, reasoning or None, calls)
