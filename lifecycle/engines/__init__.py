"""Engines run a lab and return its history. They judge nothing."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Literal, Protocol

from lifecycle.engines.databases import Databases
from lifecycle.lab.history import History
from lifecycle.lab.schema import Lab

EngineName = Literal["twin", "jvm"]


class Engine(Protocol):
    name: EngineName

    def run(self, lab: Lab) -> History:
        """Raises `Skipped` if this engine cannot run the lab, and `Aborted` if the run did not end."""

    def close(self) -> None: ...


@contextmanager
def open_engine(
    name: EngineName = "twin", *, databases: Sequence[str] = (), classpath: str | None = None
) -> Iterator[Engine]:
    """`databases` are URLs for the `sql` store. `classpath` holds the classes of `java` advisors."""
    engine: Engine
    with closing(Databases(databases)) as servers:
        if name == "jvm":
            from lifecycle.engines.jvm.engine import Jvm

            engine = Jvm(servers, classpath)
        else:
            from lifecycle.engines.twin.engine import Twin

            engine = Twin(servers)
        with closing(engine):
            yield engine
