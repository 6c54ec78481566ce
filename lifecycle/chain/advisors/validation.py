"""`StructuredOutputValidationAdvisor`."""

from lifecycle.chain import structured
from lifecycle.chain.advisor_chain import LOWEST, Advisor, Chain
from lifecycle.chain.request import Request
from lifecycle.chain.response import Response, Stream
from lifecycle.core.errors import JavaError
from lifecycle.core.hook import Scope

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
            # The model is told that it failed, but is not shown what it wrote.
            attempt = request.appending_to_user(f"\n{COMPLAINT}")
        # When the repeats run out, the invalid answer is returned as if it were good.
        return response

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        raise JavaError("UnsupportedOperationException", f"The {self.name} does not support streaming.")
