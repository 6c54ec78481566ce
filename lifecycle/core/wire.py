"""The JSON of DeepSeek's chat completions. Every field is optional, as it is for Jackson."""

import re
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Struct

from lifecycle.core.errors import JavaError, Unmodelled
from lifecycle.core.java import read_json

T = TypeVar("T")
Int = Annotated[int, msgspec.Meta(ge=-(2**31), le=2**31 - 1)]
_SHAPE_MISMATCH = re.compile(
    r"Expected `(object|array)[^`]*`, got `(?!object|null)|Expected `(?!array).*got `(object|array)`"
)


class Function(Struct, omit_defaults=True):
    name: str | None = None
    arguments: str | None = None
    description: str | None = None
    parameters: dict[str, Any] | None = None


class Call(Struct, omit_defaults=True):
    """A tool call, a fragment of one, or a tool on offer."""

    index: Int | None = None
    id: str | None = None
    type: str | None = None
    function: Function | None = None


class WireMessage(Struct, omit_defaults=True):
    role: str | None = None
    content: Any = None
    reasoning_content: str | None = None
    tool_calls: list[Call] | None = None
    tool_call_id: str | None = None
    name: str | None = None


class Choice(Struct, omit_defaults=True):
    index: Int | None = None
    message: WireMessage | None = None
    delta: WireMessage | None = None
    finish_reason: str | None = None


class WireUsage(Struct, omit_defaults=True):
    prompt_tokens: Int | None = None
    completion_tokens: Int | None = None
    total_tokens: Int | None = None


class Completion(Struct, omit_defaults=True):
    """A whole response, or one chunk of a stream."""

    id: str | None = None
    object: str | None = None
    created: int | None = None
    model: str | None = None
    choices: list[Choice] | None = None
    usage: WireUsage | None = None


class CompletionRequest(Struct, omit_defaults=True):
    messages: list[WireMessage]
    model: str | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    top_p: float | None = None
    tools: list[Call] | None = None
    stream: bool | None = None


def read_wire(text: str, target: type[T]) -> T | None:
    """Bind a body or a chunk as Jackson does."""
    try:
        return msgspec.json.decode(text, type=target)
    except msgspec.DecodeError:
        value = read_json(text)
    try:
        return None if value is None else msgspec.convert(value, target)
    except msgspec.ValidationError as error:
        # Some of the mappers take an empty string for a missing object.
        if _SHAPE_MISMATCH.match(str(error)) and not ("got `str`" in str(error) and '""' in text):
            raise JavaError("MismatchedInputException", str(error)) from None
        raise Unmodelled(f"how Jackson coerces this reply ({error})") from None
