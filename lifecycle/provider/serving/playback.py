"""A reply in real time: a stall really waits, a hang really hangs, and a reset is a TCP reset."""

import asyncio
import socket
import struct
import sys
from collections.abc import Awaitable, Callable
from time import monotonic

from aiohttp import web

from lifecycle.provider.script import KEEP_ALIVE, Reply

# Called before each frame of a stream. It returns when that frame may go.
Pace = Callable[[], Awaitable[object]]

_KEEP_ALIVE_EVERY = 1.0
_BEFORE_RESET = 0.1  # a reset discards what the client has not read yet
_NO_LINGER = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)


def at_once(reply: Reply, pace: Pace | None) -> web.Response | None:
    """The whole response, if nothing in it has to wait."""
    if reply.ending != "complete" or reply.exchange.stalled or (pace and reply.exchange.stream):
        return None
    body = b"".join(map(reply.send, reply.frames))
    return web.Response(status=reply.status or 200, body=body, headers={"Content-Type": reply.content_type})


async def play(
    reply: Reply, pace: Pace | None, request: web.BaseRequest, patience: float
) -> web.StreamResponse:
    """Raises `TimeoutError` if the client does not read for `patience` seconds."""

    async def write(data: bytes) -> None:
        async with asyncio.timeout(patience):
            await response.write(data)

    exchange, frames = reply.exchange, reply.frames
    response = web.StreamResponse(status=reply.status or 200, headers={"Content-Type": reply.content_type})
    if frames and frames[0] is KEEP_ALIVE[exchange.stream]:
        await response.prepare(request)
        until = monotonic() + exchange.stalled
        while (left := until - monotonic()) > 0:
            await write(frames[0].data)
            await asyncio.sleep(min(left, _KEEP_ALIVE_EVERY))
    else:
        await asyncio.sleep(exchange.stalled)
    if reply.status is not None:
        await response.prepare(request)
        for frame in frames:
            if pace and exchange.stream:
                await pace()
            await write(reply.send(frame))
    if reply.ending == "hang":
        await asyncio.Event().wait()
    elif reply.ending != "complete":
        await asyncio.sleep(_BEFORE_RESET)
        reply.break_off()
        if request.transport:
            reset(request.transport)
    return response


def reset(transport: asyncio.Transport) -> None:
    if not transport.is_closing():
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER)
    transport.abort()
