"""The HTTP side: paths, limits, and connections whose client has gone quiet."""

import asyncio
import contextlib
import logging
import math
import os
import traceback
from collections.abc import AsyncIterator, Callable, Mapping
from time import monotonic

from aiohttp import web
from aiohttp.http import HttpProcessingError

from lifecycle.core.errors import InputError
from lifecycle.core.wire import CompletionRequest
from lifecycle.provider.frames import error_frame
from lifecycle.provider.script import Reply
from lifecycle.provider.serving.intake import Refusal, chat_request
from lifecycle.provider.serving.playback import Pace, at_once, play, reset

MAX_REQUEST = 16 * 2**20  # four times a context of a million tokens
PATIENCE = 120.0  # seconds for a client to send its request, read the reply, or reuse its connection

_CHAT = frozenset(f"{base}/chat/completions" for base in ("", "/v1", "/beta"))
# aiohttp logs a bad request with the offending header, which can be the key.
_SILENT = logging.Logger("silent", logging.CRITICAL + 1)

# Another thing that the server offers, by method and path. It may raise `Refusal`.
Routes = Mapping[tuple[str, str], Callable[[web.BaseRequest, bytes], web.Response]]


class Service:
    """Says what to answer, and hears how it went."""

    def answer(self, request: CompletionRequest, size: int) -> tuple[Reply, Pace | None]:
        raise NotImplementedError

    def ended(self, reply: Reply, *, client_left: bool) -> None:
        """Called once for each answer."""

    def refused(self, status: int, problem: str) -> None:
        """A request was not a chat request at all."""


class _Server(web.Server):
    def __init__(self, service: Service, routes: Routes, patience: float) -> None:
        super().__init__(self._handle, handler_cancellation=True, access_log=None, logger=_SILENT)
        self._service, self._routes, self._patience = service, routes, patience
        self._transports: dict[web.RequestHandler, asyncio.Transport] = {}
        self._waiting_since: dict[web.RequestHandler, float] = {}

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        self._transports[handler], self._waiting_since[handler] = transport, monotonic()

    def connection_lost(self, handler: web.RequestHandler, exc: BaseException | None = None) -> None:
        super().connection_lost(handler, exc)
        del self._transports[handler], self._waiting_since[handler]

    async def sweep(self) -> None:
        """One rule covers a client that stalls in its headers, in its body, in reading, or in between."""
        while True:
            await asyncio.sleep(self._patience / 4)
            self.drop(monotonic() - self._patience)

    def drop(self, before: float) -> None:
        for handler, since in self._waiting_since.items():
            if since <= before:
                reset(self._transports[handler])

    def _wait_from(self, request: web.BaseRequest, time: float) -> None:
        if request.protocol in self._waiting_since:
            self._waiting_since[request.protocol] = time

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        self._wait_from(request, monotonic())
        try:
            if request.method == "POST" and request.path in _CHAT:
                return await self._chat(request, await _body(request))
            if route := self._routes.get((request.method, request.path)):
                return route(request, await _body(request))
            place = f"{request.method} {request.path[:100]}"
            raise Refusal(405 if request.path in _CHAT else 404, f"No {place} here. POST /chat/completions")
        except Refusal as refusal:
            self._service.refused(refusal.status, str(refusal))
            body = error_frame(str(refusal)).data
            return web.Response(status=refusal.status, body=body, content_type="application/json")
        except ConnectionError:
            raise
        except Exception:
            traceback.print_exc()  # a bug of ours; the client gets a 500
            raise

    async def _chat(self, request: web.BaseRequest, body: bytes) -> web.StreamResponse:
        asked = chat_request(body, request.headers.get("Authorization", ""))
        reply, pace = self._service.answer(asked, len(body))
        response: web.StreamResponse | None = at_once(reply, pace)
        try:
            if response is None:
                self._wait_from(request, math.inf)  # from here on, the silence is ours
                response = await play(reply, pace, request, self._patience)
                self._wait_from(request, monotonic())
        except TimeoutError:
            reset(self._transports[request.protocol])
            raise ConnectionResetError from None
        finally:
            self._service.ended(reply, client_left=response is None)
        return response


async def _body(request: web.BaseRequest) -> bytes:
    too_large = (request.content_length or 0) > MAX_REQUEST
    if "Expect" in request.headers and not too_large:
        await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
    parts, size, content = [], 0, request.content
    try:
        while not (too_large or content.at_eof()):
            parts.append(await content.readany())
            too_large = (size := size + len(parts[-1])) > MAX_REQUEST
    except (web.RequestPayloadError, HttpProcessingError):
        raise Refusal(400, "The body does not match its encoding") from None
    if too_large:
        raise Refusal(413, f"A request may hold at most {MAX_REQUEST // 2**20} MiB")
    return b"".join(parts)


@contextlib.asynccontextmanager
async def listening(
    service: Service, port: int, routes: Routes | None = None, patience: float = PATIENCE
) -> AsyncIterator[str]:
    """Serves on loopback, and yields the base URL. Port 0 is any free port."""
    server = _Server(service, routes or {}, patience)
    try:
        listener = await asyncio.get_running_loop().create_server(server, "127.0.0.1", port, backlog=1024)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise InputError(f"cannot listen on port {port}: {reason}. Free it, or choose another.") from None
    sweeper = asyncio.create_task(server.sweep())
    try:
        yield f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    finally:
        sweeper.cancel()
        listener.close()
        server.drop(math.inf)
        await server.shutdown(1)
