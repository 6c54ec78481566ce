"""The mirror of SafeRetryAdvisor.java: a stream retry that repeats neither text nor tools."""

from contextlib import closing
from itertools import count

from msgspec.structs import replace

from lifecycle.chain.advisor_chain import LOWEST, Advisor, Chain
from lifecycle.chain.request import Request
from lifecycle.chain.response import Stream
from lifecycle.chain.tools import Tool
from lifecycle.core.errors import JavaError
from lifecycle.core.events import Waited
from lifecycle.core.hook import Scope

MAX_WAIT = 30


class SafeRetryAdvisor(Advisor):
    name = "SafeRetryAdvisor"
    order = LOWEST - 200
    modes = ("stream",)

    def __init__(self, attempts: int = 3) -> None:
        self._attempts = attempts

    def stream(self, request: Request, chain: Chain, scope: Scope) -> Stream:
        begun = False

        # The model runs tools without sending a chunk, so only the tools can tell that they ran.
        def watched(tool: Tool) -> Tool:
            def method(argument: str | None) -> str:
                nonlocal begun
                begun = True
                return tool.method(argument)

            return replace(tool, method=method)

        if tools := tuple(map(watched, request.options.tools)):
            request = replace(request, options=replace(request.options, tools=tools))
        for retries in count():
            try:
                # The first attempt uses up the chain itself, so that a second read cannot reach the model.
                with closing((chain.after(self) if retries else chain).stream(request, scope)) as chunks:
                    for chunk in chunks:
                        begun = True
                        yield chunk
                return
            except JavaError as error:
                if begun or retries + 1 >= self._attempts or not _is_transient(error):
                    raise
            scope.report(Waited(seconds=min(2**retries, MAX_WAIT)))


def _is_transient(error: JavaError) -> bool:
    for cause in error.chain:
        if cause.type == "WebClientRequestException":
            return True
        if cause.type.startswith(("WebClientResponseException", "UnknownHttpStatusCodeException")):
            # The message starts with the status. With one under 400, it is the body that broke.
            status = int(cause.message[:3])
            return status < 400 or status in (408, 429) or status >= 500
    return False
