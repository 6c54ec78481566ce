"""Engines run a lab and return its history. They judge nothing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Literal, Protocol, get_args

from lifecycle.core.errors import InputError
from lifecycle.core.paths import Paths, several
from lifecycle.engines.databases import Databases
from lifecycle.lab.history import History
from lifecycle.lab.schema import Lab

EngineName = Literal["twin", "jvm"]
DEEPSEEK = "https://api.deepseek.com"


class Engine(Protocol):
    name: EngineName

    def run(self, lab: Lab) -> History:
        """Raises `Skipped` if this engine cannot run the lab, and `Aborted` if the run did not end."""

    def close(self) -> None: ...


@contextmanager
def open_engine(
    name: EngineName = "twin",
    *,
    databases: Sequence[str] = (),
    classpath: Paths | None = None,
    live: str | None = None,
) -> Iterator[Engine]:
    """`databases` are URLs for the `sql` store. `classpath` holds the classes of `java` advisors.

    With `live`, a base URL, turns that have no script go there, with the key in DEEPSEEK_API_KEY.
    """
    if name not in get_args(EngineName):
        raise InputError(f'There is no engine "{name}". Choose "twin" or "jvm".')
    engine: Engine
    with ExitStack() as opened:
        servers = opened.enter_context(closing(Databases(databases)))
        if name == "jvm":
            if live is not None:
                raise InputError("--live runs on the twin. Leave out --engine jvm.")
            from lifecycle.engines.jvm.engine import Jvm

            engine = Jvm(servers, os.pathsep.join(map(str, several(classpath or ()))))
        else:
            from lifecycle.engines.twin.engine import Twin

            if live is None:
                engine = Twin(servers)
            else:
                from lifecycle.engines.live import Endpoint

                engine = Twin(servers, provider=opened.enter_context(closing(Endpoint(live))).provider)
        yield opened.enter_context(closing(engine))
