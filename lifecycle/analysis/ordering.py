"""Where a lab's advisors stand in the chain."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from lifecycle.chain.memory.window import WindowMemory
from lifecycle.engines.twin.advisors import build_advisor
from lifecycle.lab import schema
from lifecycle.lab.frameworks import foreign
from lifecycle.lab.schema import Advisor, Framework, Lab

# These change nothing and decide nothing, so their place matters only as a place to fail.
PASSIVE = (schema.Probe, schema.Observer, schema.Logger)


@cache
def takes_orders(framework: Framework) -> bool:
    """Without orders, advisors run as they are listed."""
    return not any(foreign(Lab(framework=framework, client=schema.Client(advisors=[schema.Retry(order=1)]))))


def in_chain(advisor: Advisor) -> tuple[str, int]:
    """The name and order under which a history shows this advisor."""
    if not isinstance(advisor, schema.OutputGuard | schema.Java | schema.ThreadLocal):
        built = build_advisor(advisor, WindowMemory())
        return built.name, built.order
    return advisor.label, advisor.rank or 0


def rank(advisor: Advisor) -> int:
    return in_chain(advisor)[1]


def outermost_first(framework: Framework, advisors: Sequence[Advisor]) -> list[Advisor]:
    if not takes_orders(framework):
        return list(advisors)
    # Among equal orders the one listed last is outermost.
    backwards = list(reversed(advisors))
    return sorted(backwards, key=lambda one: (not getattr(one, "priority", False), rank(one)))


def pinned(framework: Framework, advisors: Sequence[Advisor]) -> list[Advisor]:
    """The advisors, made to run in this sequence."""
    if not takes_orders(framework):
        return list(advisors)
    return [replace(advisor, order=10 * at) for at, advisor in enumerate(advisors, 1)]
