"""One JVM, and its protocol: a JSON object a line. `Harness.java` is the other end."""

import asyncio
import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from lifecycle.core.errors import Aborted

# Labs are short, so quick start-up is worth more than the optimising compiler.
# The properties make the jars write the same text on every machine.
_FLAGS = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Dfile.encoding=UTF-8", "-Dline.separator=\n")
_MAX_LINE = 2**31


class _Line(Struct):
    """An acknowledgement, a result, a reason to give up, or just a sign of life."""

    exchange: int | None = None
    bytes: int = 0
    result: Raw = Raw()
    aborted: str | None = None
    fatal: bool = False


_decode = msgspec.json.Decoder(_Line).decode


class Process:
    """Starts on first use, and again after a lab has taken it down."""

    def __init__(self, java: str, classpath: str, log: Path, patience: float) -> None:
        self._command = (java, *_FLAGS, "-cp", classpath, "harness.Main")
        self._log, self._patience = log, patience
        self._jvm: asyncio.subprocess.Process | None = None

    async def ask(self, request: dict[str, Any], acknowledge: Callable[[int, int], None]) -> Raw:
        # A JVM that has only just started is slow for other reasons than the lab.
        patience = self._patience if self._jvm else self._patience + 30
        try:
            await self._send(request)
            while not (line := await self._receive(patience)).result and line.aborted is None:
                patience = self._patience
                if line.exchange is not None:
                    acknowledge(line.exchange, line.bytes)
        except TimeoutError:
            where = await self._where()
            await self.stop()
            raise Aborted(f"it hung: nothing happened for {self._patience:g} s{where}") from None
        except BaseException:
            await self.stop()
            raise
        if line.fatal:
            await self.stop()
        if line.aborted is not None:
            raise Aborted(line.aborted)
        return line.result

    async def stop(self) -> None:
        jvm, self._jvm = self._jvm, None
        if jvm:
            with contextlib.suppress(ProcessLookupError):
                jvm.kill()
            await jvm.communicate(b"")

    async def _send(self, request: dict[str, Any]) -> None:
        if not self._jvm:
            pipe = asyncio.subprocess.PIPE
            with self._log.open("wb") as log:
                self._jvm = await asyncio.create_subprocess_exec(
                    *self._command, stdin=pipe, stdout=pipe, stderr=log, limit=_MAX_LINE
                )
        assert self._jvm.stdin
        self._jvm.stdin.write(msgspec.json.encode(request) + b"\n")

    async def _receive(self, patience: float) -> _Line:
        assert self._jvm
        assert self._jvm.stdout
        async with asyncio.timeout(patience):
            # The JVM itself prints some warnings and crash reports on standard output.
            noise = b""
            while (data := await self._jvm.stdout.readline()) and not data.startswith(b"{"):
                noise += data
            if data.endswith(b"\n"):
                return _decode(data)
            status = await self._jvm.wait()
        said = (noise + self._log.read_bytes()).decode(errors="replace").strip()[-500:]
        raise Aborted(f"the JVM ended with status {status}" + (f": {said}" if said else ""))

    async def _where(self) -> str:
        with contextlib.suppress(TimeoutError, Aborted):
            await self._send({"op": "where"})
            frames = (await self._receive(5)).aborted
            return f", in {frames}" if frames else ", while waiting for a stream"
        return ""
