"""Which database a lab's `sql` store runs on. SQLAlchemy is loaded only if a URL is given."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from lifecycle.core.errors import Skipped
from lifecycle.lab.schema import Lab

if TYPE_CHECKING:
    from lifecycle.engines.scratch import Scratch


class Databases:
    """With `only_named`, a lab that names no kind of database keeps its embedded one."""

    def __init__(self, urls: Sequence[str] = (), *, only_named: bool = False) -> None:
        self._only_named = only_named
        self.servers: list[Scratch] = []
        with ExitStack() as stack:
            for url in urls:
                from lifecycle.engines import scratch

                self.servers.append(stack.enter_context(closing(scratch.Scratch(url))))
            self._stack = stack.pop_all()

    def server_for(self, lab: Lab) -> "Scratch | None":
        """The server of the kind that the lab names, else the first. None means an embedded database."""
        wanted = lab.memory.database
        if self._only_named and not wanted:
            return None
        fitting = [server for server in self.servers if wanted in (None, server.kind)]
        if wanted and not fitting:
            raise Skipped(f"it needs --database {wanted}://USER:PASSWORD@HOST/DATABASE")
        return fitting[0] if fitting and lab.memory.store == "sql" else None

    def close(self) -> None:
        self._stack.close()
