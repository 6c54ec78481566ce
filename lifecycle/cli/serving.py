"""The running `serve` command: the provider, the trace receiver and the display, until a signal comes."""

import asyncio
import contextlib
import os
import signal
import threading

import msgspec
from aiohttp import web

from lifecycle.analysis.journal import Journal
from lifecycle.analysis.traces import Receiver, Request
from lifecycle.core.errors import InputError
from lifecycle.core.text import Lang
from lifecycle.provider.serving.intake import Refusal
from lifecycle.provider.serving.server import listening
from lifecycle.views import journal as view
from lifecycle.views.output import console, print_lines, write_json

_TICK = 0.1
_FLOOD = 200  # entries in a tick. Nobody can read so many, and drawing them would slow the server.
_SPAN_BYTES = 2_000  # roughly, for the journal's bound


class Display(threading.Thread):
    """It has a thread of its own, so that a pipe that nobody reads cannot stall the server."""

    def __init__(self, journal: Journal, lang: Lang, *, verbose: bool, json: bool) -> None:
        super().__init__(daemon=True)
        self.url = ""
        self.closing = threading.Event()
        self.failure: BaseException | None = None
        self._journal, self._lang, self._verbose, self._json = journal, lang, verbose, json
        self._shown = 0

    def run(self) -> None:
        try:
            print_lines(view.greeting(self.url, self._lang), errors=self._json)
            console().file.flush()
            while not self.closing.wait(_TICK):
                self._catch_up()
            self._catch_up()
            print_lines([view.total_line(self._journal, self._lang)], errors=self._json)
        except BaseException as error:
            self.failure = error

    def _catch_up(self) -> None:
        if not (entries := self._journal.since(self._shown)):
            return
        if len(entries) > _FLOOD and not self._json:
            entries = entries[-1:]
        if missed := entries[0].serial - self._shown - 1:
            print_lines([view.missed_line(missed, self._lang)], errors=self._json)
        self._shown = entries[-1].serial
        if self._json:
            write_json(msgspec.json.Encoder().encode_lines(map(view.plain_entry, entries)))
        else:
            print_lines(
                [line for e in entries for line in view.entry_lines(e, self._lang, verbose=self._verbose)]
            )
            console().file.flush()


def serve(journal: Journal, port: int, display: Display) -> None:
    asyncio.run(_serve(journal, port, display))
    display.closing.set()
    display.join(2)
    if display.is_alive():
        os._exit(0)  # it is stuck in a full pipe, and holds the lock that a normal exit needs
    if display.failure:
        raise display.failure


async def _serve(journal: Journal, port: int, display: Display) -> None:
    receiver = Receiver()

    def enter(requests: list[Request]) -> None:
        for request in requests:
            journal.add(request, len(request.steps) * _SPAN_BYTES)

    def traces(request: web.BaseRequest, body: bytes) -> web.Response:
        try:
            enter(receiver.feed(body, request.content_type))
        except InputError as error:
            raise Refusal(400, str(error)) from None
        if "protobuf" in request.content_type:
            return web.Response(content_type="application/x-protobuf")
        return web.json_response({})

    def entries(request: web.BaseRequest, body: bytes) -> web.Response:
        # A web page could otherwise read the prompts, by pointing its own name at this address.
        if request.host.partition(":")[0] not in ("127.0.0.1", "localhost"):
            raise Refusal(403, "Ask for the journal at 127.0.0.1 or localhost")
        data = msgspec.json.encode({"entries": list(map(view.plain_entry, journal.since()))})
        return web.Response(body=data, content_type="application/json")

    routes = {("POST", "/v1/traces"): traces, ("POST", "/api/v2/spans"): traces, ("GET", "/journal"): entries}
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    with contextlib.ExitStack() as handlers:
        for number in (signal.SIGINT, signal.SIGTERM):
            previous = signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
            handlers.callback(signal.signal, number, previous)
        async with listening(journal, port, routes) as display.url:
            display.start()
            while display.is_alive() and not stop.is_set():
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(stop.wait(), 1)
                enter(receiver.flush(everything=stop.is_set()))
