"""The retry around one blocking HTTP exchange. Streams have none."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import Struct

from lifecycle.core.errors import JavaError
from lifecycle.core.events import Waited
from lifecycle.core.hook import Scope

T = TypeVar("T")
_RETRIED = ("TransientAiException", "ResourceAccessException")


class RetryPolicy(Struct, frozen=True, kw_only=True):
    """The defaults are those of `RetryUtils`. Under Boot, `spring.ai.retry.*` sets the same values."""

    max_attempts: int = 10
    initial_interval: float = 2
    multiplier: int = 5
    max_interval: float = 180
    on_client_errors: bool = False
    on_http_codes: tuple[int, ...] = ()
    exclude_on_http_codes: tuple[int, ...] = ()
    boot: bool = False

    def error_for(self, status: int, body: str) -> JavaError:
        # By default every 4xx is permanent, and that includes 429.
        transient = status in self.on_http_codes or (
            (status >= 500 or self.on_client_errors) and status not in self.exclude_on_http_codes
        )
        message = f"{'HTTP ' * self.boot}{status} - {body}"
        return JavaError("TransientAiException" if transient else "NonTransientAiException", message)

    def run(self, attempt: Callable[[], T], scope: Scope) -> T:
        """The clock is simulated: a wait is reported, and nothing sleeps. `Retry-After` is not read."""
        millis = round(self.initial_interval * 1000)
        for _ in range(self.max_attempts - 1):
            try:
                return attempt()
            except JavaError as error:
                if error.type not in _RETRIED:
                    raise
            scope.report(Waited(seconds=min(millis, round(self.max_interval * 1000)) / 1000))
            millis *= self.multiplier
        return attempt()
