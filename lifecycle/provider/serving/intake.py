"""Reads a chat request from a client that we do not control."""

from typing import Any

import msgspec

from lifecycle.core.wire import CompletionRequest

_ROLES = ("system", "user", "assistant", "tool")
_SHORTEST_KEY = 16  # below this it is a stand-in such as "test", which a prompt may well hold


class Refusal(Exception):
    """A request that gets a 4xx."""

    def __init__(self, status: int, problem: str) -> None:
        super().__init__(problem)
        self.status = status


class _Request(CompletionRequest):
    stream_options: dict[str, Any] | None = None


_decode = msgspec.json.Decoder(_Request).decode


def chat_request(body: bytes, authorization: str) -> CompletionRequest:
    """Every content comes out as text or None. The client's key is blanked, should the body repeat it."""
    key = authorization.rpartition(" ")[2]
    if len(key) >= _SHORTEST_KEY and key.isascii():
        body = body.replace(key.encode(), b"[key]")
    try:
        request = _decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(400, f"The body is not a chat request: {error}") from None
    if not request.model:
        raise Refusal(400, '"model" is required')
    if not request.messages:
        raise Refusal(400, '"messages" must hold at least one message')
    if request.stream_options is not None and not request.stream:
        raise Refusal(400, '"stream_options" needs "stream": true')
    for at, message in enumerate(request.messages):
        if message.role not in _ROLES:
            raise Refusal(400, f"The role of message {at} must be one of {', '.join(_ROLES)}")
        if not (isinstance(message.content, str) or (message.content is None and message.role != "user")):
            message.content = _joined(message.content, at)
    return request


def _joined(parts: Any, at: int) -> str:
    if not (isinstance(parts, list) and all(isinstance(part, dict) for part in parts)):
        raise Refusal(400, f"The content of message {at} must be text, or a list of parts")
    return "".join(part["text"] for part in parts if isinstance(part.get("text"), str))
