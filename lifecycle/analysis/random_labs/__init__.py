"""Random labs over the whole lab format. Each framework has a module with a strategy named `labs`."""

from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

import hypothesis
import msgspec
from hypothesis import HealthCheck, Phase

from lifecycle.lab.checks import problems
from lifecycle.lab.files import LabFile, generated
from lifecycle.lab.schema import Database, Framework, Lab


def random_labs(
    count: int, seed: int, framework: Framework = "spring-ai", databases: Sequence[Database] = ()
) -> list[LabFile]:
    """This many valid labs, all different. Only with `databases` do any need a server."""
    strategy = import_module(f"{__name__}.{framework.replace('-', '_')}").labs(databases)
    found: dict[bytes, LabFile] = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=20 * count + 100,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(lab: Lab) -> None:
        if not any(problems(lab)):
            # Hypothesis follows each lab with near copies. They mostly keep its set-up, and are not counted.
            set_up = msgspec.json.encode((lab.client.advisors, lab.tools, len(lab.turns)))
            found.setdefault(set_up, generated(lab, f"random-{seed}-{len(found) + 1}"))
        if len(found) >= count:
            raise _Enough

    with suppress(_Enough):
        collect()
    return list(found.values())[:count]


class _Enough(BaseException):
    """Stops Hypothesis, which would take an ordinary exception for a failure."""
