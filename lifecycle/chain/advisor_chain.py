"""`DefaultAroundAdvisorChain`: sorting, popping, and copies for advisors that run the chain again."""

import re
from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from lifecycle.chain.request import Request
from lifecycle.chain.response import Response, Stream, aggregated
from lifecycle.core.errors import JavaError, illegal_state
from lifecycle.core.events import Entered, Left
from lifecycle.core.hook import Scope, outcome_of

HIGHEST, LOWEST = -(2**31), 2**31 - 1
FRAMEWORK = {"gen_ai.operation.name": "framework", "gen_ai.system": "spring_ai"}

Mode = Literal["call", "stream"]


class Advisor:
    """Wraps the rest of the chain. `call` and `stream` are separate paths that share no code."""

    name: str
    order: int = 0
    modes: tuple[Mode, ...] = ("call", "stream")
    priority: bool = False  # PriorityOrdered

    def call(self, request: Request, chain: "Chain", scope: Scope) -> Response:
        raise NotImplementedError

    def stream(self, request: Request, chain: "Chain", scope: Scope) -> Stream:
        raise NotImplementedError


class Chain:
    """The advisors of one mode. Running it uses it up: nothing that was popped is put back."""

    def __init__(self, advisors: Sequence[Advisor], mode: Mode) -> None:
        # Each is pushed on the front before a stable sort, so among equals the last one is outermost.
        usable = [advisor for advisor in reversed(advisors) if mode in advisor.modes]
        self.advisors = sorted(usable, key=lambda advisor: (not advisor.priority, advisor.order))
        self._mode = mode
        self._remaining = deque(self.advisors)

    def after(self, advisor: Advisor) -> "Chain":
        """`copy(advisor)`. The copy is reversed and sorted again, which flips every tie."""
        return Chain(self.advisors[self.advisors.index(advisor) + 1 :], self._mode)

    def call(self, request: Request, parent: Scope) -> Response:
        advisor = self._pop()
        with _Visit(advisor, request, parent) as visit:
            return visit.finish(advisor.call(request, self, visit.scope))

    def stream(self, request: Request, parent: Scope) -> Stream:
        advisor = self._pop()
        with _Visit(advisor, request, parent) as visit:
            yield from aggregated(advisor.stream(request, self, visit.scope), visit.finish)

    def _pop(self) -> Advisor:
        if not self._remaining:
            raise illegal_state(f"No {self._mode.title()}Advisors available to execute")
        return self._remaining.popleft()


class _Visit:
    """One pass through one advisor: its span, and its `Entered` and `Left` events."""

    def __init__(self, advisor: Advisor, request: Request, parent: Scope) -> None:
        attributes = {
            **FRAMEWORK,
            "spring.ai.kind": "advisor",
            "spring.ai.advisor.name": advisor.name,
            "spring.ai.advisor.order": str(advisor.order),
        }
        self.scope = parent.open("advisor", _span_name(advisor.name), attributes)
        self._id = self.scope.index or 0
        self._response: Response | None = None
        self.scope.report(
            Entered(
                id=self._id,
                parent=parent.advisor,
                advisor=advisor.name,
                order=advisor.order,
                request=request.view(),
            )
        )

    def finish(self, response: Response) -> Response:
        self._response = response
        return response

    def __enter__(self) -> "_Visit":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.scope.__exit__(None, error, None)
        response = self._response.view() if self._response else None
        failures = error.chain if isinstance(error, JavaError) else ()
        self.scope.report(Left(id=self._id, outcome=outcome_of(error), response=response, error=failures))


def split_camel_case(name: str, separator: str) -> str:
    return re.sub(r"(?<=[^A-Z_$])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", separator, name).lower()


@lru_cache(maxsize=256)
def _span_name(advisor: str) -> str:
    return split_camel_case(advisor, "_").replace("_around_advisor", "").replace("_advisor", "")
