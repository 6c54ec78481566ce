"""`BaseAdvisor`: a `before` and an `after`, which behave differently on call and on stream."""

from contextlib import closing

from lifecycle.chain.advisor_chain import Advisor, Chain
from lifecycle.chain.request import Request
from lifecycle.chain.response import Response, Stream
from lifecycle.core.errors import JavaError, illegal_state
from lifecycle.core.events import request_changes, response_changes
from lifecycle.core.hook import Scope


class BaseAdvisor(Advisor):
    def before(self, request: Request, scope: Scope) -> Request:
        return request

    def after(self, response: Response, scope: Scope) -> Response:
        return response

    def call(self, request: Request, chain: Chain, scope: Scope) -> Response:
        # There is no `finally`: an error further in skips `after`, and what `before` did stays done.
        return self._after(chain.call(self._before(request, scope), scope), scope)

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        try:
            with closing(chain.stream(self._before(request, scope), scope)) as chunks:
                for chunk in chunks:
                    # `after` sees each chunk with a finish reason: perhaps none, never the whole answer.
                    for generation in chunk.generations:
                        if generation.finish:
                            chunk = self._after(chunk, scope)
                            break
                    yield chunk
        except JavaError as error:
            raise illegal_state("Stream processing failed", error) from None

    def _before(self, request: Request, parent: Scope) -> Request:
        with parent.open("before", f"{self.name}.before") as scope:
            result = self.before(request, scope)
            _note(scope, [] if result is request else request_changes(request.view(), result.view()))
            return result

    def _after(self, response: Response, parent: Scope) -> Response:
        with parent.open("after", f"{self.name}.after") as scope:
            result = self.after(response, scope)
            _note(scope, [] if result is response else response_changes(response.view(), result.view()))
            return result


def _note(scope: Scope, changes: list[str]) -> None:
    scope.annotate({"lifecycle.changed": ", ".join(changes) or "nothing"})
