"""The provider as an httpx transport. A frame is sent only when the client pulls it."""

from collections.abc import Callable, Iterator

import httpx
import respx
from respx.models import SideEffectError

from lifecycle.core.http import PATH
from lifecycle.provider.script import Reply


class InProcess(httpx.BaseTransport):
    def __init__(self, answer: Callable[[bytes], Reply]) -> None:
        self._answer = answer
        self._route = respx.Route(method="POST", path=PATH).mock(side_effect=self._respond)

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        # A route without a router keeps no log of calls, which the history would only repeat.
        try:
            response = self._route.match(request)
        except SideEffectError as error:
            raise error.origin from None
        return response if isinstance(response, httpx.Response) else httpx.Response(404)

    def _respond(self, request: httpx.Request) -> httpx.Response:
        reply = self._answer(request.read())
        if reply.status is None:
            _break_off(reply)
        headers = {"content-type": reply.content_type}
        return httpx.Response(reply.status or 0, headers=headers, stream=_Body(reply), request=request)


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
