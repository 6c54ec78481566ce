"""A step as bytes: one JSON body, or server-sent events."""

import msgspec
from msgspec import Struct

from lifecycle.core.messages import ToolCall
from lifecycle.core.wire import Call, Choice, Completion, Function, WireMessage, WireUsage
from lifecycle.lab.schema import Step, as_list

DONE = b"data: [DONE]\n\n"
_CREATED = 1_767_225_600
_encode = msgspec.json.Encoder().encode


class Frame(Struct, frozen=True):
    """Bytes that are sent in one piece, and the part of the answer that they carry."""

    data: bytes
    text: str = ""
    reasoning: str = ""
    calls: tuple[ToolCall, ...] = ()
    finish: str | None = None
    garbled: bool = False


def error_frame(message: str, body: str | None = None) -> Frame:
    return Frame(_encode({"error": {"message": message, "type": "error"}}) if body is None else body.encode())


def frames_of(step: Step, id: str, model: str | None, message_count: int, *, stream: bool) -> list[Frame]:
    if step.raw is not None:
        return [_raw(payload, stream=stream) for payload in step.raw]
    chunks: list[str] = as_list(step.reply) * step.repeat
    thoughts: list[str] = as_list(step.reasoning)
    calls = tuple(
        ToolCall(f"call_{id}_{at}", call.name, call.arguments) for at, call in enumerate(step.tool_calls)
    )
    wire_calls = [
        Call(at, call.id, "function", Function(call.name, call.arguments)) for at, call in enumerate(calls)
    ]
    finish = step.finish if step.finish is not None else "tool_calls" if calls else "stop"
    # Made-up counts that do not depend on wording: ten for each message read, one for each piece written.
    prompt, output = 10 * message_count, len(chunks) + len(thoughts) + len(calls)
    usage = WireUsage(prompt, output, prompt + output)
    if not stream:
        text, reasoning = "".join(chunks), "".join(thoughts)
        message = WireMessage("assistant", text, reasoning or None, wire_calls or None)
        body = Completion(id, "chat.completion", _CREATED, model, [Choice(0, message, None, finish)], usage)
        return [Frame(_encode(body), text, reasoning, calls, finish)]

    def event(delta: WireMessage, finish: str | None = None, usage: WireUsage | None = None) -> bytes:
        chunk = Completion(
            id, "chat.completion.chunk", _CREATED, model, [Choice(0, None, delta, finish)], usage
        )
        return b"data: %b\n\n" % _encode(chunk)

    frames = [Frame(event(WireMessage("assistant", "")))]
    frames += [Frame(event(WireMessage(reasoning_content=thought)), "", thought) for thought in thoughts]
    frames += [Frame(event(WireMessage(content=chunk)), chunk) for chunk in chunks]
    frames += [
        Frame(event(WireMessage(tool_calls=[wire])), calls=(call,))
        for call, wire in zip(calls, wire_calls, strict=True)
    ]
    if step.end == "done":
        frames += [Frame(event(WireMessage(content=""), finish, usage), finish=finish), Frame(DONE)]
    return frames


def _raw(payload: str, *, stream: bool) -> Frame:
    """Sent verbatim. It is also read, so that the history knows what the provider meant to say."""
    lines = payload.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    data = ("".join(f"data: {line}\n" for line in lines) + "\n" if stream else payload).encode()
    try:
        choices = msgspec.json.decode(payload, type=Completion).choices
    except msgspec.DecodeError:
        return Frame(data, garbled=payload.strip() not in ("", "[DONE]"))
    if not choices or not (message := choices[0].delta if stream else choices[0].message):
        return Frame(data)
    calls = tuple(
        ToolCall(call.id, call.function.name if call.function else None) for call in message.tool_calls or ()
    )
    text = message.content if isinstance(message.content, str) else ""
    # A whole body is a finished answer even if it names no reason.
    finish = choices[0].finish_reason or (None if stream else "stop")
    return Frame(data, text, message.reasoning_content or "", calls, finish)
