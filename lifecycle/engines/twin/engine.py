"""Runs a lab on the twin."""

from collections.abc import Callable
from typing import Protocol

import httpx

from lifecycle.chain.memory.window import Repository
from lifecycle.core.errors import Aborted
from lifecycle.core.events import AnyEvent, Site
from lifecycle.core.hook import Scope
from lifecycle.engines import EngineName
from lifecycle.engines.databases import Databases
from lifecycle.engines.twin.application import Application
from lifecycle.engines.twin.baton import Baton
from lifecycle.engines.twin.director import Director
from lifecycle.engines.twin.stores import Stores
from lifecycle.lab.directions import batches, cues
from lifecycle.lab.history import History
from lifecycle.lab.schema import Framework, Lab
from lifecycle.provider.in_process import InProcess
from lifecycle.provider.script import Provider, Reply


class _Application(Protocol):
    def play(self, index: int, scope: Scope) -> None: ...


def _ai_service(lab: Lab, http: httpx.BaseTransport, _: object) -> _Application:
    from lifecycle.engines.twin.ai_service import ServiceApplication

    return ServiceApplication(lab, http)


_APPLICATIONS: dict[
    Framework, Callable[[Lab, httpx.BaseTransport, Callable[[], Repository]], _Application]
] = {
    "spring-ai": Application,
    "langchain4j": _ai_service,
}


class Twin:
    """Runs one lab at a time. For parallel work, give each worker its own."""

    name: EngineName = "twin"

    def __init__(
        self, databases: Databases | None = None, provider: Callable[[Lab], Provider] = Provider
    ) -> None:
        self._new_provider = provider
        self._databases = databases or Databases()
        self._stores = Stores(self._databases)
        self._http = InProcess(self._answer)
        self._provider = Provider(Lab())
        self._running: Director | None = None

    def run(self, lab: Lab) -> History:
        self._databases.server_for(lab)
        self._provider, self._running = self._new_provider(lab), None
        events: list[AnyEvent] = []
        baton: Baton | None = None
        missed: list[int] = []

        def pause(director: Director, site: Site) -> None:
            if baton:
                baton.reach(director.index, site.name)
            self._running = director

        def play(index: int) -> None:
            self._running = directors[index]
            application.play(index, Scope(directors[index]))

        def database_up() -> bool:
            return self._running is None or self._running.database_up

        directors = [Director(index, turn, events, pause) for index, turn in enumerate(lab.turns)]
        application = _APPLICATIONS[lab.framework](
            lab, self._http, lambda: self._stores.fresh(lab, database_up)
        )
        schedule = cues(lab)
        try:
            for batch in batches(lab):
                baton = Baton(schedule, batch) if schedule and schedule[0].turn in batch else None
                if baton:
                    baton.run(play)
                    missed = baton.missed
                else:
                    play(batch[0])
        except RecursionError:
            raise Aborted("the chain is nested too deeply for the twin; use --engine jvm") from None
        return History(events=events, spans=lambda turn: directors[turn].spans, missed_cues=missed)

    def close(self) -> None:
        self._http.close()
        self._stores.close()

    def _answer(self, body: bytes) -> Reply:
        # In process, a request is handled on the thread that holds the baton, so that turn is its sender.
        assert self._running
        reply = self._provider.answer(self._running.index, body)
        self._running.report(reply.exchange)
        return reply
