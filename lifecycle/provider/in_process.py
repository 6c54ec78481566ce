"""The provider behind an httpx client. A frame is sent only when the client pulls it."""

from collections.abc import Callable, Iterator
from typing import Any

import httpx

from lifecycle.provider.script import Reply

BASE_URL = "http://deepseek.invalid"


class InProcess(httpx.Client):
    """Skips cookies, redirects and authentication: Java's clients do none, and they took a third of a lab."""

    def __init__(self, answer: Callable[[bytes], Reply]) -> None:
        super().__init__(base_url=BASE_URL, transport=httpx.BaseTransport(), trust_env=False)
        self._answer = answer

    def build_request(self, method: str, url: httpx.URL | str, **parts: Any) -> httpx.Request:
        return httpx.Request(method, url, stream=httpx.ByteStream(parts["content"]))

    def send(self, request: httpx.Request, **_: Any) -> httpx.Response:
        reply = self._answer(request.read())
        if reply.status is None:
            _break_off(reply)
        headers = {"content-type": reply.content_type}
        response = httpx.Response(reply.status or 0, headers=headers, stream=_Body(reply), request=request)
        response.encoding = "utf-8"
        return response


class _Body(httpx.SyncByteStream):
    def __init__(self, reply: Reply) -> None:
        self._reply = reply

    def __iter__(self) -> Iterator[bytes]:
        yield from map(self._reply.send, self._reply.frames)
        if self._reply.ending != "complete":
            _break_off(self._reply)


def _break_off(reply: Reply) -> None:
    reply.break_off()
    raise httpx.ReadTimeout("timed out") if reply.ending == "timeout" else httpx.ReadError("connection reset")
