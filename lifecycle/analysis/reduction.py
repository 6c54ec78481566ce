"""Making a lab smaller, by greedy deletion on its plain data."""

from collections.abc import Callable, Container, Iterator
from typing import Any

import msgspec

from lifecycle.lab.checks import problems
from lifecycle.lab.schema import Lab


def copied(lab: Lab) -> Lab:
    """A deep copy that is written without its defaults. A pickled or parsed lab spells some out."""
    return msgspec.msgpack.decode(msgspec.msgpack.encode(lab), type=Lab)


def reduce(
    lab: Lab, accept: Callable[[Lab], bool], *, kept: Container[str] = (), texts: bool = False
) -> None:
    """Offer valid labs that lack one key or entry, going on from each that is accepted, until none is.

    Keys in `kept` stay as they are. With `texts`, strings are halved too.
    """

    def smaller(value: Any) -> Iterator[Any]:
        # Whole parts go before their contents, and the last part, often the turns, goes first.
        if isinstance(value, dict):
            keys = [key for key in reversed(value) if key != "framework" and key not in kept]
            yield from ({other: item for other, item in value.items() if other != key} for key in keys)
            yield from (value | {key: part} for key in keys for part in smaller(value[key]))
        elif isinstance(value, list):
            places = range(len(value) - 1, -1, -1)
            yield from (value[:at] + value[at + 1 :] for at in places)
            yield from ([*value[:at], part, *value[at + 1 :]] for at in places for part in smaller(value[at]))
        elif texts and isinstance(value, str) and len(value) > 1:
            yield from (value[: len(value) // 2], value[len(value) // 2 :])

    def accepted(value: Any) -> bool:
        try:
            candidate = msgspec.convert(value, Lab)
        except msgspec.ValidationError:
            return False
        return not any(problems(candidate)) and accept(candidate)

    # After a success the pass goes on from the same position. Passes repeat until one has no success.
    data, position, progressed = msgspec.to_builtins(copied(lab)), 0, False
    while True:
        for at, value in enumerate(smaller(data)):
            if at >= position and accepted(value):
                data, position, progressed = value, at, True
                break
        else:
            if not progressed:
                return
            position, progressed = 0, False
