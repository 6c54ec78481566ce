"""`lifecycle serve` beside llmock, in requests a second. It needs the `bench` extra.

python benchmarks/serve.py [SECONDS]

Each server is one process. Ours applies its rules and shows the requests; llmock has its log turned off.
The same client keeps 32 connections busy with a 12-message request, and the servers take turns.
"""

import asyncio
import json
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

CONNECTIONS, ROUNDS = 32, 11
HISTORY = [
    {"role": ("user", "assistant")[at % 2], "content": f"Message {at}: " + "lorem ipsum " * 8}
    for at in range(11)
]
SERVERS = {
    "lifecycle": ["serve"],
    "llmock": ["serve", "--log-level", "error", "--response-style", "hello"],
}


@contextmanager
def running(name):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name(name), *SERVERS[name], "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield port
        finally:
            server.terminate()


class Caller(asyncio.Protocol):
    """Asks again as soon as a response is whole. An HTTP library would be slower than the server."""

    def __init__(self, request, proof):
        self.request, self.proof, self.received, self.good, self.bad = request, proof, b"", 0, 0

    def connection_made(self, transport):
        self.transport = transport
        transport.write(self.request)

    def data_received(self, data):
        self.received += data
        head, blank, body = self.received.partition(b"\r\n\r\n")
        length = head.lower().partition(b"content-length: ")[2].partition(b"\r")[0]
        if blank and (len(body) == int(length) if length else body.endswith(b"0\r\n\r\n")):
            good = head.startswith(b"HTTP/1.1 200") and self.proof in body
            self.good, self.bad, self.received = self.good + good, self.bad + (not good), b""
            self.transport.write(self.request)


async def rate(port, stream, seconds):
    messages = [{"role": "system", "content": "Be brief."}, *HISTORY]
    body = json.dumps({"model": "deepseek-chat", "messages": messages, "stream": stream})
    request = (
        "POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer 0123456789abcdef\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    ).encode()
    callers = [Caller(request, b"[DONE]" if stream else b'"finish_reason"') for _ in range(CONNECTIONS)]
    began = time.perf_counter()
    for caller in callers:
        await asyncio.get_running_loop().create_connection(lambda c=caller: c, "127.0.0.1", port)
    await asyncio.sleep(seconds)
    for caller in callers:
        caller.transport.abort()
    assert not any(caller.bad for caller in callers), "a response was not a completion"
    return sum(caller.good for caller in callers) / (time.perf_counter() - began)


def main(seconds=0.5):
    if not find_spec("llmock"):
        print("serve: skipped, since llmock is missing. Install the `bench` extra.")
        return
    with running("lifecycle") as ours, running("llmock") as theirs:
        for mode in ("call", "stream"):
            rounds = [
                [asyncio.run(rate(port, mode == "stream", seconds)) for port in (ours, theirs)]
                for _ in range(1 + ROUNDS)
            ]
            we, they = map(statistics.median, zip(*rounds[1:], strict=True))  # the first warms up
            print(f"serve, {mode}: {we:,.0f} requests/s, llmock {they:,.0f}: {we / they:.1f} times as many")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
