"""Chat messages, as the chain, the stores and the provider all see them."""

from typing import Literal

from msgspec import Struct

Role = Literal["system", "user", "assistant", "tool"]


class ToolCall(Struct, frozen=True):
    id: str | None = None
    name: str | None = None
    arguments: str | None = None


class ToolResult(Struct, frozen=True):
    id: str | None = None
    name: str | None = None
    text: str = ""


class Message(Struct, frozen=True):
    role: Role
    text: str | None = None
    reasoning: str | None = None
    calls: tuple[ToolCall, ...] = ()
    results: tuple[ToolResult, ...] = ()

    @property
    def is_answer(self) -> bool:
        return self.role == "assistant" and not self.calls


Messages = tuple[Message, ...]


class Usage(Struct, frozen=True):
    prompt: int = 0
    completion: int = 0
    total: int = 0


def system(text: str) -> Message:
    return Message("system", text)


def user(text: str) -> Message:
    return Message("user", text)


def assistant(text: str | None) -> Message:
    return Message("assistant", text)


def tool_results(*results: ToolResult) -> Message:
    return Message("tool", "", results=results)
