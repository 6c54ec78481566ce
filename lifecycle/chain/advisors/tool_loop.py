"""`ToolCallAdvisor`: the tool loop, moved out of the model and into the chain."""

from contextlib import closing

from msgspec.structs import replace

from lifecycle.chain.advisor_chain import HIGHEST, Advisor, Chain
from lifecycle.chain.request import Request
from lifecycle.chain.response import Response, Stream, aggregated
from lifecycle.chain.tools import ToolRound, run_tools
from lifecycle.core.errors import illegal_argument
from lifecycle.core.hook import Scope


class ToolLoopAdvisor(Advisor):
    """Inner advisors run once a round. By default memory is one of them. There is no round limit."""

    name = "Tool Calling Advisor"
    order = HIGHEST + 300

    def __init__(self, *, history: bool = True) -> None:
        self._history = history

    def call(self, request: Request, chain: Chain, scope: Scope) -> Response:
        request = _taking_over(request)
        while (response := chain.after(self).call(request, scope)).has_tool_calls:
            done = run_tools(request, response, scope)
            if done.direct:
                return done.direct
            request = self._next(request, done)
        return response

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        request = _taking_over(request)
        while True:
            wholes: list[Response] = []
            with closing(aggregated(chain.after(self).stream(request, scope), wholes.append)) as chunks:
                yield from (chunk for chunk in chunks if not chunk.has_tool_calls)
            if not wholes[0].has_tool_calls:
                return
            done = run_tools(request, wholes[0], scope)
            if done.direct:
                yield done.direct
                return
            request = self._next(request, done)

    def _next(self, request: Request, done: ToolRound) -> Request:
        # With its history on, an inner memory advisor adds the same messages a second time.
        messages = done.history if self._history else (request.first_system(), done.history[-1])
        return replace(request, messages=messages)


def _taking_over(request: Request) -> Request:
    if request.options.kind == "portable":
        raise illegal_argument("ToolCall Advisor requires ToolCallingChatOptions")
    return replace(request, options=replace(request.options, model_runs_tools=False))
