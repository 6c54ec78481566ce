"""Advisor orders, and schedules of two overlapping turns."""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, islice, permutations
from math import comb

from lifecycle.analysis.ordering import PASSIVE, outermost_first
from lifecycle.lab.schema import Lab

MAX_STEPS = 8  # of one turn, in a schedule
_VERBS = {"memory.read": "memory.read", "store.read": "reads", "store.save": "saves"}

Order = tuple[int, ...]


def other_orders(setup: Lab, limit: int) -> tuple[list[Order], int]:
    """The orders nearest to the user's own, and how many advisors can move: the passive ones stay."""
    chain = outermost_first(setup.framework, setup.client.advisors)
    slots = [at for at, advisor in enumerate(chain) if not isinstance(advisor, PASSIVE)]
    orders = []
    for moved in islice(_by_distance(tuple(slots)), limit):
        placed = dict(zip(slots, moved, strict=True))
        orders.append(tuple(placed.get(at, at) for at in range(len(chain))))
    return orders, len(slots)


def _by_distance(start: Order) -> Iterator[Order]:
    """Every other order: first those that move one advisor, the shortest moves first, then two, and so on."""
    moves = sorted(permutations(range(len(start)), 2), key=lambda move: abs(move[0] - move[1]))
    queue, seen = [start], {start}
    for order in queue:
        for source, target in moves:
            rest = list(order)
            rest.insert(target, rest.pop(source))
            if (moved := tuple(rest)) not in seen:
                seen.add(moved)
                queue.append(moved)
                yield moved


def schedules(sites: Sequence[str]) -> tuple[list[tuple[str, ...]], int]:
    """The interleavings of two turns with these sites that differ, simplest first, and how many there are.

    Two are the same if the saves come in the same order and every read sees the same saves.
    """
    steps = [_VERBS[site] for site in sites if site in _VERBS][:MAX_STEPS]
    if "saves" not in steps:
        return [], 0
    count = len(steps)
    # The turns are alike, so A may as well go first.
    shuffles = [
        ["A" if at == 0 or at in chosen else "B" for at in range(2 * count)]
        for chosen in combinations(range(1, 2 * count), count - 1)
    ]
    distinct: dict[frozenset[tuple[str, int, int]], tuple[str, ...]] = {}
    for turns in sorted(shuffles, key=lambda turns: len(list(groupby(turns)))):
        done, saves, views, cues = {"A": 0, "B": 0}, 0, [], []
        for turn in turns:
            views.append((turn, done[turn], saves))
            cues.append(f"{turn} {steps[done[turn]]}")
            saves += steps[done[turn]] == "saves"
            done[turn] += 1
        distinct.setdefault(frozenset(views), tuple(cues))
    return list(distinct.values()), comb(2 * count, count)
