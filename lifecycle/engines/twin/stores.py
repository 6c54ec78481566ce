"""The twin's repositories: a map for each instance, or one table."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from lifecycle.chain.memory.window import InMemoryRepository, Repository
from lifecycle.core.errors import Aborted, JavaError
from lifecycle.core.hook import Scope
from lifecycle.engines.databases import Databases
from lifecycle.lab.directions import initial_memory
from lifecycle.lab.schema import Lab

if TYPE_CHECKING:
    import sqlalchemy as sa


class Stores:
    def __init__(self, databases: Databases) -> None:
        self._databases = databases
        self._embedded: sa.Engine | None = None
        self._prepared: set[sa.Engine] = set()

    def fresh(self, lab: Lab, reachable: Callable[[], bool]) -> Repository:
        """A repository that holds the lab's initial messages and nothing else."""
        repository = self._table(lab, reachable) if lab.memory.store == "sql" else InMemoryRepository()
        try:
            for conversation, messages in initial_memory(lab).items():
                repository.save(conversation, messages, Scope())
        except JavaError as error:
            raise Aborted(f'the store refuses "memory.initial": {error}') from None
        return repository

    def _table(self, lab: Lab, reachable: Callable[[], bool]) -> Repository:
        import sqlalchemy as sa

        from lifecycle.chain.memory.sql import TABLE, SqlRepository

        if server := self._databases.server_for(lab):
            engine = server.engine
        else:
            # One connection serves every thread: turns run one at a time.
            engine = self._embedded = self._embedded or sa.create_engine(
                "sqlite://", poolclass=sa.StaticPool, connect_args={"check_same_thread": False}
            )
        with engine.begin() as connection:
            if engine in self._prepared:
                connection.execute(TABLE.delete())
            else:
                TABLE.create(connection)
                self._prepared.add(engine)
        return SqlRepository(engine, lab.memory.variant, reachable)

    def close(self) -> None:
        if self._embedded:
            self._embedded.dispose()
