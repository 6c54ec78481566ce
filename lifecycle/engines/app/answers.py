"""What an application's response says. Where its text lies is learnt from a healthy turn."""

from collections.abc import Iterator
from typing import Any

import httpx
import msgspec
from httpx_sse import EventSource
from msgspec import Struct, field

_Path = tuple[str | int, ...]


class Received(Struct):
    """A response, as far as it has come."""

    status: int | None = None
    content_type: str = ""
    body: bytearray = field(default_factory=bytearray)
    broke: str | None = None  # how the connection failed

    def pieces(self) -> list[tuple[str, str]]:
        """Each event's name and data. A body that is no stream is one piece."""
        response = httpx.Response(200, headers={"content-type": self.content_type}, content=bytes(self.body))
        if "text/event-stream" in self.content_type:
            return [(event.event, event.data) for event in EventSource(response).iter_sse()]
        by_line = "ndjson" in self.content_type or "jsonl" in self.content_type
        return [("", data) for data in (response.text.split("\n") if by_line else [response.text])]

    def failure(self, marker: str | None) -> str | None:
        """Why the caller would take this for an error. Nothing of the body is quoted."""
        if self.status is not None and self.status >= 300:
            return f"HTTP {self.status}"
        if self.broke:
            return self.broke
        for event, data in self.pieces():
            if event == "error" or _at(_json(data), ("error",)) or (marker and marker in data):
                return f"an error inside HTTP {self.status}"
        return None


class Shape(Struct, frozen=True):
    """The events that carry the answer, and its place in them if they are JSON."""

    event: str
    path: _Path | None

    def text(self, received: Received) -> str:
        if (received.status or 0) >= 300:
            return ""
        pieces = [data for event, data in received.pieces() if event == self.event and data != "[DONE]"]
        texts = pieces if self.path is None else [_at(_json(data), self.path) for data in pieces]
        return "".join(text for text in texts if isinstance(text, str))


def shape_of(received: Received, chunks: list[str]) -> Shape | None:
    """The shape that gives back this answer, which the provider has just sent."""
    for event, data in received.pieces():
        for path in (*_paths(_json(data), chunks[0]), None) if chunks[0] in data else ():
            if "".join(chunks) in (shape := Shape(event, path)).text(received):
                return shape
    return None


def _json(data: str) -> Any:
    try:
        return msgspec.json.decode(data)
    except (msgspec.DecodeError, RecursionError):
        return None


def _paths(value: Any, text: str, path: _Path = ()) -> Iterator[_Path]:
    if isinstance(value, str) and text in value:
        yield path
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _paths(item, text, (*path, key))


def _at(value: Any, path: _Path) -> Any:
    try:
        for key in path:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value
