"""The hook of one turn: it records each event, injects the lab's faults and follows its schedule."""

from collections.abc import Callable

from lifecycle.core.errors import Aborted, illegal_state
from lifecycle.core.events import AnyEvent, Site
from lifecycle.core.hook import Hook
from lifecycle.lab.directions import Tally, Trigger
from lifecycle.lab.history import MAX_EVENTS
from lifecycle.lab.schema import Turn


class Director(Hook):
    def __init__(
        self, index: int, turn: Turn, history: list[AnyEvent], pause: Callable[["Director", Site], None]
    ) -> None:
        super().__init__()
        self.index = index
        self.events = history
        self.database_up = True
        self._pause = pause
        self._count = 0
        self._tally = Tally()
        self._faults = set(map(Trigger.parse, turn.fail))
        self._outage = Trigger.parse(turn.database_down) if turn.database_down else None

    def report(self, event: AnyEvent) -> None:
        event.turn = self.index
        if not isinstance(event, Site):
            self.events.append(event)
            return
        self._pause(self, event)
        self.events.append(event)
        self._count += 1
        if self._count > MAX_EVENTS:
            raise Aborted(f"turn {self.index + 1} was stopped after {MAX_EVENTS:,} events")
        if self._faults or self._outage:
            triggers = self._tally.add(event)
            self.database_up &= self._outage not in triggers
            if triggers & self._faults:
                event.failed = event.injected = True
                raise illegal_state("injected fault")
