"""From `data:` payloads to chunks: `[DONE]`, decoding, and the buffer that joins tool-call fragments."""

from collections.abc import Iterable, Iterator

from lifecycle.core.errors import JavaError, Unmodelled, illegal_state, null_pointer
from lifecycle.core.java import has_text
from lifecycle.core.wire import Call, Choice, Completion, Function, WireMessage
from lifecycle.deepseek.codec import content_of, decode_completion

_WEB_CLIENT_BUFFER = 256 * 1024


def read_chunks(payloads: Iterable[str]) -> Iterator[Completion]:
    """`[DONE]` is not required: a body that simply ends, even in mid-answer, is a normal completion."""
    buffer: Completion | None = None
    for payload in payloads:
        if "\n" in payload:  # Spring's reader skips empty `data:` lines
            payload = "\n".join(filter(None, payload.split("\n")))
        if not payload:
            continue
        if payload == "[DONE]":
            break
        chunk = _decode(payload)
        choice = chunk.choices[0] if chunk.choices else None
        delta = choice.delta if choice else None
        if buffer is None and not (delta and delta.tool_calls):
            yield chunk
            continue
        buffer = _merge(buffer, chunk) if buffer else chunk
        if choice and delta and choice.finish_reason == "tool_calls":
            yield buffer
            buffer = None
    if buffer:
        # A call that was cut off is flushed like a whole one, so the tool runs with partial arguments.
        yield buffer


def _decode(payload: str) -> Completion:
    if len(payload) > _WEB_CLIENT_BUFFER // 4 and len(payload.encode()) > _WEB_CLIENT_BUFFER - 1024:
        raise Unmodelled("WebClient's limit of 256 KB for one event")
    try:
        chunk = decode_completion(payload, chunk=True)
    except JavaError as error:
        raise JavaError("RuntimeException", f"Failed to json: {payload}", error) from None
    if chunk is None:
        raise null_pointer("the decoded chunk")
    return chunk


def _merge(previous: Completion, current: Completion) -> Completion:
    """`DeepSeekStreamFunctionCallingHelper.merge`. It joins content and arguments, and drops reasoning."""
    assert previous.choices, "a buffer opens on a choice with tool calls"
    old = previous.choices[0]
    assert old.delta
    if not current.choices or (delta := current.choices[0].delta) is None:
        raise null_pointer("the choice or its delta")
    content = (content_of(old.delta) or "") + (content_of(delta) or "")
    merged = WireMessage(
        content=content, tool_calls=_merge_calls(old.delta.tool_calls or [], delta.tool_calls)
    )
    return Completion(
        id=previous.id if current.id is None else current.id,
        model=current.model or previous.model,
        choices=[Choice(delta=merged, finish_reason=current.choices[0].finish_reason or old.finish_reason)],
        usage=current.usage or previous.usage,
    )


def _merge_calls(calls: list[Call], fragments: list[Call] | None) -> list[Call]:
    if not fragments:
        return calls
    if len(fragments) > 1:
        raise illegal_state("Currently only one tool call is supported per message!")
    # `index` is ignored: any id starts a new call, and a fragment without one extends the latest.
    fragment, latest = fragments[0], calls[-1]
    if has_text(fragment.id):
        return [*calls, fragment]
    function = fragment.function
    if latest.function:
        if function is None:
            raise null_pointer("the fragment's function")
        name = function.name if has_text(function.name) else latest.function.name
        function = Function(name, (latest.function.arguments or "") + (function.arguments or ""))
    return [*calls[:-1], Call(id=latest.id, function=function)]
