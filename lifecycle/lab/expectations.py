"""Judging a turn against its lab: what was expected, and whether the lab's own directions took effect."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from lifecycle.core.events import Site
from lifecycle.lab.binding import Path, suggestion
from lifecycle.lab.directions import Tally, Trigger
from lifecycle.lab.history import TurnLog
from lifecycle.lab.record import Record
from lifecycle.lab.schema import Expect

# In these lists, each entry is compared on the keys that it gives.
_PARTIAL = ("requests", "observed", "tool_runs")


class Mismatch(Struct, frozen=True):
    path: Path
    expected: Any
    actual: Any


def expected_values(expect: Expect | None) -> Record:
    values: Record = msgspec.to_builtins(expect) if expect else {}
    return values


def mismatches(expected: Record, record: Record) -> Iterator[Mismatch]:
    for key, wanted in expected.items():
        actual = record[key]
        if key == "message":
            same = wanted in (actual or "")
        elif key == "anomalies":
            same = set(wanted) == set(actual)
        elif key == "requests" and isinstance(wanted, int):
            actual = len(actual)
            same = wanted == actual
        elif key in _PARTIAL and len(wanted) == len(actual):
            for at, entry in enumerate(wanted):
                for name, value in entry.items():
                    if actual[at].get(name) != value:
                        yield Mismatch((key, at, name), value, actual[at].get(name))
            continue
        else:
            same = wanted == actual
        if not same:
            yield Mismatch((key,), wanted, actual)


def lab_mistakes(log: TurnLog) -> Iterator[tuple[Path, str]]:
    """Directions that never took effect, and requests that the script did not foresee."""
    turn = log.turn
    for number, exchange in enumerate(log.exchanges, 1):
        if exchange.gave_up == "unscripted":
            yield ("provider",), f'request {number} found no step left. Add one under "provider".'
            break
        if exchange.gave_up == "hang":
            yield (
                ("provider",),
                f"request {number} would wait for ever: the provider hangs and nothing cancels it.",
            )
            break
    if turn.cancel_after and not log.ended.cancelled:
        hint = (
            f"the caller never had {turn.cancel_after} text chunks"
            if turn.mode == "stream"
            else "add `mode: stream`"
        )
        yield ("cancel_after",), f'"cancel_after" never fired: {hint}.'
    directions: list[tuple[Path, str]] = [(("fail", at), fault) for at, fault in enumerate(turn.fail)]
    if turn.database_down:
        directions.append((("database_down",), turn.database_down))
    if not directions:
        return
    tally = Tally()
    fired = {trigger for site in log.all(Site) for trigger in tally.add(site)}
    for path, text in directions:
        if (trigger := Trigger.parse(text)) not in fired:
            times = tally.counts[trigger.event]
            why = f"It happened {times} time(s)." if times else suggestion(trigger.event, tally.counts)
            yield path, f'"{text}" never fired. {why}'
