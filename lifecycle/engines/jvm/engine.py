"""Runs a lab on the released jars."""

import asyncio
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import msgspec

from lifecycle.core.errors import Skipped
from lifecycle.engines import EngineName
from lifecycle.engines.databases import Databases
from lifecycle.engines.jvm import build
from lifecycle.engines.jvm.plan import Result, history_of, plan_of
from lifecycle.engines.jvm.process import Process
from lifecycle.lab.history import History
from lifecycle.lab.schema import Framework, Java, Lab
from lifecycle.provider.on_socket import OnSocket
from lifecycle.provider.script import Provider

_decode = msgspec.json.Decoder(Result).decode


class Jvm:
    """One JVM for each framework serves all labs. Each is built and started when a lab first needs it.

    Without `paced`, the provider sends each stream at once, and a reset or a cancel races with it.
    A lab counts as hung after `patience` seconds in which nothing happens.
    """

    name: EngineName = "jvm"

    def __init__(
        self,
        databases: Databases | None = None,
        classpath: str | None = None,
        *,
        paced: bool = True,
        patience: float = 30,
    ) -> None:
        self._java = build.tool("java")
        self._databases = databases or Databases()
        self._classpath, self._paced, self._patience = classpath, paced, patience
        self._processes: dict[Framework, Process] = {}
        self._scratch = tempfile.TemporaryDirectory(prefix="lifecycle-")
        self._loop = asyncio.Runner()
        self._provider = OnSocket()
        self._url = self._loop.run(self._provider.start())

    def run(self, lab: Lab) -> History:
        server = self._databases.server_for(lab)
        own = [advisor.class_ for advisor in lab.all_advisors() if isinstance(advisor, Java)]
        if own and not self._classpath:
            raise Skipped(f"it needs --classpath, with the class {own[0]}")
        plan = plan_of(lab, paced=self._paced) | {"provider": self._url, "jdbc": server and server.jdbc()}
        self._provider.load(Provider(lab), patient=bool(own))
        result = bytes(self._ask(lab.framework, {"op": "run", **plan}))
        # The port is chance, and error messages quote it.
        return history_of(_decode(result.replace(self._url.encode(), b"http://127.0.0.1")), self._provider)

    def classes(self, framework: Framework = "spring-ai") -> list[str]:
        """The binary name of every class in the framework's own jars, such as `a.b.Outer$Inner`."""
        names = []
        for jar in sorted((build.built(framework) / "dependency").glob(f"{framework}*.jar")):
            with zipfile.ZipFile(jar) as archive:
                names += [name for name in archive.namelist() if name.endswith(".class")]
        return [name.removesuffix(".class").replace("/", ".") for name in names]

    def reflect(
        self, names: list[str], framework: Framework = "spring-ai"
    ) -> dict[str, list[dict[str, Any]]]:
        """The types that have each simple name: their `name`, `supertypes` and public `methods`."""
        declared = self.classes(framework)
        wanted = {
            name: [full for full in declared if full.endswith((f".{name}", f"${name}"))] for name in names
        }
        found = self._ask(framework, {"op": "reflect", "classes": wanted})
        return msgspec.json.decode(found, type=dict[str, list[dict[str, Any]]])

    def close(self) -> None:
        with self._loop, self._scratch:
            for process in self._processes.values():
                self._loop.run(process.stop())
            self._loop.run(self._provider.stop())

    def _ask(self, framework: Framework, request: dict[str, Any]) -> msgspec.Raw:
        if framework not in self._processes:
            scratch = Path(self._scratch.name, framework)
            scratch.mkdir(exist_ok=True)
            own = self._classpath if framework == "spring-ai" else None
            classpath = build.classpath(build.built(framework), own, scratch)
            self._processes[framework] = Process(self._java, classpath, scratch / "log", self._patience)
        return self._loop.run(self._processes[framework].ask(request, self._provider.acknowledge))
