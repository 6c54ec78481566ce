"""`StructuredOutputValidationAdvisor`."""

from lifecycle.chain import structured
from lifecycle.chain.advisor_chain import LOWEST, Advisor, Chain
from lifecycle.chain.advisors.safeguard import SafeGuardAdvisor, blocked_word
from lifecycle.chain.request import Request
from lifecycle.chain.response import Response, Stream
from lifecycle.core.errors import JavaError, Unmodelled
from lifecycle.core.hook import Scope
from lifecycle.core.messages import assistant

COMPLAINT = "[The last output failed validation.]"


class ValidationAdvisor(Advisor):
    name = "Structured Output Validation Advisor"
    order = LOWEST - 2000

    def __init__(self, repeats: int = 3) -> None:
        self._repeats = repeats

    def call(self, request: Request, chain: Chain, scope: Scope) -> Response:
        attempt, valid = request, True
        for _ in range(self._repeats + 1):
            response = chain.after(self).call(attempt, scope)
            # A tool call is not judged, so it inherits the verdict on the attempt before it.
            if not response.has_tool_calls:
                valid = structured.is_valid(response.text)
            if valid:
                break
            _require_unguarded(response, chain.after(self))
            # The model is told that it failed, but is not shown what it wrote.
            attempt = request.appending_to_user(f"\n{COMPLAINT}")
        # When the repeats run out, the invalid answer is returned as if it were good.
        return response

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        raise JavaError("UnsupportedOperationException", f"The {self.name} does not support streaming.")


def _require_unguarded(response: Response, chain: Chain) -> None:
    """The real complaint is Jackson's, and quotes a piece of the output. The twin's quotes nothing."""
    for advisor in chain.advisors:
        if isinstance(advisor, SafeGuardAdvisor) and blocked_word(advisor.words, (assistant(response.text),)):
            raise Unmodelled("the text of a validation error, which may quote a guarded word")
