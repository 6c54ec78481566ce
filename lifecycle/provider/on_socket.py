"""The provider on a loopback socket, for the Java harness."""

import asyncio
import contextlib
import json
from collections import defaultdict

from aiohttp import web

from lifecycle.core.events import Exchange
from lifecycle.provider.frames import DONE
from lifecycle.provider.script import TURN_HEADER, Provider, Reply

_MAX_REQUEST = 256 * 2**20


class _Reader:
    """How much of one reply the client has dealt with."""

    def __init__(self) -> None:
        self.bytes = -1
        self.moved = asyncio.Event()

    async def caught_up(self, sent: int) -> None:
        while self.bytes < sent:
            self.moved.clear()
            await self.moved.wait()


class OnSocket:
    """Sends a stream in lockstep with its reader, so that a reset or a cancel never races with a chunk.

    The harness numbers each request (`x-lab-exchange`), and acknowledges bytes once its chain is idle.
    """

    def __init__(self) -> None:
        self._provider: Provider | None = None
        self._replies: dict[int, Reply] = {}
        self._readers: defaultdict[int, _Reader] = defaultdict(_Reader)
        self._playing: set[asyncio.Task[object]] = set()
        self._patient = False

    async def start(self) -> str:
        self._runner = web.ServerRunner(web.Server(self._handle, access_log=None), shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def stop(self) -> None:
        self.load(None)
        await self._runner.cleanup()

    def load(self, provider: Provider | None, *, patient: bool = False) -> None:
        """Play another lab. A patient provider really hangs, for advisors that bring their own timeout."""
        for task in self._playing:
            task.cancel()
        self._provider, self._patient = provider, patient
        self._replies.clear()
        self._readers.clear()

    def acknowledge(self, exchange: int, count: int) -> None:
        reader = self._readers[exchange]
        reader.bytes = count
        reader.moved.set()

    def exchange(self, number: int) -> Exchange | None:
        return self._replies[number].exchange if number in self._replies else None

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        provider, headers = self._provider, request.headers
        if provider is None or TURN_HEADER not in headers:
            return web.Response(status=404)
        number = int(headers["x-lab-exchange"])
        body = await request.clone(client_max_size=_MAX_REQUEST).read()
        if b"\\uD" in body:
            # Java can cut an emoji in half, as a validation error does. The harness too writes a half as "?".
            body = json.dumps(json.loads(body), ensure_ascii=False).encode(errors="replace")
        if number not in self._replies:
            self._replies[number] = provider.answer(int(headers[TURN_HEADER]), body)
        reply = self._replies[number]
        if reply.ending == "timeout" and "x-lab-timed" not in headers:
            # The harness repeats the request with a short real timeout, which stands for the lab's long one.
            # If headers are to be sent, they must have time to arrive.
            return web.Response(status=204, headers={"x-lab-stalls": "400" if reply.status else "20"})
        paced = "x-lab-paced" in headers
        if reply.ending == "complete" and not (paced and reply.exchange.stream and reply.status == 200):
            data = b"".join(map(reply.send, reply.frames))
            return web.Response(status=reply.status or 200, body=data, content_type=reply.content_type)
        task = asyncio.current_task()
        assert task
        self._playing.add(task)
        task.add_done_callback(self._playing.discard)
        response = web.StreamResponse(
            status=reply.status or 200, headers={"content-type": reply.content_type}
        )
        with contextlib.suppress(ConnectionError):  # the client left
            await self._play(reply, request, response, self._readers[number] if paced else None)
        return response

    async def _play(
        self, reply: Reply, request: web.BaseRequest, response: web.StreamResponse, reader: _Reader | None
    ) -> None:
        if reply.status is not None:
            await response.prepare(request)
            sent = 0
            for frame in reply.frames:
                # With the end of the body in the same write, the client keeps its connection.
                if frame.data == DONE and frame is reply.frames[-1] and reply.ending == "complete":
                    await response.write_eof(DONE)
                    return
                await response.write(reply.send(frame))
                sent += len(frame.data)
                if reader:
                    await reader.caught_up(sent)
            if reply.ending == "complete":
                await response.write_eof()
                return
            if reader:
                await reader.caught_up(sent)
        if reply.ending == "timeout":
            reply.break_off()
        if reply.ending == "timeout" or (reply.ending == "hang" and self._patient):
            await asyncio.Event().wait()
        reply.break_off()
        if request.transport:
            request.transport.close()
