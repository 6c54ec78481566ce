"""Runs `lifecycle serve` as its own process, as a user does."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx

_PORTS = iter(range(20_000 + os.getpid() % 50 * 200, 32_000))


def free_port():
    """Below the range that outgoing connections draw from, so that it is still free a minute later."""
    for port in _PORTS:
        with socket.socket() as free, suppress(OSError):
            free.bind(("127.0.0.1", port))
            return port
    raise AssertionError("no port is free")


def eventually(check, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Served:
    def __init__(self, process, url):
        self.process, self.url, self.port = process, url, httpx.URL(url).port
        self.http = httpx.Client(base_url=url, trust_env=False, timeout=30)

    def ask(self, *messages, **fields):
        """A text is a question."""
        messages = [{"role": "user", "content": m} if isinstance(m, str) else m for m in messages]
        return self.http.post("/chat/completions", json={"model": "m", "messages": messages, **fields})

    def journal(self, kind="request"):
        return [entry for entry in self.http.get("/journal").json()["entries"] if entry["kind"] == kind]

    def stop(self):
        """Returns the rest of standard output and standard error."""
        self.process.terminate()
        return self.process.stdout.read(), self.process.stderr.read()


@contextmanager
def served(*arguments, port=0):
    command = [sys.executable, "-Xutf8", "-m", "lifecycle", "serve", "--port", port, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(list(map(str, command)), **pipes) as process:
        try:
            first = (process.stderr if "--json" in arguments else process.stdout).readline()
            server = Served(process, re.search(r"http://[\d.:]+\d", first or process.stderr.read())[0])
            with server.http:
                yield server
        finally:
            process.kill()


@contextmanager
def playing(folder, lab, *arguments, port=0):
    (folder / "served.yaml").write_text(lab, "utf-8")
    with served(folder / "served.yaml", *arguments, port=port) as server:
        yield server
