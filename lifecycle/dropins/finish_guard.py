"""The mirror of FinishGuardAdvisor.java: an unfinished answer becomes an error."""

from contextlib import closing

from lifecycle.chain.advisor_chain import LOWEST, Advisor, Chain
from lifecycle.chain.request import Request
from lifecycle.chain.response import Response, Stream
from lifecycle.core.errors import JavaError
from lifecycle.core.hook import Scope
from lifecycle.core.java import has_text
from lifecycle.dropins.answer import Answer


class FinishGuardAdvisor(Advisor):
    name = "FinishGuardAdvisor"
    order = LOWEST - 100

    def call(self, request: Request, chain: Chain, scope: Scope) -> Response:
        answer = Answer()
        response = answer.add(chain.call(request, scope))
        _check(answer)
        return response

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        answer = Answer()
        with closing(chain.stream(request, scope)) as chunks:
            yield from map(answer.add, chunks)
        _check(answer)


def _check(answer: Answer) -> None:
    if answer.reason not in ("", "stop", "tool_calls", "tool_call", "returndirect"):
        why = f"its finish reason is {answer.reason}"
    elif not (has_text(answer.text) or answer.calls_tools or answer.reason == "returndirect"):
        why = "it is empty"
    elif answer.gap:
        why = "a chunk was lost"
    elif answer.from_model and not answer.reason:
        why = "it has no finish reason"
    else:
        return
    raise JavaError("FinishGuardAdvisor$UnfinishedAnswerException", f"The answer is unfinished: {why}")
